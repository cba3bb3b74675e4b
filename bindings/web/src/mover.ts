import { call, callback } from "./bridge.js";
import type { Capsule, Vec3, Vec3Like } from "./geometry.js";
import type { GroundHit, MeshGround } from "./mesh_ground.js";
import type { QueryFilter, WorldQueries } from "./queries.js";

/** A character's size, and how it moves: metres, seconds and degrees. */
export interface MoverDef {
  radius?: number;
  height?: number;
  eyeHeight?: number;
  stepHeight?: number;
  maxSlope?: number;
  maxSpeed?: number;
  jumpSpeed?: number;
  gravity?: number;
  maxFallSpeed?: number;
  swimSpeed?: number;
}

export interface MoverInput {
  /** Metres a second. Y counts only while it swims. */
  velocity?: Vec3Like;
  jump?: boolean;
}

/** All that a Mover remembers. To predict, take the server's and replay the later inputs. */
export interface MoverState {
  /** The lowest point of its capsule. */
  feet: Vec3;
  fallSpeed: number;
  onGround: boolean;
  /** The volume that it stands on, or 0; and `feet` in that volume's space. */
  platform: number;
  foothold: Vec3;
  isSwimming: boolean;
}

/** Casts a ray, whose direction has unit length, at the game's own geometry. */
export type GroundRay = (origin: Vec3, direction: Vec3, maxDistance: number) => GroundHit | null;

/** What a Mover collides with. By default, all rock and all plants that collide. */
export interface MoverObstacles {
  filter?: QueryFilter;
  /** It is ignored where a patch stands in for it. */
  ownGround?: GroundRay | MeshGround | null;
}

function forNative({ filter, ownGround }: MoverObstacles): object {
  if (!ownGround) return { filter };
  const cast = typeof ownGround === "function" ? ownGround : ownGround.cast.bind(ownGround);
  return { filter, ownGround: callback(cast) };
}

/**
 * A kinematic character controller: it walks, jumps, swims and climbs steps. It reads voxels, so it
 * needs no mesh, and it gives the same bits as in C++. It needs no `dispose`.
 */
export class Mover {
  readonly def: Readonly<Required<MoverDef>>;
  /** Assign to it to go on from a saved state, or from a server's. */
  state: MoverState;
  /** The offset by which its platform moved it in the last step. */
  carried: Vec3 = [0, 0, 0];

  /** At rest, and not yet on the ground. `step` checks the definition. */
  constructor(feet: Vec3Like = [0, 0, 0], def?: MoverDef) {
    this.def = call("mover_def", { def });
    this.state = call("mover_at", { feet });
  }

  /** Moves it for up to 60 seconds. If the call throws, the mover stays as it was. */
  step(
    world: WorldQueries,
    input: MoverInput,
    seconds: number,
    obstacles: MoverObstacles = {},
  ): void {
    const after = call<{ state: MoverState; carried: Vec3 }>("mover_step", {
      world: world.handle,
      def: this.def,
      state: this.state,
      input,
      seconds,
      ...forNative(obstacles),
    });
    this.state = after.state;
    this.carried = after.carried;
  }

  /** Where it would stand if it were let go at `feet`; null if there is no ground below. */
  standingPlace(world: WorldQueries, feet: Vec3Like, obstacles: MoverObstacles = {}): Vec3 | null {
    const input = { world: world.handle, def: this.def, feet, ...forNative(obstacles) };
    return call("mover_standing_place", input);
  }

  /** Teleports it, and leaves it at rest. */
  moveTo(feet: Vec3Like): void {
    this.state = call("mover_at", { feet });
  }

  get feet(): Vec3 {
    return this.#above(0);
  }

  /** For a camera, and for `place`. */
  get eye(): Vec3 {
    return this.#above(this.def.eyeHeight);
  }

  /** For `place`. */
  get body(): Capsule {
    const { radius, height } = this.def;
    return { from: this.#above(radius), to: this.#above(height - radius), radius };
  }

  get onGround(): boolean {
    return this.state.onGround;
  }

  get isSwimming(): boolean {
    return this.state.isSwimming;
  }

  #above(metres: number): Vec3 {
    const [x, y, z] = this.state.feet;
    return [x, y + metres, z];
  }
}
