import assert from "node:assert/strict";
import { test } from "node:test";
import { addNoise, KarstError, load, MeshGround, Mover, World } from "karst";
import type { Generators, Layout, Vec3 } from "karst";
import { bake, field, present, voxelsIn } from "./support.js";

await load();

const down: Vec3 = [0, -1, 0];

function assertNear(actual: number | null | undefined, expected: number): void {
  assert.ok(Math.abs(present(actual) - expected) < 0.15, `${present(actual)} is not ${expected}`);
}

test("edits report what they change, and can be undone", () => {
  using world = World.create(field);
  const [hash, rock] = [world.hash(), voxelsIn(world.count())];
  const shapes = [{ shape: "sphere", centre: [0, 0, 0], radius: 3 }] as const;
  const preview = world.preview({ kind: "dig", shapes });
  const { dug } = world.dig({ x: 0, y: 0, z: 0 }, 3);
  assert.deepEqual(preview.dug, dug);
  assert.equal(voxelsIn(world.count()), rock - voxelsIn(dug));
  world.update(0.1);
  assert.deepEqual(world.events().edited[0]?.dug, dug);
  assert.equal(world.events().cues[0]?.kind, "dig");
  world.undo();
  assert.equal(world.hash(), hash);
  world.redo();
  assert.ok(voxelsIn(world.build([9, 0, 0], 2, "gold").built, "gold") > 0);
  assert.ok(voxelsIn(world.paint([-9, 0, 0], 2, "gold").built, "gold") > 0);
  assert.deepEqual(world.blast([0, 9, 0], 2, { targets: [[0, 11, 0]] }).damage, [50]);
  using copy = World.fromPack(world.bake([["note", Uint8Array.of(7)]]));
  assertNear(copy.groundHeight(0, 0), -3);
  assert.deepEqual(copy.packData.get("note"), Uint8Array.of(7));
  world.reset();
  assert.equal(world.hash(), hash);
});

test("queries find the ground", () => {
  using world = World.create(field);
  const hit = present(world.ray([1, 5, 1], down));
  assertNear(hit.distance, 5);
  assert.equal(world.volume(hit.volume)?.materials[hit.material - 1]?.name, "grass");
  assert.equal(world.ray([1, 5, 1], down, { maxDistance: 4 }), null);
  assert.ok(present(world.ray([1, 5, 1], down, { passThrough: ["grass"] })).distance > 5.2);
  assertNear(world.pierce([1, 5, 1], down, 3).at(-1)?.exit.distance, 8);
  assertNear(world.sweep({ centre: [0, 5, 0], radius: 1 }, [0, -9, 0])?.distance, 4);
  assertNear(world.overlap({ from: [0, 0.2, 0], to: [0, 2, 0], radius: 0.5 })?.depth, 0.3);
  assert.deepEqual([world.sample([0, -1, 0]).solid, world.sample([0, 1, 0]).solid], [true, false]);
  const map = world.topDownMap({ min: [0, -9, 0], max: [80, 9, 8] }, 2, 1);
  assert.deepEqual([...map.volumes], [1, 0]);
});

test("volumes and plants can be added, read back, moved and removed", () => {
  using world = World.create(field);
  const foliage = [{ name: "oak", density: 0, seed: 2n ** 63n + 1n }];
  const added = world.addVolume({ name: "slab", block: {}, size: [6, 2, 6], foliage });
  added.move([0, 5, 0]);
  assert.deepEqual(added.bounds, { min: [-3, 4, -3], max: [3, 6, 3] });
  assert.equal(added.def.foliage?.[0]?.seed, 2n ** 63n + 1n);
  const plant = world.addPlant("oak", [0, 6, 0], { scale: 2 });
  const region = { min: [-9, 0, -9], max: [9, 9, 9] } as const;
  assert.deepEqual(world.plants(region), [plant]);
  world.removePlant(plant.id);
  assert.deepEqual(world.plants(region), []);
  const twin = world.addVolume({ ...added.def, name: "twin", position: [20, 5, 0] });
  assert.deepEqual(twin.def.block, { shape: "box" });
  added.remove();
  assert.equal(world.volume("slab"), null);
  assert.throws(() => added.name, { code: "not_found" });
});

test("meshes come over several updates, and follow an edit", () => {
  using world = World.create(field, { meshBudget: { startUp: 1e-6, streaming: 1e-6 } });
  const triangles = new Map<string, number>();
  const takeAll = (): number => {
    for (const { removed, pieces } of world.takeBatches()) {
      for (const id of removed) triangles.delete(id);
      for (const { id, indices, weights, positions } of pieces) {
        assert.equal(weights.length / 4, positions.length / 3);
        triangles.set(id, indices.length / 3);
      }
    }
    return [...triangles.values()].reduce((sum, count) => sum + count, 0);
  };
  world.addViewer({ position: [0, 2, 0] });
  world.update(0.01);
  assert.ok(world.stats().meshing);
  while (world.stats().meshing) world.update(0.01);
  const before = takeAll();
  assert.equal(before, world.stats().triangles);
  world.dig([0, 0, 0], 4);
  world.finishMeshing();
  assert.ok(takeAll() > before);
});

test("water and smoke can be added and asked about", () => {
  using world = World.create(field);
  world.dig([0, 0, 0], 3);
  assertNear(world.water.pour([0, 0, 0], 20), 20);
  const cloud = world.smoke.add([12, 1, 0], { sustain: Infinity });
  for (let i = 0; i < 50; i++) world.update(0.1);
  assert.ok(present(world.waterAt([0, -2.5, 0])).surface > -2.5);
  assert.equal(world.smoke.cloud(cloud).phase, "sustained");
  const [from, to]: [Vec3, Vec3] = [
    [12, 1, -20],
    [12, 1, 20],
  ];
  assert.ok(world.smoke.sight(from, to).isBlocked);
  world.smoke.openHole({ from, to, radius: 1 });
  assert.ok(!world.smoke.sight(from, to).isBlocked);
  world.smoke.remove(cloud);
  assert.deepEqual(world.smoke.clouds(), []);
  world.water.setDef({ seaLevel: 2 });
  assert.equal(world.waterAt([60, 1, 0])?.isSea, true);
});

test("a digger keeps to its rules", () => {
  using world = World.create(field);
  using digger = world.addDigger({ supply: { gain: 2 } }, "ada");
  const { body, eye } = new Mover([0, 0, 0]);
  digger.place(body, eye);
  const refusalOf = (outcome: ReturnType<typeof digger.use>) => (outcome.ok ? "" : outcome.code);
  assert.equal(refusalOf(digger.use({ aim: [0, 1, 0] })), "out_of_reach");
  assert.equal(refusalOf(digger.use({ tool: "build", aim: [2, -1, 0] })), "not_allowed");
  assert.ok(digger.target({ aim: [2, -1, 0] }).ok);
  world.update(1);
  assert.ok(digger.use({ aim: [2, -1, 0] }).ok);
  assert.equal(digger.supply, 2);
  assert.equal(world.ownerOf(digger.author), "ada");
  digger.setRules({ mayBuild: true });
  assert.deepEqual([digger.rules.mayBuild, digger.rules.supply?.gain], [true, 2]);
  world.protect("west", { centre: [-6, 0, 0], size: [10, 10, 10] });
  assert.equal(refusalOf(digger.use({ aim: [-2, -1, 0] })), "not_allowed");
});

test("a mover stands on the game's own ground, as a mesh or a function", () => {
  using world = World.create({});
  const mesh = new MeshGround({ positions: [-9, 2, -9, 0, 2, 9, 9, 2, -9], indices: [0, 1, 2] });
  for (const ownGround of [mesh, mesh.cast.bind(mesh)]) {
    const mover = new Mover([0, 4, 0]);
    mover.step(world, { velocity: [1, 0, 0] }, 2, { ownGround });
    assert.ok(mover.onGround);
    assertNear(mover.feet[1], 2);
  }
  const mover = new Mover([0, 4, 0]);
  const ownGround = () => assert.fail("the game's own mistake");
  assert.throws(() => mover.step(world, {}, 1, { ownGround }), /the game's own mistake/);
  assert.deepEqual(mover.feet, [0, 4, 0]);

  using valley = World.fromPack(bake("scenes/valley.toml"));
  const yard = MeshGround.fromBytes(present(valley.packData.get("ground")));
  assertNear(yard.cast([-20, 0, 16], down, 99)?.point[1], -11);
  assert.throws(() => MeshGround.fromBytes(new Uint8Array(8).fill(9)), { code: "corrupt_data" });
});

test("a generator in JavaScript makes the ground", () => {
  const layout: Layout = { volumes: [{ name: "own", terrain: { generator: "shelf" } }] };
  const generators: Generators = {
    shelf: () => ({
      generate({ density, ...grid }) {
        const { xs, ys } = grid;
        density.forEach(
          (_, i) => (density[i] = present(ys[Math.floor(i / xs.length) % ys.length]) - 4),
        );
        addNoise(1, grid, 0.05, density);
      },
      holds: (min) => (min[1] > 6 ? "air" : "either"),
    }),
  };
  assert.throws(() => World.create(layout), /shelf/);
  using world = World.create(layout, { generators });
  assertNear(world.groundHeight(3, 3), 4);
});

test("bad input names its cause, and changes nothing", () => {
  const world = World.create(field);
  const hash = world.hash();
  const wrong = (value: unknown) => value as never;
  const create = (def: object) => World.create({ volumes: [{ name: "a", ...def }] });
  const cases: [() => unknown, RegExp][] = [
    [() => world.dig(wrong([0, 0]), 1), /centre must be \[x, y, z\]/],
    [() => world.dig([0, 0, 0], wrong("3")), /radius must be a number/],
    [() => world.dig([0, NaN, 0], 1), /nan/],
    [() => world.dig([0, 0, 0], 1, { power: 1.5 }), /power must be a whole number/],
    [() => world.dig([0, 0, 0], 1e6), /voxels|large/],
    [() => world.build([0, 0, 0], 1, "cheese"), /cheese/],
    [() => world.edit(wrong({ kind: "melt" })), /one of dig, build/],
    [() => world.update(NaN), /seconds must be finite/],
    [() => world.removePlant("1/2"), /the id of a plant/],
    [() => create({ voxel_size: 1 }), /has no field voxel_size; it has .*voxelSize/],
    [() => create({ voxelSize: -1 }), /volumes\[0\]\.voxelSize: .*-1 m/],
    [() => create({ terrain: {}, block: {} }), /block must be left out beside terrain/],
    [() => create({ mesh: { triangles: { positions: [0, 0, 0], indices: [0, 1, 7] } } }), /ind/],
    [() => World.fromPack(wrong("level.pack")), /bytes must be a Uint8Array/],
    [() => World.fromPack(world.bake().subarray(0, 40)), /damaged|pack/],
  ];
  for (const [work, message] of cases) {
    assert.throws(work, KarstError);
    assert.throws(work, message);
  }
  // Each would leave some of the module's stack in use, if it unwound through it.
  for (let i = 0; i < 5000; i++) assert.throws(() => world.dig([0, 0, 0], -1));
  assert.equal(world.hash(), hash);
  world.dispose();
  world.dispose();
  assert.throws(() => world.hash(), { code: "not_found", message: /disposed/ });
});
