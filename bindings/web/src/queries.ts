import { call, Resource } from "./bridge.js";
import type { Amount } from "./edits.js";
import type { Bounds, Capsule, Quaternion, Sphere, Vec3, Vec3Like } from "./geometry.js";
import { RegionCopy } from "./region_copy.js";

/** Which rock a query can hit. By default, all of it. */
export interface QueryFilter {
  volumes?: readonly number[];
  /** Names of materials that count as air. */
  passThrough?: readonly string[];
  /** Whether sweeps, overlaps and movers meet plants that collide. They do by default. */
  plants?: boolean;
  /** Whether rays stop at water. */
  water?: boolean;
}

export interface RayOptions extends QueryFilter {
  /** 10,000 m by default. */
  maxDistance?: number;
}

export interface Hit {
  point: Vec3;
  normal: Vec3;
  distance: number;
  volume: number;
  /** Counts from 1 in the volume's `materials`; 0 for a plant or water. */
  material: number;
  /** The id of the plant that a sweep hit. */
  plant: string | null;
  isWater: boolean;
}

/** The stretch of a ray through one material. */
export interface Passage {
  entry: Hit;
  exit: Hit;
  emerges: boolean;
}

export interface Overlap {
  point: Vec3;
  normal: Vec3;
  /** Metres along the normal that free the body. */
  depth: number;
  volume: number;
  material: number;
  plant: string | null;
}

export interface Sample {
  solid: boolean;
  /** Signed metres to the surface, clamped at two voxels. */
  distance: number;
  normal: Vec3;
  volume: number;
  material: number;
}

export interface WaterSample {
  /** The Y of the water's top. */
  surface: number;
  depth: number;
  flow: Vec3;
  isSea: boolean;
}

export interface Plant {
  id: string;
  position: Vec3;
  rotation: Quaternion;
  scale: number;
}

/** A cell is at `row * columns + column`. */
export interface TopDownMap {
  heights: Float64Array;
  volumes: Uint32Array;
  materials: Uint8Array;
}

/**
 * The questions that a world answers. They need no mesh and no viewer. On a client, one that needs
 * edited ground which has not arrived throws `not_loaded`, and has that ground fetched.
 */
export abstract class WorldQueries extends Resource {
  sample(point: Vec3Like): Sample {
    return call("sample", { world: this.handle, point });
  }

  /** The first rock along a ray. */
  ray(origin: Vec3Like, direction: Vec3Like, options?: RayOptions): Hit | null {
    return call("ray", { world: this.handle, origin, direction, options });
  }

  /** The rock along a ray, up to `maxThickness` metres of it. */
  pierce(
    origin: Vec3Like,
    direction: Vec3Like,
    maxThickness: number,
    options?: RayOptions,
  ): Passage[] {
    return call("pierce", { world: this.handle, origin, direction, maxThickness, options });
  }

  /** The Y of the highest rock there. */
  groundHeight(x: number, z: number, filter?: QueryFilter): number | null {
    return call("ground_height", { world: this.handle, x, z, filter });
  }

  /** The first rock or plant that stops a body as it moves. */
  sweep(body: Sphere | Capsule<Vec3Like>, motion: Vec3Like, filter?: QueryFilter): Hit | null {
    return call("sweep", { world: this.handle, body, motion, filter });
  }

  /** Where a body is deepest in rock or a plant. */
  overlap(body: Sphere | Capsule<Vec3Like>, filter?: QueryFilter): Overlap | null {
    return call("overlap", { world: this.handle, body, filter });
  }

  waterAt(point: Vec3Like): WaterSample | null {
    return call("water_at", { world: this.handle, point });
  }

  /** The id of the patch that stands in for the game's own ground at a point, or 0. */
  patchAt(point: Vec3Like): number {
    return call("patch_at", { world: this.handle, point });
  }

  /** The rock of the whole world, or of a region. */
  count(region?: Bounds<Vec3Like>): Amount[] {
    return call("count", { world: this.handle, region });
  }

  /** The plants in a region, of one type or of all. */
  plants(region: Bounds<Vec3Like>, type?: string): Plant[] {
    return call("plants", { world: this.handle, region, type });
  }

  /** The ground in a box, for an edit of the kind `paste`: that of all volumes, or of one. */
  copyRegion(box: Bounds<Vec3Like>, volume?: number): RegionCopy {
    return RegionCopy.adopt(call("copy_region", { world: this.handle, box, volume }));
  }

  /** Heights and materials for a minimap. Columns run along X. */
  topDownMap(
    region: Bounds<Vec3Like>,
    columns: number,
    rows: number,
    filter?: QueryFilter,
  ): TopDownMap {
    return call("top_down_map", { world: this.handle, region, columns, rows, filter });
  }

  /** The 16 hexadecimal digits of the console's `hash`: of all, or of the chunks at a sphere. */
  hash(): string;
  hash(centre: Vec3Like, radius: number): string;
  hash(centre?: Vec3Like, radius?: number): string {
    return call("hash", { world: this.handle, centre, radius });
  }
}
