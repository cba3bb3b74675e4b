import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Amount, Layout } from "karst";

/** A variable that tools/web.sh sets. */
export function setting(name: "KARST" | "KARST_ROOT" | "KARST_PICTURES"): string {
  return process.env[name] ?? assert.fail(`${name} is not set; run ./dev web test`);
}

export function projectFile(path: string): string {
  return join(setting("KARST_ROOT"), path);
}

export function present<T>(value: T | null | undefined): T {
  return value ?? assert.fail("a value is missing");
}

export function voxelsIn(amounts: Amount[], name?: string): number {
  const named = amounts.filter((amount) => name === undefined || amount.name === name);
  return named.reduce((sum, amount) => sum + amount.voxels, 0);
}

/** Level ground with its top at Y = 0. */
export const field: Layout = { volumes: [{ name: "field", size: [48, 24, 48] }] };

/** The pack that the native program bakes of a scene. */
export function bake(scene: string): Uint8Array<ArrayBuffer> {
  const folder = mkdtempSync(join(tmpdir(), "karst-web-"));
  try {
    const pack = join(folder, "level.pack");
    execFileSync(setting("KARST"), ["bake", projectFile(scene), pack], { stdio: "pipe" });
    return new Uint8Array(readFileSync(pack));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The hashes that the native console gives in a script. */
export function nativeHashes(scene: string, commands: string[]): string[] {
  const output = execFileSync(setting("KARST"), ["run", projectFile(scene), "--json"], {
    input: commands.join("\n"),
    encoding: "utf8",
  });
  const replies = output.trim().split("\n");
  return replies.flatMap((line) => (JSON.parse(line) as { hash?: string }).hash ?? []);
}
