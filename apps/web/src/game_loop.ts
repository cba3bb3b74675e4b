import type { Controls } from "./controls.js";
import { Hud } from "./hud.js";
import type { Session } from "./session.js";
import type { View } from "./view.js";

/** A hidden page gets no frames, and must still follow its server. */
const millisecondsWhileHidden = 250;
const leastSecondsBetweenUses = 0.15;
/** Of the time that the rate cap asks for, to spare for a clock that is being set right. */
const capMargin = 1.1;

/** Plays until something fails, and rejects with that. */
export function runGame(session: Session, controls: Controls, view: View): Promise<never> {
  const hud = new Hud(session);
  let last = performance.now();
  let nextUseAt = 0;

  function step(isDrawn: boolean): void {
    const now = performance.now();
    const seconds = (now - last) / 1000;
    last = now;
    session.step(controls.takeWalk(), seconds);
    if (now >= nextUseAt && controls.takeTool() && session.isReady) {
      session.use({ ...hud.request, aim: controls.aim });
      const { interval, maxRate } = session.rules;
      nextUseAt = now + 1000 * capMargin * Math.max(leastSecondsBetweenUses, interval, 1 / maxRate);
    }
    hud.update(now);
    if (!session.play) return;
    view.follow(session.play, controls);
    if (isDrawn && session.isReady) view.draw(session.figures(), seconds);
  }

  return new Promise((_, reject) => {
    let frame = 0;
    const guarded = (isDrawn: boolean): void => {
      try {
        if (isDrawn) frame = requestAnimationFrame(() => guarded(true));
        step(isDrawn);
      } catch (error) {
        cancelAnimationFrame(frame);
        clearInterval(timer);
        reject(error instanceof Error ? error : new Error(String(error)));
      }
    };
    const timer = setInterval(() => {
      if (performance.now() >= last + millisecondsWhileHidden) guarded(false);
    }, millisecondsWhileHidden);
    guarded(true);
  });
}
