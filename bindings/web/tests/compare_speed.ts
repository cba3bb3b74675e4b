// compare_speed.js NATIVE WASM runs both builds of bench/web by turns, and prints the ratios.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

interface Timing {
  name: string;
  vectors: string;
  milliseconds: number;
  triangles: number;
}

const [native = "", wasm = ""] = process.argv.slice(2);

function run(program: string, ...words: string[]): Timing[] {
  const lines = execFileSync(program, words, { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Timing);
}

function fastest(runs: Timing[][], name: string): Timing {
  const same = runs.flat().filter((timing) => timing.name === name);
  return same.reduce((a, b) => (b.milliseconds < a.milliseconds ? b : a));
}

const nativeRuns: Timing[][] = [];
const wasmRuns: Timing[][] = [];
for (let round = 0; round < 3; round++) {
  nativeRuns.push(run(native));
  wasmRuns.push(run(process.execPath, wasm));
}
const table: Record<string, Record<string, number>> = {};
for (const { name } of nativeRuns[0] ?? []) {
  const [own, web] = [fastest(nativeRuns, name), fastest(wasmRuns, name)];
  assert.equal(web.triangles, own.triangles);
  table[`mesh/${name}`] = {
    triangles: own.triangles,
    [`${own.vectors} ms`]: Number(own.milliseconds.toFixed(2)),
    [`${web.vectors} ms`]: Number(web.milliseconds.toFixed(2)),
    ratio: Number((web.milliseconds / own.milliseconds).toFixed(2)),
  };
}
console.table(table);
