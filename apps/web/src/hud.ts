import type { DiggerDef, World } from "karst";
import { element, sentence } from "./elements.js";
import type { Session } from "./session.js";

const tools = ["dig", "build", "paint"] as const;
type HeldTool = (typeof tools)[number];

const noticeMilliseconds = 4000;
const refreshMilliseconds = 250;

function materialsFor(tool: HeldTool, rules: Required<DiggerDef>, world: World): string[] {
  if (tool === "dig") return [];
  const allowed = tool === "build" ? rules.buildMaterials : rules.paintMaterials;
  if (allowed.length > 0) return allowed;
  return [
    ...new Set(world.volumes().flatMap(({ materials }) => materials.map(({ name }) => name))),
  ];
}

/** What lies over the world: the choice of tool, the status and the latest notice. */
export class Hud {
  #tool: HeldTool = "dig";
  readonly #session: Session;
  readonly #material = element("material", HTMLSelectElement);
  readonly #notice = element("notice", HTMLElement);
  #refreshAt = 0;
  #hideNoticeAt = 0;

  constructor(session: Session) {
    this.#session = session;
    const actions = new Map<string, () => void>();
    const bind = (id: string, code: string, action: () => void): void => {
      const button = element(id, HTMLButtonElement);
      actions.set(code, () => button.hidden || action());
      button.onclick = () => {
        button.blur(); // Or the key that jumps would press it again.
        action();
      };
    };
    tools.forEach((tool, i) => bind(tool, `Digit${i + 1}`, () => this.#choose(tool)));
    bind("undo", "KeyZ", () => session.use({ tool: "undo" }));
    actions.set("KeyM", () => {
      this.#material.selectedIndex = (this.#material.selectedIndex + 1) % this.#material.length;
    });
    this.#material.onchange = () => this.#material.blur();
    addEventListener("keydown", ({ code }) => session.isReady && actions.get(code)?.());
  }

  /** The tool in hand. */
  get request(): { tool: HeldTool; material: string } {
    return { tool: this.#tool, material: this.#material.value };
  }

  /** An empty one hides it. */
  showHint(text: string): void {
    const hint = element("hint", HTMLElement);
    hint.textContent = text;
    hint.hidden = text === "";
  }

  update(now: number): void {
    const { play, isReady } = this.#session;
    element("hud", HTMLElement).hidden = !isReady;
    const notice = this.#session.takeNotices().at(-1);
    if (notice) {
      this.#notice.textContent = sentence(notice);
      this.#hideNoticeAt = now + noticeMilliseconds;
    }
    this.#notice.hidden = now > this.#hideNoticeAt;
    if (!play || !isReady || now < this.#refreshAt) return;
    this.#refreshAt = now + refreshMilliseconds;

    const { rules, status, supply } = this.#session;
    const isAllowed = {
      dig: true,
      build: rules.mayBuild,
      paint: rules.mayPaint,
      undo: rules.mayUndo,
    };
    for (const [id, isShown] of Object.entries(isAllowed))
      element(id, HTMLElement).hidden = !isShown;
    if (!isAllowed[this.#tool]) this.#tool = "dig";
    for (const tool of tools) element(tool, HTMLElement).ariaPressed = String(tool === this.#tool);
    element("use", HTMLElement).textContent = element(this.#tool, HTMLElement).innerText;
    const stock = rules.supply ? ` · supply ${Math.floor(supply)}` : "";
    element("status", HTMLElement).textContent = status + stock;
  }

  #choose(tool: HeldTool): void {
    const { play, rules } = this.#session;
    if (!play) return;
    this.#tool = tool;
    this.#refreshAt = 0;
    const chosen = this.#material.value;
    const names = materialsFor(tool, rules, play.world);
    const options = names.map((name) => new Option(name, name, false, name === chosen));
    this.#material.replaceChildren(...options);
    this.#material.hidden = names.length === 0;
  }
}
