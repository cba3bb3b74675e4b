import type { DiggerDef, MeshGround, ToolRequest, Vec3, World } from "karst";
import type { Walker, WalkInput } from "./walker.js";

/** Someone or something else in the world. */
export interface Figure {
  kind: "player" | "creature" | "projectile";
  id: number;
  position: Vec3;
}

/** What the scene says of a player's start. */
export interface Opening {
  /** One thing to try, or empty. */
  hint: string;
  lookAt: Vec3 | undefined;
}

/** What there is once the player is in a world. */
export interface Play {
  world: World;
  walker: Walker;
  /** The scene's ordinary ground. */
  ground: MeshGround | null;
  opening: Opening;
}

/** A running world and the player in it, wherever the authority is. */
export interface Session {
  /** Null until the player has first arrived. */
  readonly play: Play | null;
  /** False while the player cannot act, as when the server is away. */
  readonly isReady: boolean;
  readonly rules: Required<DiggerDef>;
  readonly supply: number;
  /** A few words on where the player is. */
  readonly status: string;
  figures(): Figure[];
  /** Moves the player, serves the network and updates the world. */
  step(input: WalkInput, seconds: number): void;
  use(request: ToolRequest): void;
  /** Refusals and failures since the last call, for the player to read. */
  takeNotices(): string[];
}
