import { call, callback } from "./bridge.js";
import type { MaterialDef, Seed, VolumeDef } from "./definitions.js";
import type { Vec3 } from "./geometry.js";

/** Ascending coordinates; the block has every combination, along X, then Y, then Z. */
export interface PointGrid {
  xs: Float64Array;
  ys: Float64Array;
  zs: Float64Array;
}

/**
 * The game's own procedural ground, in metres from its volume's centre. It must give the same bits
 * on every machine, so use `addNoise` and arithmetic, and not `Math.sin`.
 */
export interface Generator {
  /** Fills `density`, which is negative in rock, and if it wishes `material` with ids. */
  generate(points: PointGrid & { density: Float32Array; material: Uint8Array }): void;
  /** What a box certainly holds. Without it, all of the volume in view is generated. */
  holds?(min: Vec3, max: Vec3): "air" | "rock" | "either";
}

/** Functions that make a volume's Generator, under the names that `terrain.generator` uses. */
export type Generators = Record<
  string,
  (volume: VolumeDef, palette: Required<MaterialDef>[]) => Generator
>;

/** Adds `amplitude` times 3D gradient noise to `out`, with the same bits as in C++. */
export function addNoise(seed: Seed, grid: PointGrid, amplitude: number, out: Float32Array): void {
  out.set(call<Float32Array>("add_noise", { seed, grid, amplitude, out }));
}

/** @internal */
export function nativeGenerators(generators: Generators = {}): object[] {
  return Object.entries(generators).map(([name, setUp]) => ({
    name,
    setUp: callback((volume: VolumeDef, palette: Required<MaterialDef>[]) => {
      const generator = setUp(volume, palette);
      return {
        generate: callback(generator.generate.bind(generator)),
        holds: generator.holds && callback(generator.holds.bind(generator)),
      };
    }),
  }));
}
