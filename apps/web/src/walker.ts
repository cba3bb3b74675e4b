import { KarstError, Mover, type MeshGround, type Vec3, type World } from "karst";

/** What the player wants to do. A negative Y dives. */
export interface WalkInput {
  velocity: Vec3;
  jump: boolean;
}

/** Seconds. */
export const longestStep = 0.25;
const plungeSpeed = 12;
const depthUnderWorld = 50;

export function distance(a: Vec3, b: Vec3): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/** A Mover that comes home when it falls off the world. It walks as `karst serve` walks it. */
export class Walker extends Mover {
  readonly #world: World;
  readonly #obstacles: { ownGround: MeshGround | null };
  readonly #home: Vec3;
  readonly #bottomOfGround: number;

  constructor(world: World, ground: MeshGround | null, home: Vec3) {
    super(home);
    this.#world = world;
    this.#obstacles = { ownGround: ground };
    this.#home = home;
    const lower = (least: number, metres: number, i: number): number =>
      i % 3 === 1 ? Math.min(least, metres) : least;
    this.#bottomOfGround = ground?.positions.reduce(lower, Infinity) ?? Infinity;
  }

  /** Where it would stand if it were let go there. */
  placeAt(feet: Vec3): Vec3 | null {
    return this.standingPlace(this.#world, feet, this.#obstacles);
  }

  /** Takes one step. Where the ground has yet to arrive, it stays as it is. */
  walk(input: WalkInput, seconds: number): void {
    try {
      const isIdle = input.velocity[0] === 0 && input.velocity[2] === 0 && !input.jump;
      const isAtHome = distance(this.feet, this.#home) === 0;
      if (isIdle && !this.onGround && isAtHome && !this.placeAt(this.#home)) return;
      this.step(this.#world, input, seconds, this.#obstacles);
      if (this.state.fallSpeed > plungeSpeed && this.feet[1] < this.#bottom() - depthUnderWorld)
        this.moveTo(this.placeAt(this.#home) ?? this.#home);
    } catch (error) {
      if (!(error instanceof KarstError && error.code === "not_loaded")) throw error;
    }
  }

  #bottom(): number {
    const bottoms = this.#world.volumes().map((volume) => volume.bounds.min[1]);
    return bottoms.reduce((a, b) => Math.min(a, b), this.#bottomOfGround);
  }
}
