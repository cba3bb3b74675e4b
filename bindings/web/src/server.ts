import { call, callback, Resource } from "./bridge.js";
import type { DiggerDef } from "./definitions.js";
import { Digger, type Tool } from "./digger.js";
import type { EditResult } from "./edits.js";
import { checkOptions, type Outcome } from "./errors.js";
import { nativeTransport, type Delivery, type Transport } from "./transport.js";
import type { World } from "./world.js";

export interface ServerOptions {
  /** The rules that each player starts with. */
  rules?: DiggerDef;
  /** Decides who may join. By default anyone may, and their identity is their owner id. */
  admit?: (identity: string, credentials: string) => { owner: string } | { refusal: string };
  maxPlayers?: number;
  /** Metres around its player within which a client gets volumes, and full detail. */
  volumeDistance?: number;
  detailDistance?: number;
  /** Limits for each client. */
  bytesPerSecond?: number;
  messagesPerSecond?: number;
}

export type ServerEvent = { peer: number } & (
  | { kind: "joined"; owner: string }
  | { kind: "message"; bytes: Uint8Array<ArrayBuffer>; delivery: Delivery }
  | { kind: "used"; tool: Tool; outcome: Outcome<EditResult> }
  | { kind: "left" | "turned_away"; reason: string }
);

/** Replicates a world to clients and runs their requests, for a game that hosts in JavaScript. */
export class Server extends Resource {
  readonly #diggers = new Map<number, Digger>();

  static create(world: World, transport: Transport, options: ServerOptions = {}): Server {
    checkOptions(options, {
      rules: true,
      admit: true,
      maxPlayers: true,
      volumeDistance: true,
      detailDistance: true,
      bytesPerSecond: true,
      messagesPerSecond: true,
    });
    const handle = call<number>("create_server", {
      world: world.handle,
      transport: nativeTransport(transport),
      options: { ...options, admit: options.admit && callback(options.admit) },
    });
    return new Server(handle);
  }

  override dispose(): void {
    for (const digger of this.#diggers.values()) digger.dispose();
    super.dispose();
  }

  /** Receives, answers and sends. Call it once for each update of the world. */
  update(seconds: number): void {
    for (const peer of call<number[]>("server_update", { server: this.handle, seconds })) {
      this.#diggers.get(peer)?.dispose();
      this.#diggers.delete(peer);
    }
  }

  /** What clients did in the last update. */
  events(): ServerEvent[] {
    return call("server_events", { server: this.handle });
  }

  /** The tool of a player who has joined, until they leave. It refuses all until it is placed. */
  digger(peer: number): Digger | null {
    let digger = this.#diggers.get(peer);
    if (!digger) {
      const handle = call<number | null>("server_digger", { server: this.handle, peer });
      if (handle === null) return null;
      this.#diggers.set(peer, (digger = Digger.adopt(handle)));
    }
    return digger;
  }

  /** Sends the game's own message to one client. */
  send(peer: number, message: Uint8Array, delivery: Delivery = "reliable"): void {
    call("server_send", { server: this.handle, peer, message, delivery });
  }

  kick(peer: number, reason: string): void {
    call("server_kick", { server: this.handle, peer, reason });
  }
}
