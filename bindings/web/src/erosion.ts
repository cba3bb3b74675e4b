import { call, Resource } from "./bridge.js";
import type { Bounds, Vec3Like } from "./geometry.js";

/** The ground slumps first, and then water runs over it. */
export interface ErosionOptions {
  /** About the metres that water cuts the deepest gullies, 6 by default. At 0 there is no water. */
  depth?: number;
  /** About the metres between the largest gullies, 24 by default. */
  spacing?: number;
  /** 0 to 1: how readily water drops its load. */
  sediment?: number;
  /** Slopes that are steeper than this, 5 to 85 degrees, slump. By default none do. */
  angle?: number;
  /** Of what is heaped up. By default that of the ground that it lands on. */
  material?: string;
  /** Only the ground over and under this box changes. An endless terrain needs one. */
  region?: Bounds<Vec3Like>;
  seed?: number;
}

/** An erosion that is being worked out, for `World.finishErosion`. To cancel, dispose of it. */
export class Erosion extends Resource {
  /** @internal */
  static adopt(handle: number): Erosion {
    return new Erosion(handle);
  }

  /** Does a few milliseconds of the work, and tells whether more is left. */
  step(): boolean {
    return call("erosion_step", { erosion: this.handle });
  }

  /** The share of the work that is done, from 0 to 1. */
  get progress(): number {
    return call("erosion_progress", { erosion: this.handle });
  }
}
