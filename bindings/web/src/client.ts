import { call, Resource } from "./bridge.js";
import type { DiggerDef } from "./definitions.js";
import type { ToolRequest } from "./digger.js";
import type { EditResult } from "./edits.js";
import { checkOptions, type Outcome } from "./errors.js";
import type { Capsule, Vec3Like } from "./geometry.js";
import { SaveWriter, type Save } from "./save.js";
import { nativeTransport, type Delivery, type Transport } from "./transport.js";
import { nativeOptions, runOptions, World, type RunOptions } from "./world.js";

export interface ClientOptions {
  /** For the client's copy of the world. */
  world?: RunOptions;
  /** For the server to admit the player by; up to 4,096 bytes. */
  credentials?: string | Uint8Array;
  /** Keeps downloaded heightmaps and meshes for later joins, such as `await openSave("cache")`. */
  cache?: Save;
  /** The cache's size limit; 64 MB by default. */
  cacheBytes?: number;
}

/** The server's answer to `use` or `catchUp`. The world already shows what it changed. */
export type Reply = { request: number } & Outcome<EditResult>;

export interface ClientStats {
  editsReplayed: number;
  chunksReceived: number;
  repairs: number;
  smokeRepairs: number;
  bytesReceived: number;
  mapPartsLeft: number;
  /** Predicted edits that the server has not yet answered. */
  predictions: number;
  /** In seconds. */
  roundTrip: number;
  isFetching: boolean;
}

/** Keeps a copy of a server's world around one player. */
export class Client extends Resource {
  readonly #cache: SaveWriter | undefined;
  #world: World | null = null;

  private constructor(handle: number, cache?: SaveWriter) {
    super(handle);
    this.#cache = cache;
    cache?.open(() => undefined);
  }

  /** Starts to join the server at the transport's other end. `update` completes the join. */
  static create(transport: Transport, options: ClientOptions = {}): Client {
    checkOptions(options, { world: true, credentials: true, cache: true, cacheBytes: true });
    checkOptions(options.world, runOptions);
    const cache = options.cache && new SaveWriter(options.cache);
    const handle = call<number>("create_client", {
      transport: nativeTransport(transport),
      options: nativeOptions(options.world),
      credentials: options.credentials,
      cache: cache?.forNative(),
      cacheBytes: options.cacheBytes,
    });
    return new Client(handle, cache);
  }

  /** Frees the client and its world. */
  override dispose(): void {
    this.#world?.dispose();
    super.dispose();
    this.#cache?.close();
  }

  /**
   * Receives and sends. Call it before the world's `update`. Once the connection has ended, it
   * throws the reason; after the code `io`, `reconnect` may help.
   */
  update(seconds: number): void {
    call("client_update", { client: this.handle, seconds });
  }

  /** Joins again over another transport. Pending requests get no reply; `world` stays the same. */
  reconnect(transport: Transport): void {
    call("client_reconnect", { client: this.handle, transport: nativeTransport(transport) });
  }

  /** Null until the server has admitted the player. It refuses edits: call `use`. */
  get world(): World | null {
    if (!this.#world) {
      const handle = call<number | null>("client_world", { client: this.handle });
      if (handle !== null) this.#world = World.adopt(handle);
    }
    return this.#world;
  }

  /** The id of the player's digger on the server; 0 unless the player is in the game. */
  get author(): number {
    return call("client_author", { client: this.handle });
  }

  get rules(): Required<DiggerDef> {
    return call("client_rules", { client: this.handle });
  }

  get supply(): number {
    return call("client_supply", { client: this.handle });
  }

  /** An estimate of the server's clock, in seconds. */
  get time(): number {
    return call("client_time", { client: this.handle });
  }

  /** Sets the player's position here. From then on, requests aim from `eye` and are predicted. */
  place(body: Capsule<Vec3Like>, eye: Vec3Like): void {
    call("client_place", { client: this.handle, body, eye });
  }

  /** Turns client-side prediction on or off. It starts on. */
  setPrediction(isOn: boolean): void {
    call("client_set_prediction", { client: this.handle, isOn });
  }

  /** Asks the server to use the tool. It is refused at once if the server surely would. */
  use(request: ToolRequest): Outcome<{ request: number }> {
    return call("client_use", { client: this.handle, request });
  }

  /** Asks for a reply once all ground within `distance` has arrived, and gives the request's id. */
  catchUp(distance = Infinity): number {
    return call("client_catch_up", { client: this.handle, distance });
  }

  /** The replies that the last update received. */
  replies(): Reply[] {
    return call("client_replies", { client: this.handle });
  }

  /** Sends the game's own message. */
  send(message: Uint8Array, delivery: Delivery = "reliable"): void {
    call("client_send", { client: this.handle, message, delivery });
  }

  /** The game's own messages that the last update received. */
  messages(): Uint8Array<ArrayBuffer>[] {
    return call("client_messages", { client: this.handle });
  }

  stats(): ClientStats {
    return call("client_stats", { client: this.handle });
  }
}
