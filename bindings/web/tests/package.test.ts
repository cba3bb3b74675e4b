import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { load, World } from "karst";
import { bake, field, nativeHashes, projectFile } from "./support.js";

const dist = new URL(".", import.meta.resolve("karst"));

test("a module that is missing or damaged is an error, and loading can be tried again", async () => {
  assert.throws(() => World.create(field), { code: "not_loaded" });
  await assert.rejects(load({ wasm: new URL("none.wasm", dist) }), { code: "io" });
  await assert.rejects(load({ wasm: new Uint8Array(9) }), { code: "incompatible" });
  const { version } = JSON.parse(readFileSync(new URL("../package.json", dist), "utf8")) as {
    version: string;
  };
  assert.equal((await load()).version, version);
});

test("a pack that is dug has the hashes of the native console", async () => {
  const karst = await load();
  const scene = "scenes/valley.toml";
  using world = karst.World.fromPack(bake(scene));
  const hashes = [world.hash()];
  world.dig([0, 0, 0], 3);
  hashes.push(world.hash(), world.hash([0, 0, 0], 5));
  assert.notEqual(hashes[0], hashes[1]);
  assert.deepEqual(hashes, nativeHashes(scene, ["hash", "dig 0 0 0 3", "hash", "hash 0 0 0 5"]));
  assert.match(new TextDecoder().decode(world.packData.get("scene")), /\[player\]/);
});

test("the download is under 1.5 MB gzipped", (context) => {
  const files = readdirSync(dist, { recursive: true, encoding: "utf8" });
  const served = files.filter((file) => /\.(js|wasm)$/.test(file));
  const sizes = served.map((file) => gzipSync(readFileSync(new URL(file, dist))).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${bytes} bytes`);
  assert.ok(served.includes("karst.wasm") && bytes < 1_500_000);
});

test("the types have every field of the field reference", () => {
  const types = readFileSync(new URL("definitions.d.ts", dist), "utf8");
  const reference = readFileSync(projectFile("docs/field-reference.md"), "utf8");
  const names = Array.from(reference.matchAll(/^\| `(\w+)` \|/gm), ([, name = ""]) =>
    name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
  );
  assert.ok(names.length > 100);
  assert.deepEqual(
    names.filter((name) => !new RegExp(`\\b${name}\\??:`).test(types)),
    [],
  );
});
