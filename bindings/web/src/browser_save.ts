import { KarstError, messageOf } from "./errors.js";
import { resultOf } from "./indexed_db.js";
import type { Save, SaveChange, SaveEntry } from "./save.js";

const storeName = "entries";
const handoverMilliseconds = 10_000;

function databaseName(name: string): string {
  if (typeof indexedDB === "undefined")
    throw new KarstError("not_found", "there is no IndexedDB here; give the world your own Save");
  if (typeof name !== "string" || name === "")
    throw new KarstError("invalid_argument", "a save's name must be text, and not empty");
  return `karst/${name}`;
}

/** Does work that waits for other pages to close the save, and gives its failures a code. */
async function withHandover<T>(name: string, work: () => Promise<T>): Promise<T> {
  const subject = `the save ${JSON.stringify(name)}`;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const tooLong = new Promise<never>((_, reject) => {
    const error = new KarstError("in_use", `${subject} is open in a page that does not answer`);
    timer = setTimeout(() => reject(error), handoverMilliseconds);
  });
  try {
    return await Promise.race([work(), tooLong]);
  } catch (cause) {
    if (cause instanceof KarstError) throw cause;
    throw new KarstError("io", `cannot open ${subject}: ${messageOf(cause)}`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

// A new version makes the browser tell every other connection to close, and wait for its last
// writes. So one page at a time has the save, also where Web Locks are missing, as on plain HTTP.
async function takeOver(database: string): Promise<IDBDatabase> {
  const probe = await resultOf(indexedDB.open(database));
  probe.close();
  const request = indexedDB.open(database, probe.version + 1);
  const upgrade = { isOwn: false };
  request.onupgradeneeded = () => {
    upgrade.isOwn = true;
    if (!request.result.objectStoreNames.contains(storeName))
      request.result.createObjectStore(storeName);
  };
  const connection = await resultOf(request);
  if (!upgrade.isOwn) {
    // Another page has asked for the same version at the same moment.
    connection.close();
    return takeOver(database);
  }
  connection.onversionchange = () => connection.close();
  return connection;
}

class BrowserSave implements Save {
  readonly #connection: IDBDatabase;
  readonly #listeners = new AbortController();
  #entries: SaveEntry[] | undefined;

  constructor(connection: IDBDatabase, entries: SaveEntry[]) {
    this.#connection = connection;
    this.#entries = entries;
  }

  read(): SaveEntry[] {
    if (!this.#entries)
      throw new KarstError("in_use", "a world has had this save; call openSave for the next one");
    return this.#entries;
  }

  write(changes: readonly SaveChange[]): Promise<void> {
    return new Promise((resolve, reject) => {
      const transaction = this.#begin();
      const store = transaction.objectStore(storeName);
      for (const [key, value] of changes) {
        if (value) store.put(value, key);
        else store.delete(key);
      }
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error ?? new Error("the write was aborted"));
      transaction.commit(); // A page that is closing gets no later turn in which to do it.
    });
  }

  attach(flush: () => void): void {
    this.#entries = undefined;
    // A worker gets neither event.
    for (const event of ["pagehide", "visibilitychange"])
      globalThis.addEventListener(event, flush, { signal: this.#listeners.signal });
    this.#connection.onversionchange = () => {
      try {
        flush();
      } finally {
        this.close();
      }
    };
  }

  close(): void {
    this.#listeners.abort();
    this.#connection.close();
  }

  #begin(): IDBTransaction {
    try {
      return this.#connection.transaction(storeName, "readwrite", { durability: "strict" });
    } catch (cause) {
      const message = "the save has been opened in another page, or deleted; reload to go on";
      throw new KarstError("lease_lost", message, { cause });
    }
  }
}

/**
 * Opens a save in the browser's IndexedDB, or makes it, for one world's option `save`. A page that
 * has the same save open writes its changes first, and can save no more after that.
 */
export async function openSave(name: string): Promise<Save> {
  const connection = await withHandover(name, () => takeOver(databaseName(name)));
  try {
    const store = connection.transaction(storeName).objectStore(storeName);
    const [keys, values] = await Promise.all([
      resultOf(store.getAllKeys()),
      resultOf(store.getAll() as IDBRequest<SaveEntry[1][]>),
    ]);
    const entryOf = (value: SaveEntry[1], i: number): SaveEntry => [
      new Uint8Array(keys[i] as ArrayBuffer),
      value,
    ];
    return new BrowserSave(connection, values.map(entryOf));
  } catch (cause) {
    connection.close();
    const message = `cannot read the save ${JSON.stringify(name)}: ${messageOf(cause)}`;
    throw new KarstError("io", message, { cause });
  }
}

/** Erases a save from the browser's storage for good. */
export async function deleteSave(name: string): Promise<void> {
  await withHandover(name, () => resultOf(indexedDB.deleteDatabase(databaseName(name))));
}
