import { KarstError, messageOf } from "./errors.js";
import type { Identity } from "./identity.js";
import { maxMessageBytes, type Channel, type Transport, type TransportEvent } from "./transport.js";

/** A frame's first byte. The manual's page on the protocol gives the rest. */
const frames = { live: 0, bulk: 1, unreliable: 2, bulkPart: 3, ack: 4, alive: 5, close: 6 };

/** The first two bytes of a server's question for its password, and of the answer. */
const passwordSteps = { mark: 255, ask: 0, tell: 4 };

const serverPeer = 1;
const secondsToAnswer = 10;
const secondsOfSilence = 30;
const maxReasonBytes = 900;
/** With more that nobody has polled, it acknowledges nothing, and so the server holds back. */
const maxUnpolledBytes = 1 << 20;
/** With more waiting to leave, an unreliable message would come too late, and is dropped. */
const maxUnreliableBacklog = 32 << 10;

function joined(first: ArrayLike<number>, second: Uint8Array): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}

/** A client's connection to `karst serve --web`, or to any server with `Karst::websocket`. */
export class WebSocketTransport implements Transport {
  readonly maxUnreliableBytes = 1100;
  readonly #url: URL;
  readonly #identity: Identity;
  readonly #password: string;
  readonly #socket: WebSocket;
  #state: "opening" | "proving" | "open" | "closed" = "opening";
  #events: TransportEvent[] = [];
  #bulkStart: Uint8Array = new Uint8Array();
  #unacknowledged = 0;
  #unpolledBytes = 0;
  #heardAt = performance.now();

  /**
   * Starts to connect to the socket's URL, such as `https://example.org:7780/socket`; `poll` reports
   * the outcome. The URL may be relative to the page. The password goes only to a `karst serve`
   * that asks for one.
   */
  constructor(url: string | URL, identity: Identity, password = "") {
    if (typeof WebSocket === "undefined")
      throw new KarstError("incompatible", "there is no WebSocket here; Node has it from 22 on");
    this.#identity = identity;
    this.#password = password;
    try {
      this.#url = new URL(url, (globalThis as { location?: Location }).location?.href);
      this.#url.protocol = this.#url.protocol.replace(/^ws/, "http");
      this.#socket = new WebSocket(this.#url.href.replace(/^http/, "ws"), "karst");
    } catch (cause) {
      const message = `cannot connect to ${String(url)}: ${messageOf(cause)}`;
      throw new KarstError("invalid_argument", message, { cause });
    }
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      this.#heardAt = performance.now();
      if (typeof data !== "string") this.#receive(new Uint8Array(data));
      else this.#prove(data).catch((error: unknown) => this.#end(messageOf(error)));
    };
    // Browsers keep the cause from a page.
    const { host } = this.#url;
    this.#socket.onerror = this.#socket.onclose = () => {
      const neverOpened = `cannot reach ${host}, or it does not accept this page`;
      this.#end(this.#state === "opening" ? neverOpened : `the connection to ${host} was lost`);
    };
  }

  poll(): TransportEvent[] {
    const patience = this.#state === "opening" ? secondsToAnswer : secondsOfSilence;
    if (performance.now() > this.#heardAt + 1000 * patience)
      this.#end(`${this.#url.host} has been silent for ${patience} s`);
    this.#unpolledBytes = 0;
    return this.#events.splice(0);
  }

  send(peer: number, channel: Channel, message: Uint8Array): void {
    if (peer !== serverPeer || this.#state !== "open") return;
    const isLate = this.#socket.bufferedAmount > maxUnreliableBacklog;
    if (channel === "unreliable" && (isLate || message.length > this.maxUnreliableBytes)) return;
    this.#write(frames[channel], message);
  }

  flush(): void {
    if (this.#unacknowledged === 0 || this.#unpolledBytes > maxUnpolledBytes) return;
    const count = new DataView(new ArrayBuffer(4));
    count.setUint32(0, this.#unacknowledged, true);
    this.#unacknowledged = 0;
    this.#write(frames.ack, new Uint8Array(count.buffer));
  }

  /** Of all channels together. */
  queuedBytes(): number {
    return this.#socket.bufferedAmount;
  }

  close(peer = serverPeer, reason = "the player has left"): void {
    if (peer !== serverPeer) return;
    if (this.#state === "open")
      this.#write(frames.close, new TextEncoder().encode(reason).subarray(0, maxReasonBytes));
    this.#end(reason);
  }

  async #prove(greeting: string): Promise<void> {
    const { nonce } = JSON.parse(greeting) as { nonce?: unknown };
    if (this.#state !== "opening" || typeof nonce !== "string")
      throw new Error("the server sent text that is not Karst's");
    this.#state = "proving";
    const proof = await this.#identity.prove(this.#url.origin + this.#url.pathname, nonce);
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(proof);
  }

  #receive(frame: Uint8Array): void {
    const kind = frame[0];
    const content = frame.subarray(1);
    if (kind === frames.close) {
      const reason = new TextDecoder().decode(content.subarray(0, maxReasonBytes));
      this.#end(reason.replace(/\p{Cc}/gu, " "));
    } else if (kind === frames.alive && this.#state === "proving") {
      this.#state = "open";
      this.#events.push({ kind: "connected", peer: serverPeer, identity: this.#url.origin });
    } else if (kind !== frames.alive && !this.#takeData(kind, content)) {
      this.close(serverPeer, "the server sent a frame that is not Karst's");
    }
  }

  /** False if it is no message, nor a part of one. */
  #takeData(kind: number | undefined, content: Uint8Array): boolean {
    if (this.#state !== "open" || kind === undefined || kind > frames.bulkPart) return false;
    const isBulk = kind === frames.bulk || kind === frames.bulkPart;
    const bytes = isBulk ? joined(this.#bulkStart, content) : content;
    if (content.length === 0 || bytes.length > maxMessageBytes) return false;
    this.#unacknowledged++;
    this.#unpolledBytes += content.length;
    if (kind === frames.live && bytes[0] === passwordSteps.mark && bytes[1] === passwordSteps.ask) {
      this.#tellPassword();
    } else if (kind !== frames.bulkPart) {
      const channel = isBulk ? "bulk" : kind === frames.live ? "live" : "unreliable";
      this.#events.push({ kind: "message", peer: serverPeer, channel, bytes });
    }
    if (isBulk) {
      this.#bulkStart = kind === frames.bulkPart ? bytes : new Uint8Array();
      this.flush(); // At once, since the server paces itself by the round trip.
    }
    return true;
  }

  #tellPassword(): void {
    const { mark, tell } = passwordSteps;
    const answer = joined([mark, tell], new TextEncoder().encode(this.#password));
    if (this.#password) this.#write(frames.live, answer);
    else this.close(serverPeer, "refused: the server needs a password");
  }

  #write(kind: number, content: Uint8Array): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(joined([kind], content));
  }

  #end(reason: string): void {
    if (this.#state === "closed") return;
    this.#state = "closed";
    this.#socket.onmessage = null;
    this.#socket.close();
    this.#events.push({ kind: "disconnected", peer: serverPeer, reason });
  }
}
