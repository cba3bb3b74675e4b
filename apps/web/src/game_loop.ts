import type { MeshBudget } from "karst";
import type { Controls } from "./controls.js";
import { Hud } from "./hud.js";
import type { Session } from "./session.js";
import type { View } from "./view.js";

/** The game goes on between frames, which a slow GPU gives seldom and a hidden page never. */
const millisecondsBetweenSteps = 30;
const leastSecondsBetweenUses = 0.15;
/** Of the time that the rate cap asks for, to spare for a clock that is being set right. */
const capMargin = 1.1;
const defaultHint = "Look at the ground and dig.";

/** A share of the time, or slow steps would make the ground slow to appear too. */
function meshBudget(stepSeconds: number): MeshBudget {
  const seconds = Math.min(Math.max(stepSeconds, 0.02), 0.1);
  return { startUp: seconds / 2, streaming: seconds / 4 };
}

/** Plays until something fails, and rejects with that. */
export function runGame(session: Session, controls: Controls, view: View): Promise<never> {
  const hud = new Hud(session);
  let last = performance.now();
  let nextUseAt = 0;
  let hasArrived = false;

  function step(isDrawn: boolean): void {
    const now = performance.now();
    const seconds = (now - last) / 1000;
    last = now;
    session.step(controls.takeWalk(), seconds);
    if (now >= nextUseAt && controls.takeTool() && session.isReady) {
      session.use({ ...hud.request, aim: controls.aim });
      hud.showHint("");
      const { interval, maxRate } = session.rules;
      nextUseAt = now + 1000 * capMargin * Math.max(leastSecondsBetweenUses, interval, 1 / maxRate);
    }
    hud.update(now);
    if (!session.play) return;
    if (!hasArrived) {
      const { hint, lookAt } = session.play.opening;
      hud.showHint(hint || defaultHint);
      if (lookAt) controls.lookAt(lookAt, session.play.walker.eye);
      hasArrived = true;
    }
    session.play.world.setMeshBudget(meshBudget(seconds));
    if (isDrawn || document.hidden) view.follow(session.play, controls);
    if (isDrawn && session.isReady) view.draw(session.figures(), now);
  }

  return new Promise((_, reject) => {
    let frame = 0;
    let idleSince = 0;
    const guarded = (isDrawn: boolean): void => {
      try {
        if (isDrawn) frame = requestAnimationFrame(() => guarded(true));
        step(isDrawn);
        idleSince = performance.now();
      } catch (error) {
        cancelAnimationFrame(frame);
        clearInterval(timer);
        reject(error instanceof Error ? error : new Error(String(error)));
      }
    };
    const timer = setInterval(() => {
      if (performance.now() >= idleSince + millisecondsBetweenSteps) guarded(false);
    }, millisecondsBetweenSteps / 2);
    guarded(true);
  });
}
