// What a renderer gets. The arrays are copies, which the game may keep.
import type { Transform, Vec3Like } from "./geometry.js";

/** A point around which the ground is meshed. */
export interface ViewerDef {
  position?: Vec3Like;
  /** The draw distance; 10,000 m by default. */
  viewDistance?: number;
  /** Full detail reaches this far, by default 40 m, and halves as the distance doubles. */
  detailDistance?: number;
  visuals?: boolean;
  /** It needs the world's option `collision`. */
  collision?: boolean;
}

/** A run of triangles with one material, and for an object one of `Volume.finishes`. */
export interface Section {
  material: number;
  finish: number;
  firstIndex: number;
  indexCount: number;
}

/** The mesh of one cube of a volume at one LOD. */
export interface Piece {
  /** Stays the same when an edit changes the mesh. */
  id: string;
  volume: number;
  level: number;
  transform: Transform;
  /** No coordinate of a position is further from 0. */
  size: number;
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint32Array;
  /** For objects, for collision, and with the world's option `meshMaterials: "sections"`. */
  sections: Section[];
  /** Otherwise: four material ids, and their weights at each vertex, which sum to 255. */
  layers: [number, number, number, number];
  weights: Uint8Array;
  /** For objects. `colours` has sRGB and opacity. */
  uvs: Float32Array;
  colours: Uint8Array;
}

/** A rectangle of a patch's mask: 255 where the game must hide its own ground. */
export interface Holes {
  volume: number;
  column: number;
  row: number;
  columns: number;
  rows: number;
  texels: Uint8Array;
}

/** Apply each batch whole between two frames, in the order of its fields. */
export interface MeshBatch {
  removed: string[];
  pieces: Piece[];
  holes: Holes[];
  moves: { id: string; transform: Transform }[];
}

/** The plants of one type in one cube of a volume. */
export interface Plot {
  id: string;
  volume: number;
  /** Counts from 1 in the volume's `foliage`. */
  type: number;
  visuals: boolean;
  /** Eight numbers a plant: its position, its quaternion and its scale. */
  placements: Float64Array;
}

export interface FoliageBatch {
  removed: string[];
  plots: Plot[];
}

/** A volume's whole surface, in the world's space. */
export interface Surface {
  positions: Float64Array;
  normals: Float32Array;
  indices: Uint32Array;
  sections: Section[];
}
