import { callback } from "./bridge.js";

/**
 * The three streams of a connection; a delay on one must not hold up another. `live` and `bulk` are
 * reliable and in order. An `unreliable` message may be lost, or come twice or out of order.
 */
export type Channel = "live" | "bulk" | "unreliable";

/** How one of the game's own messages travels. A reliable one may have 60,000 bytes. */
export type Delivery = "reliable" | "unreliable";

/** Karst sends no message that is empty or longer than this. */
export const maxMessageBytes = 65536;

/** A peer is a whole number above 0, of the transport's choice. A client has one: the server. */
export type TransportEvent =
  | { kind: "connected"; peer: number; identity?: string }
  | { kind: "message"; peer: number; channel: Channel; bytes: Uint8Array }
  /** A client that never gets through has only this event. */
  | { kind: "disconnected"; peer: number; reason: string };

/** Carries whole messages between a server and its clients. */
export interface Transport {
  /** What happened since the last call, in order. */
  poll(): readonly TransportEvent[];
  /** Queues a message, which the transport may keep. One for a peer that is gone is dropped. */
  send(peer: number, channel: Channel, message: Uint8Array<ArrayBuffer>): void;
  /** The longest unreliable message; 64 or more. */
  readonly maxUnreliableBytes: number;
  /** Sends what is queued. Karst calls it at the end of each update. */
  flush(): void;
  /** The bytes of a reliable channel that have not left yet. Karst sends less while it is high. */
  queuedBytes(peer: number, channel: Channel): number;
  /** Ends the connection and tells the peer why. Both sides then get `disconnected`. */
  close(peer: number, reason: string): void;
}

/** @internal */
export function nativeTransport(transport: Transport): object {
  return {
    poll: callback(transport.poll.bind(transport)),
    send: callback(transport.send.bind(transport)),
    maxUnreliableBytes: callback(() => transport.maxUnreliableBytes),
    flush: callback(transport.flush.bind(transport)),
    queuedBytes: callback(transport.queuedBytes.bind(transport)),
    close: callback(transport.close.bind(transport)),
  };
}
