// Formulas, splines, erosion, brushes and copies must give the ground of the native console.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkFormulas, load, RegionCopy, World } from "karst";
import type { Spline, VolumeDef } from "karst";
import { bake, field, nativeHashes, present, voxelsIn } from "./support.js";

await load();

const scene = "bindings/web/tests/shaped.toml";
const lane: Spline = {
  name: "lane",
  width: 4,
  material: "stone",
  points: [{ x: -20, z: -12 }, { z: -4, offset: 1 }, { x: 20, z: -10 }],
};
const land: VolumeDef = {
  name: "land",
  size: [48, 32, 48],
  terrain: {
    formula: "height = 9 * noise(x / 20, z / 20, octaves = 3)",
    biomes: [{ name: "steps", formula: "weight = smoothstep(0, 9, x)\nheight = floor(height)" }],
    spline: [lane],
  },
};

// Each cuts through the ground, so its amounts and the hash tell what was there.
const digs = [-16, 0, 16].map((x) => [x, 0, -8] as const);

test("formulas, biomes and splines give the native hashes, from a pack and as text", () => {
  const commands = digs.map((at) => `dig ${at.join(" ")} 7`);
  const native = nativeHashes(scene, ["hash", ...commands, "hash"]);
  using packed = World.fromPack(bake(scene));
  using written = World.create({ volumes: [land] });
  for (const world of [packed, written]) {
    const before = world.hash();
    for (const at of digs) assert.ok(world.dig(at, 7).changed);
    assert.deepEqual([before, world.hash()], native);
  }
});

test("a mistake in a formula has its line and column", () => {
  assert.equal(checkFormulas(present(land.terrain)), null);
  const terrain = { biomes: [{ name: "peak", formula: "weight = 1\nheight = hieght" }] };
  const { biome, line, column, message } = present(checkFormulas(terrain));
  assert.deepEqual([biome, line, column], [0, 2, 10]);
  assert.match(message, /hieght/);
  assert.throws(() => World.create({ volumes: [{ name: "land", terrain }] }), /hieght/);
  assert.equal(checkFormulas({ formula: 'material = "ice"' }, ["ice"]), null);
  assert.notEqual(checkFormulas({ formula: 'material = "ice"' }), null);
});

test("a spline can be laid in play, and the heightmap and the digs stay", () => {
  const heightmap = { columns: 2, rows: 2, samples: [3, 3, 3, 3] };
  const terrain = { heightmap, heightScale: 1 };
  using world = World.create({ volumes: [{ name: "land", size: [48, 32, 48], terrain }] });
  world.dig([0, 3, 18], 2);
  const old = present(world.volume("land"));
  const middle = present(old.trace(lane).find(({ point }) => point === 1));
  assert.deepEqual([middle.position.map(Math.round), middle.width], [[0, 4, -4], 4]);
  assert.equal(old.redefine({ terrain: { spline: [lane] } }).def.terrain?.spline?.length, 1);
  const heights = [-4, 10, 18].map((z) => Math.round(present(world.groundHeight(0, z))));
  assert.deepEqual(heights, [4, 3, 1]);
});

test("erosion reports its progress, and gives the native hash", () => {
  using world = World.fromPack(bake(scene));
  const before = world.hash();
  const { id } = present(world.volume("land"));
  const dropped = world.beginErosion(id);
  dropped.dispose();
  assert.throws(() => world.finishErosion(dropped), { code: "not_found" });
  using erosion = world.beginErosion(id, { depth: 2, spacing: 8, angle: 20, seed: 3 });
  assert.equal(erosion.progress, 0);
  while (erosion.step()) assert.equal(world.hash(), before);
  assert.equal(erosion.progress, 1);
  assert.ok(world.finishErosion(erosion).changed);
  const commands = ["erode land depth=2 spacing=8 angle=20 seed=3", "hash"];
  assert.deepEqual([world.hash()], nativeHashes(scene, commands));
  world.undo();
  assert.equal(world.hash(), before);
});

test("the brushes that shape land, and a paste, give the native hashes", () => {
  using world = World.fromPack(bake(scene));
  const stroke = { kind: "sculpt", centre: [0, 0, 10], radius: 10 } as const;
  using copy = world.copyRegion({ min: [-8, -8, -8], max: [0, 8, 4] });
  using stamp = RegionCopy.fromStamp(copy.toStamp());
  const hashes = (
    [
      { ...stroke, brush: "erode", seed: 2 },
      { ...stroke, brush: "slump", angle: 10 },
      { ...stroke, brush: "terrace", stepHeight: 3 },
      { ...stroke, brush: "noise", wavelength: 8, octaves: 3 },
      { kind: "paste", copy: stamp, centre: [9, 2, 9], mirrorX: true, part: "rock" },
    ] as const
  ).map((edit) => {
    assert.ok(world.edit(edit).changed);
    return world.hash();
  });
  const commands = [
    "sculpt 0 0 10 10 erode seed=2",
    "sculpt 0 0 10 10 slump angle=10",
    "sculpt 0 0 10 10 terrace step_height=3",
    "sculpt 0 0 10 10 noise wavelength=8 octaves=3",
    "paste 9 2 9 mirror=x part=rock",
  ].flatMap((command) => [command, "hash"]);
  assert.deepEqual(hashes, nativeHashes(scene, ["copy -8 -8 -8 0 8 4", ...commands]));
  assert.deepEqual(stamp.size, [8, 16, 12]);
  assert.ok(stamp.materials.includes("stone") && stamp.surface(8).indices.length > 0);
  assert.throws(() => RegionCopy.fromStamp(new Uint8Array(40)), { code: "corrupt_data" });
});

test("an image is the shape of a brush, and can be turned", () => {
  const image = { columns: 4, rows: 4, samples: [1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0] };
  const heights = [0, 180].map((imageTurn) => {
    using world = World.create(field);
    const stroke = { centre: [0, 0, 0], radius: 8, strength: 2, falloff: 0 } as const;
    const { built } = world.edit({ ...stroke, kind: "sculpt", brush: "raise", image, imageTurn });
    assert.ok(voxelsIn(built) > 0);
    return [-5, 5].map((x) => present(world.groundHeight(x, 0)) > 1.5);
  });
  assert.deepEqual(heights, [[true, false], [false, true]]);
});

test("water runs off a patch onto the game's own ground, and rests there", () => {
  const patch: VolumeDef = { name: "patch", size: [12, 12, 12], terrain: { patch: {} } };
  const bowl = (x: number, z: number): number => (Math.max(Math.abs(x), Math.abs(z)) > 10 ? 2 : 0);
  const isWet = [undefined, bowl].map((ownGround) => {
    using world = World.create({ volumes: [patch] }, { ownGround, waterBudget: Infinity });
    world.water.pour([0, 1, 0], 100);
    for (let step = 0; step < 100; step++) world.update(0.1);
    return world.waterAt([8, 0.05, 8]) !== null;
  });
  assert.deepEqual(isWet, [false, true]);
});
