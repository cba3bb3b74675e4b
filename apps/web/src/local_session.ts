import { MeshGround, openSave, World } from "karst";
import type { Digger, DiggerDef, Save, ToolRequest, Vec3 } from "karst";
import { sentence } from "./elements.js";
import { generators } from "./generators.js";
import { readScene } from "./scene_text.js";
import type { Figure, Play, Session } from "./session.js";
import { longestStep, Walker, type WalkInput } from "./walker.js";

function defaultSpawn(world: World): Vec3 {
  const first = world.volumes()[0];
  if (!first) return [0, 0, 0];
  const [x, , z] = first.transform.position;
  return [x, first.bounds.max[1], z];
}

/** A player alone in a pack's world, which the browser's storage keeps. */
export class LocalSession implements Session {
  readonly play: Play;
  readonly isReady = true;
  readonly status: string;
  readonly #digger: Digger;
  readonly #notices: string[] = [];

  /** Packs of one `name` share a save. */
  static async open(name: string, pack: ArrayBuffer): Promise<LocalSession> {
    let trouble: string | undefined;
    const save = await openSave(`pack ${name}`).catch((error: unknown) => {
      trouble = `${sentence(error)} Nothing will be saved`;
      return undefined;
    });
    try {
      const session = new LocalSession(pack, save);
      if (trouble) session.#notices.push(trouble);
      return session;
    } catch (error) {
      save?.close?.();
      throw error;
    }
  }

  private constructor(pack: ArrayBuffer, save: Save | undefined) {
    const world = World.fromPack(pack, { save, generators, onLayoutChange: "set_aside" });
    const scene = readScene(world.packData.get("scene"));
    const groundBytes = world.packData.get("ground");
    const ground = groundBytes ? MeshGround.fromBytes(groundBytes) : null;
    for (const { name, position, ...box } of scene.protectedBoxes)
      world.protect(name, { centre: position, ...box });
    for (const { position, seed, idle, ...def } of scene.clouds) {
      if (!idle) world.smoke.add(position, def, seed);
    }
    this.#digger = world.addDigger(scene.rules, "player");

    const spawn = scene.spawn ?? defaultSpawn(world);
    const walker = new Walker(world, ground, spawn);
    const { body } = this.#digger;
    const last = body && walker.placeAt([body.from[0], body.from[1] - body.radius, body.from[2]]);
    walker.moveTo(last ?? walker.placeAt(spawn) ?? spawn);
    this.play = { world, walker, ground, opening: scene.opening };
    this.status = save ? "Playing alone · saved in this browser" : "Playing alone · not saved";
  }

  get rules(): Required<DiggerDef> {
    return this.#digger.rules;
  }

  get supply(): number {
    return this.#digger.supply;
  }

  figures(): Figure[] {
    return [];
  }

  step(input: WalkInput, seconds: number): void {
    const { world, walker } = this.play;
    const step = Math.min(seconds, longestStep);
    walker.walk(input, step);
    this.#digger.place(walker.body, walker.eye);
    world.update(step);
    for (const { kind, message } of world.events().saves) {
      if (kind !== "saved") this.#notices.push(message);
    }
  }

  use(request: ToolRequest): void {
    const used = this.#digger.use(request);
    if (!used.ok && used.code !== "too_soon") this.#notices.push(used.message);
  }

  takeNotices(): string[] {
    return this.#notices.splice(0);
  }
}
