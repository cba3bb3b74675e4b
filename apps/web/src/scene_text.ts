// What the page takes from the scene's TOML, which `karst bake` has checked and put in the pack.
import type { DiggerDef, RotationLike, SmokeDef, Vec3 } from "karst";
import { parse } from "smol-toml";
import type { Opening } from "./session.js";

export interface SceneSettings {
  spawn: Vec3 | undefined;
  opening: Opening;
  rules: DiggerDef;
  protectedBoxes: { name: string; position: Vec3; size: Vec3; rotation?: RotationLike }[];
  clouds: (SmokeDef & { position: Vec3; seed?: number; idle?: boolean })[];
}

interface SceneTables {
  player?: DiggerDef & { spawn?: Vec3; hint?: string; lookAt?: Vec3 };
  protected?: SceneSettings["protectedBoxes"];
  smoke?: SmokeDef;
  cloud?: SceneSettings["clouds"];
}

/** Keys of `[player]` that are not a digger's. */
const notRules = ["spawn", "spawnRadius", "acts", "hint", "lookAt"];

/** The package's names are the scene's in camel case, and it has Infinity for `forever`. */
function translate(value: unknown, key = ""): unknown {
  if (value === "forever" && key === "sustain") return Infinity;
  if (Array.isArray(value)) return value.map((item) => translate(item));
  if (typeof value !== "object" || value === null) return value;
  const camelCase = (name: string): string =>
    name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([name, item]) => [camelCase(name), translate(item, name)]),
  );
}

export function readScene(bytes: Uint8Array | undefined): SceneSettings {
  const text = new TextDecoder().decode(bytes);
  const tables = translate(parse(text, { integersAsBigInt: "asNeeded" })) as SceneTables;
  const given = Object.entries(tables.player ?? {}).filter(([key]) => !notRules.includes(key));
  return {
    spawn: tables.player?.spawn,
    opening: { hint: tables.player?.hint ?? "", lookAt: tables.player?.lookAt },
    rules: { mayBuild: true, mayPaint: true, ...Object.fromEntries(given) },
    protectedBoxes: tables.protected ?? [],
    clouds: (tables.cloud ?? []).map((cloud) => ({ ...tables.smoke, ...cloud })),
  };
}
