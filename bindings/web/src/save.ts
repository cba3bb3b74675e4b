import { callback } from "./bridge.js";
import { KarstError, messageOf } from "./errors.js";
import type { SaveEvent } from "./events.js";

/** A key and its value. */
export type SaveEntry = readonly [key: Uint8Array<ArrayBuffer>, value: Uint8Array<ArrayBuffer>];
/** A key and its new value, or null to erase it. */
export type SaveChange = readonly [key: SaveEntry[0], value: SaveEntry[1] | null];

/**
 * A key-value store that keeps a world. `openSave` gives one in the browser's storage; in Node,
 * write one over your database. The world reads all of it once, and from then on only writes.
 */
export interface Save {
  /** It cannot wait, so fetch the entries before you make the world. */
  read(): Iterable<SaveEntry>;
  /** Makes all of the changes or none, after those of all earlier calls. */
  write(changes: readonly SaveChange[]): Promise<void>;
  /** A world has opened it. Calling `flush` makes that world write its changes at once. */
  attach?(flush: () => void): void;
  /** That world has made its last write. */
  close?(): void;
}

const retryMilliseconds = 3000;
/** Of each Save, the one that opened it last. */
const writers = new WeakMap<Save, SaveWriter>();

function refuse(fault: string): never {
  throw new KarstError("invalid_argument", `the save ${fault}`);
}

/**
 * Passes a world's commits, which cannot wait, on to a Save. Each write has all changes that are
 * not yet confirmed, so that the Save holds a whole commit even if a write before it has failed.
 * @internal
 */
export class SaveWriter {
  readonly #save: Save;
  readonly #unconfirmed = new Map<string, SaveChange>();
  #event: SaveEvent | undefined;
  #latest: Promise<void> = Promise.resolve();
  #retry: ReturnType<typeof setTimeout> | undefined;
  #state: "opening" | "open" | "closed" = "opening";

  constructor(save: Save) {
    if (typeof save.read !== "function" || typeof save.write !== "function")
      refuse("must have `read` and `write`; if it is a promise, await it");
    this.#save = save;
  }

  get isBehind(): boolean {
    return this.#unconfirmed.size > 0;
  }

  /** What native/storage.cpp takes. */
  forNative(): object {
    const commit = (changes: SaveChange[]): void => {
      for (const change of changes) this.#unconfirmed.set(change[0].join(), change);
      if (this.#state === "open") this.#write();
    };
    const entries = this.#save.read();
    // A promise would pass for an empty list, and the next write would overwrite the save.
    if (!(Symbol.iterator in Object(entries)))
      refuse("must give its entries from `read` at once, and not as a promise");
    return { entries: Array.from(entries), commit: callback(commit) };
  }

  /** Nothing is written before this, so a world that fails to open leaves the Save as it was. */
  open(flush: () => void): void {
    this.#state = "open";
    writers.set(this.#save, this);
    this.#save.attach?.(flush);
    this.#write();
  }

  /** Settles when all commits so far are written, or one is not. */
  written(): Promise<void> {
    if (this.#retry !== undefined) this.#write();
    return this.#latest;
  }

  /** How the latest write ended, if one has since the last call. */
  takeEvents(): SaveEvent[] {
    const events = this.#event ? [this.#event] : [];
    this.#event = undefined;
    return events;
  }

  close(): void {
    if (this.#state === "closed") return;
    this.#state = "closed";
    if (this.#retry !== undefined) this.#write();
    this.#save.close?.();
  }

  #write(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    if (!this.isBehind) return;
    this.#latest = this.#send(new Map(this.#unconfirmed));
    this.#latest.catch(() => undefined); // It is an event, unless someone waits for it.
  }

  async #send(changes: Map<string, SaveChange>): Promise<void> {
    try {
      if (writers.get(this.#save) !== this)
        throw new KarstError("lease_lost", "the save has been opened by another world");
      await this.#save.write([...changes.values()]);
    } catch (cause) {
      const error =
        cause instanceof KarstError
          ? cause
          : new KarstError("io", `the save failed: ${messageOf(cause)}`, { cause });
      this.#event = { kind: "write_failed", message: error.message };
      if (this.#state === "open" && error.code !== "lease_lost")
        this.#retry ??= setTimeout(() => this.#write(), retryMilliseconds);
      throw error;
    }
    for (const [key, change] of changes) {
      if (this.#unconfirmed.get(key) === change) this.#unconfirmed.delete(key);
    }
    this.#event = { kind: "saved", message: "" };
  }
}
