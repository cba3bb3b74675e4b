import { call, Resource } from "./bridge.js";
import type { Vec3 } from "./geometry.js";
import type { Surface } from "./meshes.js";

/** The rock and the air of a box, from `World.copyRegion`, to paste in any world. */
export class RegionCopy extends Resource {
  /** @internal */
  static adopt(handle: number): RegionCopy {
    return new RegionCopy(handle);
  }

  /** Reads the bytes of a stamp, such as the console's `export-stamp` writes. */
  static fromStamp(bytes: Uint8Array | ArrayBuffer): RegionCopy {
    return new RegionCopy(call("copy_from_stamp", { bytes }));
  }

  /** The edges of its box, in metres. */
  get size(): Vec3 {
    return call("copy_size", { copy: this.handle });
  }

  /** The names of its materials, in alphabetical order. */
  get materials(): string[] {
    return call("copy_materials", { copy: this.handle });
  }

  /** A mesh of its rock around the origin, of 2 to 200 `cells` along the longest edge. */
  surface(cells?: number): Surface {
    return call("copy_surface", { copy: this.handle, cells });
  }

  toStamp(): Uint8Array<ArrayBuffer> {
    return call("copy_to_stamp", { copy: this.handle });
  }
}
