// The generators of Karst's own programs. Each must give the bits of apps/game/generators.cpp, so
// it rounds wherever that has a float. A client that gave others would be refused as it joins.
import { addNoise, type Generator, type Generators } from "karst";

const f32 = Math.fround;
const plainRelief = 2;
const top = 40;

/** Towers, arches and overhangs on a plain. */
function arches(seed: bigint): Generator {
  const inUnits = (places: Float64Array, metres: number): Float64Array =>
    places.map((place) => place / metres + 0.5);
  return {
    generate({ xs, ys, zs, density }) {
      const lumps = new Float32Array(density.length);
      let metres = 38;
      let amplitude = 1;
      for (let octave = 0n; octave < 3n; octave++) {
        const grid = {
          xs: inUnits(xs, metres),
          ys: inUnits(ys, metres * 0.8),
          zs: inUnits(zs, metres),
        };
        addNoise(BigInt.asUintN(64, seed + octave), grid, amplitude, lumps);
        metres /= 2.7;
        amplitude = f32(amplitude / f32(3.2));
      }
      lumps.forEach((lump, i) => {
        const y = f32(ys[Math.floor(i / xs.length) % ys.length] ?? 0);
        const plain = y - lump * plainRelief;
        const tower = f32(f32(f32(0.14) - lump) * 40) + f32(f32(y * y) / 60);
        density[i] = Math.max(Math.min(plain, tower), y - top);
      });
    },
    holds(min, max) {
      if (min[1] > top) return "air";
      return max[1] < -2.2 * plainRelief ? "rock" : "either";
    },
  };
}

export const generators: Generators = {
  arches: (volume) => arches(BigInt(volume.terrain?.seed ?? 0)),
};
