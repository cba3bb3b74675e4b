import { call } from "./bridge.js";
import type { TerrainDef } from "./definitions.js";
import type { ErrorCode } from "./errors.js";

export interface FormulaMistake {
  code: ErrorCode;
  /** It does not name the place. */
  message: string;
  /** An index into `biomes`, or null for the terrain's own formula. */
  biome: number | null;
  /** Both count from 1. */
  line: number;
  column: number;
}

/**
 * The first mistake in the formulas of a terrain and its biomes, for an editor to point at.
 * `materials` are the names in its palette, by default those of the default one.
 */
export function checkFormulas(
  terrain: TerrainDef,
  materials?: readonly string[],
): FormulaMistake | null {
  return call("check_formulas", { terrain, materials });
}
