import type { Amount } from "./edits.js";
import type { Bounds, Capsule, Vec3 } from "./geometry.js";
import type { SmokePhase } from "./smoke.js";

/** Voxels of one volume changed. Pay rewards from these. */
export interface Edited {
  volume: number;
  /** 0 for the game itself. */
  author: number;
  bounds: Bounds;
  voxels: number;
  dug: Amount[];
  built: Amount[];
  fell: Amount[];
  carved: Amount[];
}

/** Tells the game to play particles and a sound. */
export interface Cue {
  kind: "dig" | "build" | "blast";
  author: number;
  volume: number;
  place: Vec3;
  normal: Vec3;
  material: number;
}

/** Rock that was cut off from every anchor. */
export interface Fragment {
  /** Its own volume; 0 if it vanished at once. */
  id: number;
  parent: number;
  author: number;
  amounts: Amount[];
  mass: number;
  centre: Vec3;
  velocity: Vec3;
}

export interface SaveEvent {
  /** After `write_failed` the changes are still in memory, and are tried again. */
  kind: "saved" | "write_failed" | "read_failed" | "damaged" | "layout_changed";
  message: string;
}

export interface StressEvent {
  kind: "warning" | "broke";
  author: number;
  volume: number;
  place: Vec3;
  material: number;
  /** For a warning: the time until the break. */
  seconds: number;
}

/** What happened between the last two updates, each list in order of time. */
export interface Events {
  edited: Edited[];
  cues: Cue[];
  fragments: Fragment[];
  supplies: { author: number; supply: number; change: number }[];
  /** Viewers whose collision meshes have all been delivered. */
  ready: number[];
  volumes: { kind: "added" | "moved" | "removed"; volume: number }[];
  saves: SaveEvent[];
  /** Players whom the game must move into or out of an interior. */
  teleports: { author: number; interior: number; enters: boolean; body: Capsule }[];
  /** Boxes in which walkable ground changed. */
  reshaped: Bounds[];
  smoke: { cloud: number; phase: SmokePhase }[];
  stress: StressEvent[];
  /** On a client: bodies that hit something on the server. */
  impacts: { body: number; other: number; place: Vec3; normal: Vec3; speed: number }[];
}
