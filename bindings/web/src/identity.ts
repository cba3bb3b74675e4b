import { KarstError, messageOf } from "./errors.js";
import { resultOf } from "./indexed_db.js";

const databaseName = "karst-identity";
const storeName = "keys";
const keyName = "player";

function subtle(): SubtleCrypto {
  const found = (globalThis as { crypto?: { subtle?: SubtleCrypto } }).crypto?.subtle;
  if (found) return found;
  throw new KarstError("not_allowed", "a player's key needs a page from HTTPS or from localhost");
}

function makeKeys(): Promise<CryptoKeyPair> {
  return subtle().generateKey({ name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]);
}

/** Gives the stored keys, which are `fresh` if there were none. Two pages end up with the same. */
async function keepKeys(fresh: CryptoKeyPair): Promise<CryptoKeyPair> {
  const request = indexedDB.open(databaseName);
  request.onupgradeneeded = () => request.result.createObjectStore(storeName);
  const database = await resultOf(request);
  try {
    const store = database.transaction(storeName, "readwrite").objectStore(storeName);
    const kept = await resultOf(store.get(keyName) as IDBRequest<CryptoKeyPair | undefined>);
    if (!kept) await resultOf(store.add(fresh, keyName));
    return kept ?? fresh;
  } finally {
    database.close();
  }
}

function base64url(bytes: Uint8Array): string {
  const text = btoa(String.fromCharCode(...bytes));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A player's key, by which servers know them. No script can read its private half. */
export class Identity {
  /** The SHA-256 of the public key in hex, as an allow list names it. */
  readonly id: string;
  readonly #keys: CryptoKeyPair;

  private constructor(keys: CryptoKeyPair, id: string) {
    this.#keys = keys;
    this.id = id;
  }

  /** This browser's key for this origin. It is made on first use, and kept in IndexedDB. */
  static async load(): Promise<Identity> {
    const keys = await keepKeys(await makeKeys()).catch((cause: unknown) => {
      throw new KarstError("io", `cannot keep the player's key: ${messageOf(cause)}`, { cause });
    });
    return Identity.#of(keys);
  }

  /** A new key that is not stored. */
  static async temporary(): Promise<Identity> {
    return Identity.#of(await makeKeys());
  }

  static async #of(keys: CryptoKeyPair): Promise<Identity> {
    const publicKey = await subtle().exportKey("spki", keys.publicKey);
    const digest = new Uint8Array(await subtle().digest("SHA-256", publicKey));
    const digits = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0"));
    return new Identity(keys, digits.join(""));
  }

  /** A DPoP proof (RFC 9449), which holds for one http or https URL and one server's nonce. */
  async prove(url: string, nonce: string): Promise<string> {
    const { kty, crv, x, y } = await subtle().exportKey("jwk", this.#keys.publicKey);
    const header = { typ: "dpop+jwt", alg: "ES256", jwk: { kty, crv, x, y } };
    const iat = Math.floor(Date.now() / 1000);
    const claims = { jti: crypto.randomUUID(), htm: "GET", htu: url, iat, nonce };
    const encoder = new TextEncoder();
    const text = [header, claims].map((part) => base64url(encoder.encode(JSON.stringify(part))));
    const signed = encoder.encode(text.join("."));
    const algorithm = { name: "ECDSA", hash: "SHA-256" };
    const signature = await subtle().sign(algorithm, this.#keys.privateKey, signed);
    return [...text, base64url(new Uint8Array(signature))].join(".");
  }
}
