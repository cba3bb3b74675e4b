// What the page and `karst serve` say to each other in the game's own messages, as far as the page
// needs them. docs/protocol.md gives the bytes.
import { KarstError, type MoverState, type Vec3 } from "karst";
import type { Figure, Opening } from "./session.js";
import type { WalkInput } from "./walker.js";

/** One step of the player's input. Its numbers are 32-bit floats. */
export interface InputStep extends WalkInput {
  seconds: number;
}

export interface PlayerSnapshot {
  kind: "players";
  serial: number;
  stepsDone: number;
  state: MoverState;
  others: Figure[];
}

export type Message =
  | PlayerSnapshot
  | { kind: "ground"; bytes: Uint8Array }
  | { kind: "opening"; opening: Opening }
  | { kind: "projectiles"; projectiles: Figure[] };

const kinds = { input: 0, players: 2, ground: 3, projectiles: 6, presentation: 8 };
const numbersOfSky = 11;
const stepBytes = 14;
const metresOfOffset = 0.02;
const creatureMark = 2 ** 31;

export function encodeSteps(steps: InputStep[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(1 + stepBytes * steps.length));
  view.setUint8(0, kinds.input);
  steps.forEach(({ seconds, velocity, jump }, i) => {
    const at = 1 + stepBytes * i;
    view.setFloat32(at, seconds, true);
    view.setFloat32(at + 4, velocity[0], true);
    view.setFloat32(at + 8, velocity[2], true);
    view.setUint8(at + 12, Number(jump));
    view.setUint8(at + 13, Number(velocity[1] < 0));
  });
  return new Uint8Array(view.buffer);
}

class Reader {
  readonly #view: DataView;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  u8 = (): number => this.#view.getUint8(this.#take(1));
  i16 = (): number => this.#view.getInt16(this.#take(2), true);
  u32 = (): number => this.#view.getUint32(this.#take(4), true);
  f64 = (): number => this.#view.getFloat64(this.#take(8), true);
  vector = (): Vec3 => [this.f64(), this.f64(), this.f64()];

  /** Reads items up to the end. */
  rest<T>(read: (index: number) => T): T[] {
    const items: T[] = [];
    while (this.#at < this.#view.byteLength) items.push(read(items.length));
    return items;
  }

  #take(bytes: number): number {
    if (this.#at + bytes > this.#view.byteLength)
      throw new KarstError("incompatible", "the server runs another game");
    this.#at += bytes;
    return this.#at - bytes;
  }
}

function readPlayers(reader: Reader): PlayerSnapshot {
  const serial = reader.u32();
  const stepsDone = reader.u32();
  const state: MoverState = {
    feet: reader.vector(),
    fallSpeed: reader.f64(),
    onGround: reader.u8() !== 0,
    isSwimming: reader.u8() !== 0,
    platform: reader.u32(),
    foothold: reader.vector(),
  };
  const others = reader.rest((): Figure => {
    const id = reader.u32();
    const position = state.feet.map((from) => from + reader.i16() * metresOfOffset) as Vec3;
    return { kind: id >= creatureMark ? "creature" : "player", id, position };
  });
  return { kind: "players", serial, stepsDone, state, others };
}

function readOpening(reader: Reader): Opening {
  const looks = reader.u8() !== 0;
  const target = reader.vector();
  for (let i = 0; i < numbersOfSky; i++) reader.f64(); // The page has a sky of its own.
  const hint = new TextDecoder().decode(Uint8Array.from(reader.rest(reader.u8)));
  return { hint, lookAt: looks ? target : undefined };
}

/** Null for a kind that only answers what the page never asks. */
export function decode(bytes: Uint8Array): Message | null {
  const reader = new Reader(bytes);
  const kind = reader.u8();
  if (kind === kinds.players) return readPlayers(reader);
  if (kind === kinds.ground) return { kind: "ground", bytes: bytes.subarray(1) };
  if (kind === kinds.presentation) return { kind: "opening", opening: readOpening(reader) };
  if (kind !== kinds.projectiles) return null;
  reader.u32(); // The tick. A WebSocket keeps the order by itself.
  const projectiles = reader.rest((id): Figure => {
    reader.u8(); // All acts look alike here.
    return { kind: "projectile", id, position: reader.vector() };
  });
  return { kind: "projectiles", projectiles };
}
