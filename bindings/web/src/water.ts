import { call } from "./bridge.js";
import type { WaterDef } from "./definitions.js";
import type { Transform, Vec3Like } from "./geometry.js";

/** Whole units of `unit` cubic metres. */
export interface WaterTotals {
  /** All water but the sea. */
  amount: number;
  poured: number;
  fromSprings: number;
  fromSea: number;
  drained: number;
  fellOut: number;
  unit: number;
  /** `amount` times `unit`. */
  cubicMetres: number;
  isResting: boolean;
}

/** The water's surface in one square. Draw both of its sides. */
export interface WaterPiece {
  id: string;
  transform: Transform;
  positions: Float32Array;
  normals: Float32Array;
  /** The velocity at each vertex. */
  flows: Float32Array;
  /** Metres down to the ground at each vertex. */
  depths: Float32Array;
  indices: Uint32Array;
}

export interface WaterBatch {
  removed: string[];
  pieces: WaterPiece[];
}

/** A world's water. A client can only read it. */
export class Water {
  readonly #world: number;

  /** @internal */
  constructor(world: number) {
    this.#world = world;
  }

  get def(): Required<WaterDef> {
    return call("water_def", { world: this.#world });
  }

  /** Changes the given fields: the sea, the lakes, the springs or the drains. */
  setDef(def: WaterDef): void {
    call("water_set_def", { world: this.#world, def });
  }

  /** Adds water below a point, or takes a negative amount. Gives the cubic metres added. */
  pour(point: Vec3Like, cubicMetres: number): number {
    return call("water_pour", { world: this.#world, point, cubicMetres });
  }

  /** Takes all water away, and fills the lakes again. */
  reset(): void {
    call("water_reset", { world: this.#world });
  }

  totals(): WaterTotals {
    return call("water_totals", { world: this.#world });
  }

  hash(): string {
    return call("water_hash", { world: this.#world });
  }

  /** What has changed in the surface around the viewers since the last call. */
  takeBatch(): WaterBatch {
    return call("water_take_batch", { world: this.#world });
  }
}
