import { KarstError } from "./errors.js";
import type { TriangleMesh, Vec3 } from "./geometry.js";

/** Where a ray meets the game's own geometry. */
export interface GroundHit {
  point: Vec3;
  normal: Vec3;
  distance: number;
}

const minus = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const along = (from: Vec3, way: Vec3, times: number): Vec3 => [
  from[0] + way[0] * times,
  from[1] + way[1] * times,
  from[2] + way[2] * times,
];

const maxCoordinate = 1e7;

// Möller and Trumbore's test, from either side. It rounds as `karst serve` does, so a client
// predicts the server's walk exactly.
function meet(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3, Vec3, Vec3]): GroundHit | null {
  const overlap = 1e-9; // No ray slips between two triangles.
  const one = minus(b, a);
  const other = minus(c, a);
  const normal = cross(one, other);
  const facing = -dot(normal, direction);
  if (facing === 0) return null;
  const from = minus(origin, a);
  const turn = cross(from, direction);
  const u = dot(other, turn) / facing;
  const v = -dot(one, turn) / facing;
  const distance = dot(from, normal) / facing;
  if (Math.min(u, v, 1 - u - v) < -overlap || distance < 0) return null;
  const out = along([0, 0, 0], normal, facing);
  const size = Math.sqrt(dot(out, out));
  return {
    point: along(origin, direction, distance),
    normal: [out[0] / size, out[1] / size, out[2] / size],
    distance,
  };
}

/** Ordinary ground of triangles in the world's space, for a Mover to walk on. */
export class MeshGround implements TriangleMesh {
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
  readonly #min: Vec3 = [Infinity, Infinity, Infinity];
  readonly #max: Vec3 = [-Infinity, -Infinity, -Infinity];
  readonly #side: number;
  /** For each square of a grid over X and Z, the first index of each triangle above it. */
  readonly #squares: number[][];

  constructor(mesh: TriangleMesh) {
    this.positions = Float64Array.from(mesh.positions);
    this.indices = Uint32Array.from(mesh.indices);
    const vertices = this.positions.length / 3;
    if (
      this.indices.length % 3 !== 0 ||
      this.indices.some((index) => index + 1 > vertices) ||
      !this.positions.every((metres) => Math.abs(metres) <= maxCoordinate)
    ) {
      const needs = "three indices a triangle, each of a vertex within 10,000 km of the origin";
      throw new KarstError("invalid_argument", `the ground must have ${needs}`);
    }
    this.positions.forEach((metres, i) => {
      const axis = (i % 3) as 0 | 1 | 2;
      this.#min[axis] = Math.min(this.#min[axis], metres);
      this.#max[axis] = Math.max(this.#max[axis], metres);
    });
    this.#side = Math.min(1 + Math.floor(Math.sqrt(this.indices.length / 24)), 256);
    this.#squares = Array.from({ length: this.#side ** 2 }, () => []);
    for (let first = 0; first < this.indices.length; first += 3) {
      for (const square of this.#squaresUnder(this.#corners(first))) square.push(first);
    }
  }

  /** Reads a scene's `[ground]`, as `karst bake` stores it in a pack's data under `ground`. */
  static fromBytes(bytes: Uint8Array): MeshGround {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    const whole = (word: number): number => Number(view.getBigUint64(8 * word, true));
    const words = bytes.length / 8;
    if (!Number.isInteger(words) || words < 1 || 1 + 3 * whole(0) > words)
      throw new KarstError("corrupt_data", "the ground's mesh is damaged");
    const numbers = 3 * whole(0);
    return new MeshGround({
      positions: Float64Array.from({ length: numbers }, (_, i) => view.getFloat64(8 + 8 * i, true)),
      indices: Uint32Array.from({ length: words - 1 - numbers }, (_, i) =>
        Math.min(whole(1 + numbers + i), 2 ** 32 - 1),
      ),
    });
  }

  /** The direction has unit length. It is quick for rays that are short or upright. */
  cast(origin: Vec3, direction: Vec3, maxDistance: number): GroundHit | null {
    const end = along(origin, direction, Math.min(maxDistance, maxCoordinate));
    let nearest: GroundHit | null = null;
    for (const square of this.#squaresUnder([origin, end])) {
      for (const first of square) {
        const hit = meet(origin, direction, this.#corners(first));
        if (hit && hit.distance <= maxDistance && (!nearest || hit.distance < nearest.distance))
          nearest = hit;
      }
    }
    return nearest;
  }

  /** The Y of its top there. It suits the option `ownGround`. */
  height(x: number, z: number): number | null {
    const above = this.#max[1] + 1;
    return this.cast([x, above, z], [0, -1, 0], above - this.#min[1] + 1)?.point[1] ?? null;
  }

  #corners(first: number): [Vec3, Vec3, Vec3] {
    const corner = (i: number): Vec3 => {
      const at = 3 * (this.indices[first + i] ?? 0);
      return [this.positions[at] ?? 0, this.positions[at + 1] ?? 0, this.positions[at + 2] ?? 0];
    };
    return [corner(0), corner(1), corner(2)];
  }

  *#squaresUnder(points: Vec3[]): Iterable<number[]> {
    const span = (axis: 0 | 2): [number, number] => {
      const size = Math.max(this.#max[axis] - this.#min[axis], 1);
      const squares = points.map((point) => {
        const square = Math.floor(((point[axis] - this.#min[axis]) / size) * this.#side);
        return Math.min(Math.max(square, 0), this.#side - 1);
      });
      return [Math.min(...squares), Math.max(...squares)];
    };
    const [firstX, lastX] = span(0);
    const [firstZ, lastZ] = span(2);
    for (let z = firstZ; z <= lastZ; z++) {
      for (let x = firstX; x <= lastX; x++) yield this.#squares[z * this.#side + x] ?? [];
    }
  }
}
