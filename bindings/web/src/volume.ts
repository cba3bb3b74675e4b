import { call } from "./bridge.js";
import type { MaterialDef, MeshStyle, Spline, VolumeDef } from "./definitions.js";
import type { Bounds, Colour, RotationLike, Transform, Vec3, Vec3Like } from "./geometry.js";
import type { Holes, Surface } from "./meshes.js";

/** A render material for some faces of a destructible object. */
export interface Finish {
  name: string;
  colour: Colour;
  /** A PNG or JPEG file. */
  image: Uint8Array<ArrayBuffer> | null;
}

/** One corner of the line that follows the middle of a spline. */
export interface SplineStation {
  /** From the volume's centre, along its own axes. */
  position: Vec3;
  width: number;
  /** The index of the last of the spline's points that the line has reached. */
  point: number;
}

/** One volume of a world. Once it has left the world, its calls fail with `not_found`. */
export class Volume {
  /** Valid in this run only; across restarts, use the name. */
  readonly id: number;
  readonly #self: { world: number; volume: number };

  /** @internal */
  constructor(world: number, id: number) {
    this.id = id;
    this.#self = { world, volume: id };
  }

  get name(): string {
    return call("volume_name", this.#self);
  }

  /** A copy of its definition, with the defaults filled in. */
  get def(): VolumeDef {
    return call("volume_def", this.#self);
  }

  /** Where its centre is now. */
  get transform(): Transform {
    return call("volume_transform", this.#self);
  }

  get bounds(): Bounds {
    return call("volume_bounds", this.#self);
  }

  /** The palette. The first has id 1. */
  get materials(): Required<MaterialDef>[] {
    return call("volume_materials", this.#self);
  }

  /** For an object: the looks of its outside, and last that of its cut faces. */
  get finishes(): Finish[] {
    return call("volume_finishes", this.#self);
  }

  /** All of a patch's hole mask. */
  holes(): Holes {
    return call("volume_holes", this.#self);
  }

  /** Meshes all of it now: at full detail, or with the LODs for a camera at `viewer`. */
  surface(viewer?: Vec3Like): Surface {
    return call("volume_surface", { ...this.#self, viewer });
  }

  /** The line that a spline takes over this terrain, whether it is one of its own or not. */
  trace(spline: Spline): SplineStation[] {
    return call("volume_trace", { ...this.#self, spline });
  }

  /**
   * Changes the fields that are given, and moves its edits to the new ground. A list takes the
   * place of the old one. The volume that it returns takes the place of this.
   */
  redefine(changes: Partial<VolumeDef>): Volume {
    return new Volume(this.#self.world, call("redefine_volume", { ...this.#self, changes }));
  }

  /** Changes how it is meshed on this machine. */
  setStyle(style: MeshStyle): void {
    call("set_style", { ...this.#self, style });
  }

  move(position: Vec3Like, rotation?: RotationLike): void {
    call("move_volume", { ...this.#self, position, rotation });
  }

  /** Removes it from the world and from the save. */
  remove(): void {
    call("remove_volume", this.#self);
  }
}
