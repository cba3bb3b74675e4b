import { call } from "./bridge.js";
import type { SmokeDef } from "./definitions.js";
import type { Bounds, Capsule, Vec3, Vec3Like } from "./geometry.js";

export type SmokePhase = "idle" | "expanding" | "sustained" | "dissipating" | "finished";

export interface Cloud {
  id: number;
  position: Vec3;
  def: Required<SmokeDef>;
  phase: SmokePhase;
  age: number;
  voxels: number;
  /** Equal on every machine for the same time. */
  checksum: number;
}

/** A hole through all clouds, such as a bullet leaves. */
export interface SmokeHole<Point = Vec3> extends Capsule<Point> {
  /** For a cone: the radius at `to`. */
  endRadius?: number | null;
  /** The time until it has closed. */
  seconds?: number;
}

export interface SmokeSight {
  /** The equivalent metres of smoke at full density. */
  thickness: number;
  depth: number;
  /** Whether under a tenth of the light gets through. */
  isBlocked: boolean;
}

/** A cloud as a 3D texture, along X, then Y, then Z. */
export interface SmokeGrid {
  bounds: Bounds;
  size: Vec3;
  density: Uint8Array;
  /** Whether it differs from the last call's. */
  changed: boolean;
}

/** A world's clouds of smoke. A client can only read them. */
export class Smoke {
  readonly #world: number;

  /** @internal */
  constructor(world: number) {
    this.#world = world;
  }

  /** Starts a cloud, and gives its id. The defaults suit a smoke grenade. */
  add(position: Vec3Like, def?: SmokeDef, seed?: number): number {
    return call("smoke_add", { world: this.#world, position, def, seed });
  }

  /** Makes a cloud begin to clear. */
  stop(cloud: number): void {
    call("smoke_stop", { world: this.#world, cloud });
  }

  remove(cloud: number): void {
    call("smoke_remove", { world: this.#world, cloud });
  }

  openHole(hole: SmokeHole<Vec3Like>): void {
    call("smoke_open_hole", { world: this.#world, hole });
  }

  /** The ids of all clouds. */
  clouds(): number[] {
    return call("smoke_clouds", { world: this.#world });
  }

  cloud(cloud: number): Cloud {
    return call("smoke_cloud", { world: this.#world, cloud });
  }

  /** The open holes, with their present radii. */
  holes(): SmokeHole[] {
    return call("smoke_holes", { world: this.#world });
  }

  /** A line-of-sight test through all clouds. It ignores rock. */
  sight(from: Vec3Like, to: Vec3Like): SmokeSight {
    return call("smoke_sight", { world: this.#world, from, to });
  }

  /** A cloud's voxels, for a renderer. */
  takeGrid(cloud: number): SmokeGrid {
    return call("smoke_take_grid", { world: this.#world, cloud });
  }
}
