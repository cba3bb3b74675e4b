import type { MoverState, Vec3 } from "karst";
import type { InputStep, PlayerSnapshot } from "./messages.js";
import { distance, longestStep, type Walker, type WalkInput } from "./walker.js";

const toleranceMetres = 0.005;
const toleranceOfFallSpeed = 0.1;

/** Moves the player at once, and puts them right where the server has them elsewhere. */
export class Prediction {
  readonly #walker: Walker;
  readonly #pending: { step: InputStep; after: MoverState }[] = [];
  readonly #unsent: InputStep[] = [];
  #expected: MoverState;
  #done = 0;

  constructor(walker: Walker, first: PlayerSnapshot) {
    this.#walker = walker;
    walker.state = this.#expected = first.state;
  }

  step({ velocity: [x, y, z], jump }: WalkInput, seconds: number): void {
    // Rounded as on the wire, so that both sides compute the same bits.
    const velocity: Vec3 = [
      Math.fround(x),
      y < 0 ? -this.#walker.def.swimSpeed : 0,
      Math.fround(z),
    ];
    const step = { seconds: Math.fround(Math.min(seconds, longestStep)), velocity, jump };
    const before = JSON.stringify(this.#walker.state);
    this.#walker.walk(step, step.seconds);
    if (JSON.stringify(this.#walker.state) === before) return;
    this.#pending.push({ step, after: this.#walker.state });
    this.#unsent.push(step);
  }

  takeUnsent(): InputStep[] {
    return this.#unsent.splice(0);
  }

  /** Goes on from the server's state with the steps that it had yet to take. */
  correct({ stepsDone, state }: PlayerSnapshot): void {
    const taken = this.#pending.splice(0, stepsDone - this.#done);
    this.#done += taken.length;
    const expected = (this.#expected = taken.at(-1)?.after ?? this.#expected);
    // A client shows a moving platform a little behind the server, so riders are compared on it.
    const place =
      state.platform !== 0 && state.platform === expected.platform ? "foothold" : "feet";
    if (
      distance(state[place], expected[place]) <= toleranceMetres &&
      Math.abs(state.fallSpeed - expected.fallSpeed) <= toleranceOfFallSpeed
    )
      return;
    this.#walker.state = this.#expected = state;
    for (const pending of this.#pending) {
      this.#walker.walk(pending.step, pending.step.seconds);
      pending.after = this.#walker.state;
    }
  }
}
