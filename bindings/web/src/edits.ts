import type { Heightmap, Smoothing } from "./definitions.js";
import type { RotationLike, Shape, Vec3Like } from "./geometry.js";
import type { RegionCopy } from "./region_copy.js";

export type Brush =
  | "raise"
  | "lower"
  | "smooth"
  | "flatten"
  | "noise"
  | "ramp"
  | "amount"
  | "erode"
  | "slump"
  | "terrace";

export interface DigSettings {
  /** The dig counts as this many hits, 1 to 255. */
  power?: number;
  smoothing?: Smoothing;
}

export interface BlastSettings {
  power?: number;
  /** Metres a second with which fragments fly. */
  speed?: number;
  /** The damage at the centre, which falls to 0 at `damageRadius`. */
  damage?: number;
  damageRadius?: number;
  /** The points for which `EditResult.damage` is computed. */
  targets?: readonly Vec3Like[];
  /** The most lumps of the blasted rock that are left as fragments, 0 to 64. By default 0. */
  rubble?: number;
}

export interface Sculpt {
  kind: "sculpt";
  brush: Brush;
  centre: Vec3Like;
  radius?: number;
  strength?: number;
  falloff?: number;
  /** For a held brush: the seconds since the last call. */
  held?: number;
  material?: string;
  /** For `flatten`: the plane's normal, or the Y of a level plane. */
  normal?: Vec3Like;
  /** For `terrace` it is the Y of any one step. */
  height?: number;
  /** For `ramp`. */
  end?: Vec3Like;
  /** For `noise`. */
  wavelength?: number;
  /** For `noise`: 1 to 8 layers of bumps. */
  octaves?: number;
  /** For `noise` and `erode`. */
  seed?: number;
  /** For `slump`: the steepest slope that stands, in degrees. */
  angle?: number;
  /** For `terrace`. */
  stepHeight?: number;
  /** The shape of any brush but `ramp`: weights over a square two radii wide. */
  image?: Heightmap;
  /** Degrees. */
  imageTurn?: number;
}

/** Puts a copied region down: mirrored, then turned, then moved. */
export interface Paste {
  kind: "paste";
  copy: RegionCopy;
  centre: Vec3Like;
  rotation?: RotationLike;
  mirrorX?: boolean;
  mirrorY?: boolean;
  mirrorZ?: boolean;
  /** By default `all`: the box becomes what the copy has, rock and air. */
  part?: "all" | "rock" | "air";
  /** Moves it by up to half a voxel, onto the grid of the ground. */
  snaps?: boolean;
}

/** Any change that `World.edit` can make. */
export type Edit =
  | ({ kind: "dig"; shapes: readonly Shape[] } & DigSettings)
  | { kind: "build"; shapes: readonly Shape[]; material: string }
  | {
      kind: "paint";
      shapes: readonly Shape[];
      /** None restores the original material. */
      material?: string;
      /** Below 255 it is soft paint. */
      weight?: number;
      automatic?: boolean;
    }
  | Sculpt
  | Paste
  | ({ kind: "blast"; centre: Vec3Like; radius: number } & BlastSettings);

export interface EditOptions {
  /** Edits only the volume with this id. */
  volume?: number;
  /** Makes it the edit of this digger, under its rules. */
  author?: number;
}

/** An amount of one material of one volume. */
export interface Amount {
  volume: number;
  material: number;
  name: string;
  voxels: number;
  cubicMetres: number;
}

/** What an edit did. `World.count` changes by exactly `built − dug − fell`. */
export interface EditResult {
  changed: boolean;
  dug: Amount[];
  built: Amount[];
  fell: Amount[];
  /** Removed from fragments. */
  carved: Amount[];
  /** One number for each of a blast's targets. */
  damage: number[];
}
