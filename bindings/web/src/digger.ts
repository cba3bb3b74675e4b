import { call, Resource } from "./bridge.js";
import type { DiggerDef } from "./definitions.js";
import type { Brush, EditResult } from "./edits.js";
import type { Outcome } from "./errors.js";
import type { Capsule, Vec3, Vec3Like } from "./geometry.js";

export type Tool = "dig" | "build" | "paint" | "sculpt" | "undo" | "redo" | "enter" | "leave";

/** One use of a player's tool. */
export interface ToolRequest {
  /** `dig` by default. */
  tool?: Tool;
  /** The direction from the eye. */
  aim?: Vec3Like;
  material?: string;
  brush?: Brush;
  /** For `enter`: the type of interior, and whose it is. */
  interior?: string;
  owner?: string;
  /** Where to work, in place of where the aim meets the ground. It needs `mayPickPoint`. */
  point?: Vec3Like;
}

/** What a tool is aimed at. */
export interface Target {
  volume: number;
  material: number;
  point: Vec3;
  normal: Vec3;
  /** What using the tool would do. */
  outcome: Outcome<EditResult>;
}

/** A player's tool, which edits under that player's rules. `World.addDigger` makes one. */
export class Digger extends Resource {
  /** @internal */
  static adopt(handle: number): Digger {
    return new Digger(handle);
  }

  /** The id that events give this player's edits. */
  get author(): number {
    return call("digger_author", { digger: this.handle });
  }

  get rules(): Required<DiggerDef> {
    return call("digger_rules", { digger: this.handle });
  }

  /** Changes the given rules, and saves them for the digger's owner. */
  setRules(rules: DiggerDef): void {
    call("digger_set_rules", { digger: this.handle, rules });
  }

  get supply(): number {
    return call("digger_supply", { digger: this.handle });
  }

  set supply(supply: number) {
    call("digger_set_supply", { digger: this.handle, supply });
  }

  /** Where the player was last placed; at first, where its owner was when the world was saved. */
  get body(): Capsule | null {
    return call("digger_body", { digger: this.handle });
  }

  /** Sets the player's position; call it each frame. */
  place(body: Capsule<Vec3Like>, eye: Vec3Like): void {
    call("digger_place", { digger: this.handle, body, eye });
  }

  /** Uses a tool. A refusal, such as `too_soon` or `out_of_reach`, is returned and not thrown. */
  use(request: ToolRequest): Outcome<EditResult> {
    return call("digger_use", { digger: this.handle, request });
  }

  /** Tells what `use` would hit and do, and changes nothing. */
  target(request: ToolRequest): Outcome<Target> {
    return call("digger_target", { digger: this.handle, request });
  }
}
