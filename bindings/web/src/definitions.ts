// The fields of the library's field table, in camel case. The manual's field reference gives the
// meaning, default and range of each. `null` leaves out an optional field.
import type { Colour, MeshSource, RotationLike, Vec3Like } from "./geometry.js";

export type Seed = number | bigint;
export type BlockShape = "box" | "ellipsoid" | "cylinder";
export type Curve = "linear" | "ease_in" | "ease_out";

export interface Heightmap {
  columns: number;
  rows: number;
  /** Row after row. */
  samples: ArrayLike<number>;
}

export interface MaterialDef {
  name: string;
  colour?: Colour;
  texture?: string;
  normalTexture?: string;
  tiling?: number;
  roughness?: number;
  metal?: number;
  hardness?: number;
  density?: number;
  friction?: number;
  strength?: { tension?: number; compression?: number } | null;
  repose?: number | null;
  sounds?: { dig?: string[]; build?: string[] };
  tag?: string;
}

export interface Layer {
  material: string;
  thickness?: number;
}

export interface Cover {
  material: string;
  minSlope?: number;
  maxSlope?: number;
  minHeight?: number | null;
  maxHeight?: number | null;
  thickness?: number;
}

/** Metres from the volume's centre. With no `y` it lies `offset` above the ground. */
export interface SplinePoint {
  x?: number;
  z?: number;
  y?: number | null;
  offset?: number;
  width?: number | null;
}

export interface Spline {
  name: string;
  kind?: "road" | "river" | "tunnel";
  width?: number;
  material?: string;
  bankSlope?: number;
  bankWidth?: number;
  depth?: number;
  flow?: number;
  height?: number;
  points?: SplinePoint[];
}

export interface TerrainDef {
  preset?: "flat" | "hills" | "mountains" | "canyon" | "island";
  seed?: Seed;
  relief?: number | null;
  featureSize?: number | null;
  /** Takes the place of the preset. `Volume.def` leaves it out. */
  heightmap?: Heightmap;
  heightScale?: number | null;
  heightOffset?: number | null;
  generator?: string;
  generatorSettings?: string;
  formula?: string;
  formulaMaps?: { name: string; heights?: Heightmap }[];
  biomes?: {
    name: string;
    formula?: string;
    layers?: Layer[];
    cover?: Cover[];
    plants?: string[];
  }[];
  endless?: boolean;
  baseLevel?: number;
  detail?: { height?: number; size?: number };
  bottom?: string;
  layers?: Layer[];
  cover?: Cover[];
  weightMaps?: { material: string; weights?: Heightmap; blend?: boolean }[];
  caves?: { scale?: number; radius?: number; minDepth?: number } | null;
  spline?: Spline[];
  tiling?: {
    size?: number;
    bottom?: number;
    top?: number;
    tiles?: { x?: number; z?: number; id?: number }[];
    trimmed?: boolean;
  } | null;
  patch?: { margin?: number } | null;
}

export interface FoliageDef {
  name: string;
  model?: string;
  colour?: Colour;
  materials?: string[];
  maxSlope?: number;
  density?: number;
  seed?: Seed;
  stance?: "upright" | "along_normal";
  depth?: number;
  minScale?: number;
  maxScale?: number;
  distance?: number;
  coarsestLevel?: number;
  collides?: boolean;
  colliderRadius?: number;
  colliderHeight?: number;
}

export interface Smoothing {
  radius?: number;
  floor?: number;
  walls?: number;
}

export interface ToolShape {
  shape?: "sphere" | "ellipsoid" | "box" | "cylinder" | "capsule";
  size?: Vec3Like | null;
  offset?: number;
  power?: number;
  smoothing?: Smoothing;
}

export interface MeshStyle {
  style?: "contoured" | "smooth" | "blocky";
  sharpness?: number;
  shading?: "smooth" | "flat" | null;
}

/** It has one of `terrain`, which is the default, `block`, `mesh`, `interior` and `remnant`. */
export interface VolumeDef extends MeshStyle {
  name: string;
  position?: Vec3Like;
  rotation?: RotationLike;
  size?: Vec3Like;
  voxelSize?: number;
  fill?: string;
  terrain?: TerrainDef;
  block?: { shape?: BlockShape };
  mesh?: { triangles?: MeshSource; fit?: number | null; scale?: number; minThickness?: number };
  interior?: {
    shape?: BlockShape;
    cavity?: Vec3Like;
    cavityShape?: BlockShape;
    cavityCentre?: Vec3Like;
    wall?: number;
    openToGuests?: boolean;
    guestsMayEdit?: boolean;
  };
  /** The base of a fragment. Only Karst makes these. */
  remnant?: { origin?: string; offset?: Vec3Like; scale?: number; voxels?: string };
  object?: {
    cells?: number | null;
    colour?: Colour | null;
    cut?: { material?: string; colour?: Colour | null; tint?: Colour; tiling?: number };
    outside?: string;
    inside?: string;
  } | null;
  veins?: { material: string; size?: number; share?: number; minDepth?: number; seed?: Seed }[];
  foliage?: FoliageDef[];
  levelsOfDetail?: boolean;
  coarsestLevel?: number;
  streamed?: boolean;
  castsShadows?: boolean;
  receivesShadows?: boolean;
  collisionLayer?: number;
  tag?: string;
  collapse?: {
    faces?: ("min_x" | "max_x" | "bottom" | "top" | "min_z" | "max_z")[];
    boxes?: { offset?: Vec3Like; size?: Vec3Like }[];
    maxVoxels?: number | null;
    fragments?: {
      breakOff?: boolean | null;
      lifetime?: number | null;
      minVoxels?: number;
      maxCount?: number;
      passable?: boolean;
    };
  };
  tool?: ToolShape;
  /** Its own palette, in place of the layout's. */
  material?: MaterialDef[];
}

export interface WaterDef {
  seaLevel?: number | null;
  cellSize?: number;
  lakes?: { position: Vec3Like; radius?: number }[];
  springs?: { position: Vec3Like; rate?: number }[];
  drains?: { position: Vec3Like; rate?: number }[];
}

/** The level that a world starts from. */
export interface Layout {
  /** By default grass, dirt, stone and gold. */
  materials?: MaterialDef[];
  volumes?: VolumeDef[];
  interiors?: VolumeDef[];
  water?: WaterDef;
}

/** One player's tool, permissions and rate limits. */
export interface DiggerDef {
  reach?: number;
  throwReach?: number;
  targeting?: "aim" | "body";
  pitchOffset?: number;
  mayBuild?: boolean;
  mayPaint?: boolean;
  maySculpt?: boolean;
  mayCarve?: boolean;
  mayUndo?: boolean;
  mayEnter?: boolean;
  mayPickPoint?: boolean;
  buildMaterials?: string[];
  paintMaterials?: string[];
  interval?: number;
  maxRate?: number;
  burst?: number;
  brush?: { radius?: number; strength?: number; falloff?: number };
  tool?: ToolShape | null;
  supply?: { gain?: number; cost?: number; cap?: number | null; start?: number } | null;
}

export interface SmokeDef {
  maxVoxels?: number;
  voxelSize?: number;
  extent?: Vec3Like;
  radii?: Vec3Like;
  noise?: number;
  colour?: Colour;
  opacity?: number;
  expansion?: number;
  /** Seconds, or `Infinity`. */
  sustain?: number;
  dissipation?: number;
  fade?: number;
  expansionCurve?: Curve;
  dissipationCurve?: Curve;
  /** With any points, each takes the place of its curve. Both numbers are from 0 to 1. */
  expansionPoints?: { time?: number; share?: number }[];
  dissipationPoints?: { time?: number; share?: number }[];
  dissipatesByNoise?: boolean;
  reusable?: boolean;
}
