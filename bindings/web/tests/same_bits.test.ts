// The scenario of tests/cross/same_bits.cpp, through the package. It must give that file's hashes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load, Mover, rotate, rotationAbout, World } from "karst";
import type { Edit, Layout, Vec3, VolumeDef } from "karst";
import { present, projectFile } from "./support.js";

await load();

const source = readFileSync(projectFile("tests/cross/same_bits.cpp"), "utf8");
const pinned = new Map(
  Array.from(source.matchAll(/\{"([\w ]+)", 0x([0-9a-f]{16})\}/g), (row) => [row[1], row[2]]),
);

const word = (value: bigint): bigint => BigInt.asUintN(64, value);
const plus = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const top = (world: World, x: number): Vec3 => [x, present(world.groundHeight(x, 0)), 0];

class Digest {
  #value = 0n;
  readonly #bits = new DataView(new ArrayBuffer(8));

  add(number: bigint | number): void {
    const mixed = (this.#value ^ word(BigInt(number))) * 0x9e3779b97f4a7c15n;
    this.#value = word(mixed + (this.#value >> 29n));
  }

  addReals(reals: Iterable<number>): void {
    for (const real of reals) {
      this.#bits.setFloat64(0, real === 0 ? 0 : real);
      this.add(this.#bits.getBigUint64(0));
    }
  }

  get text(): string {
    return this.#value.toString(16).padStart(16, "0");
  }
}

/** The first 156 numbers of std::mt19937_64 with the seed 1, from 0 to 1. */
function makeDraw(): () => number {
  const state = [1n];
  for (let i = 1, last = 1n; i < 312; i++)
    state.push((last = word(6364136223846793005n * (last ^ (last >> 62n)) + BigInt(i))));
  let i = 0;
  return () => {
    const joined = (present(state[i]) & ~0x7fffffffn) | (present(state[i + 1]) & 0x7fffffffn);
    let next = present(state[156 + i++]) ^ (joined >> 1n) ^ ((joined & 1n) * 0xb5026f5aa96619e9n);
    next ^= (next >> 29n) & 0x5555555555555555n;
    next ^= (next << 17n) & 0x71d67fffeda60000n;
    next ^= (next << 37n) & 0xfff7eee000000000n;
    return Number((next ^ (next >> 43n)) >> 11n) * 2 ** -53;
  };
}

function everyKindOfGround(): Layout {
  const presets = ["flat", "hills", "mountains", "canyon", "island"] as const;
  const caves = { scale: 20, radius: 2, minDepth: 2 };
  const terrains = presets.map((preset, number): VolumeDef => ({
    name: `terrain ${number}`,
    terrain: { preset, seed: 7, detail: { height: 0.3 }, caves },
    position: [100 * number, 0, 0],
    size: [48, 32, 48],
    foliage: [{ name: "bush", density: 0.3, stance: "along_normal", maxScale: 2 }],
    veins: [{ material: "gold" }],
  }));
  const heightmap = { columns: 3, rows: 3, samples: [0, 1, 2.5, 3, 1, 0, -2, 0.3, 4] };
  const others: VolumeDef[] = [
    { name: "map", terrain: { heightmap, heightScale: 1.3 }, size: [40, 16, 40] },
    { name: "model", mesh: { triangles: "ellipsoid", fit: 20 }, rotation: [10, 20, 30] },
    { name: "pillar", block: { shape: "cylinder" }, size: [2, 12, 2], object: { cells: 96 } },
  ];
  const placed = others.map((def, i): VolumeDef => ({ ...def, position: [500 + 100 * i, 0, 0] }));
  return { volumes: [...terrains, ...placed] };
}

function hashSurfaces(world: World): string {
  const digest = new Digest();
  for (const volume of world.volumes()) {
    const { positions, indices } = volume.surface();
    digest.addReals(positions);
    for (const index of indices) digest.add(index);
  }
  return digest.text;
}

function hashPlants(world: World): string {
  const digest = new Digest();
  for (const plant of world.plants({ min: [-30, -30, -30], max: [430, 30, 30] }))
    digest.addReals([...plant.position, plant.rotation[0], plant.rotation[3], plant.scale]);
  return digest.text;
}

function hashFragments(world: World): string {
  const digest = new Digest();
  for (const { mass, centre } of world.fragments()) digest.addReals([mass, ...centre]);
  return digest.text;
}

function editsAt(at: Vec3, size: number): Edit[] {
  const rotation = rotationAbout([1, 2, 3], 100 * size);
  const end = plus(at, rotate(rotation, [3, 0, 0]));
  const line = { from: at, to: end, radius: 0.5 };
  const x = rotate(rotation, [size, 0, 0]);
  const brushes = ["raise", "lower", "smooth", "flatten", "noise", "ramp", "amount"] as const;
  return [
    {
      kind: "dig",
      shapes: [{ shape: "sphere", centre: at, radius: size }],
      smoothing: { radius: 2 * size, floor: 1, walls: 0.3 },
    },
    {
      kind: "build",
      shapes: [
        { shape: "box", centre: end, size: [size, 2, 3], rotation },
        { shape: "capsule", ...line },
      ],
      material: "gold",
    },
    {
      kind: "dig",
      shapes: [
        { shape: "ellipsoid", centre: at, radii: [size, 1, 2], rotation },
        { shape: "cylinder", ...line },
      ],
    },
    {
      kind: "paint",
      shapes: [{ shape: "sphere", centre: end, radius: 2 * size }],
      material: "dirt",
      weight: 100,
    },
    {
      kind: "build",
      shapes: [{ shape: "stamp", mesh: "box", position: at, x, y: [0, 2, 0.5] }],
      material: "stone",
    },
    { kind: "blast", centre: end, radius: size },
    ...brushes.map((brush): Edit => ({ kind: "sculpt", brush, centre: at, radius: 2 * size, end })),
  ];
}

function editAllOver(world: World): void {
  const draw = makeDraw();
  for (let round = 0; round < 4; round++) {
    for (let place = 0; place < 7; place++) {
      const x = 100 * place + 14 * draw() - 7;
      const z = 14 * draw() - 7;
      for (const edit of editsAt([x, world.groundHeight(x, z) ?? 0, z], 1 + draw()))
        world.edit(edit);
      world.undo();
    }
  }
}

function hashSmoke(world: World): string {
  const at = top(world, 100);
  const id = world.smoke.add(at, { radii: [1.5, 1, 1], sustain: 2, dissipatesByNoise: true });
  const digest = new Digest();
  for (let step = 0; step < 18; step++) {
    world.update(0.5);
    digest.add(world.smoke.cloud(id).checksum);
    digest.addReals([world.smoke.sight(plus(at, [-9, 1, 2]), plus(at, [9, 2, -1])).thickness]);
    world.dig(plus(at, [0, -step / 2, 0]), 1.2);
  }
  return digest.text;
}

test("ground, edits, collapse, smoke and meshes have the pinned hashes", () => {
  using world = World.create(everyKindOfGround());
  assert.equal(hashSurfaces(world), pinned.get("ground"));
  assert.equal(hashPlants(world), pinned.get("foliage"));
  editAllOver(world);
  assert.equal(world.hash(), pinned.get("edits"));
  for (const height of [-3, 2]) world.dig([700.1, height, 0], 1.5);
  assert.equal(hashFragments(world), pinned.get("collapse"));
  assert.equal(hashSmoke(world), pinned.get("smoke"));
  assert.equal(world.hash(), pinned.get("end"));
  assert.equal(hashPlants(world), pinned.get("foliage at the end"));
  (["contoured", "smooth", "blocky"] as const).forEach((style, number) => {
    for (const volume of world.volumes()) volume.setStyle({ style });
    assert.equal(hashSurfaces(world), pinned.get(`style ${number}`));
  });
});

test("a mover that tunnels has the pinned hash", () => {
  const hills: VolumeDef = {
    name: "hills",
    terrain: { preset: "hills", seed: 7 },
    rotation: [4, 20, -3],
    size: [64, 48, 64],
    foliage: [{ name: "tree", density: 0.2, collides: true }],
  };
  using world = World.create({ volumes: [hills] });
  using digger = world.addDigger();
  const mover = new Mover(present(new Mover().standingPlace(world, [-10, 30, 0])));
  const digest = new Digest();
  for (let step = 0; step < 60; step++) {
    const aim = rotate(rotationAbout([0, 1, 0], 2 * step), [2, -1, 0]);
    mover.step(world, { velocity: plus(aim, aim), jump: step < 30 && step % 9 === 0 }, 0.1);
    digger.place(mover.body, mover.eye);
    world.update(0.1);
    if (step >= 30) digest.add(digger.use({ aim }).ok ? 1 : 0);
    digest.addReals([...mover.feet, mover.state.foothold[0]]);
  }
  digest.add(BigInt(`0x${world.hash()}`));
  assert.equal(digest.text, pinned.get("mover"));
});

test("sand that slides has the pinned hash", () => {
  using world = World.create({
    materials: [{ name: "stone" }, { name: "sand", repose: 34 }],
    volumes: [
      {
        name: "dunes",
        terrain: { preset: "hills", seed: 7, layers: [{ material: "sand", thickness: 3 }] },
        rotation: [4, 20, -3],
        size: [48, 48, 48],
        fill: "stone",
      },
      {
        name: "post",
        block: {},
        position: [3, 0, 0],
        size: [1, 40, 1],
        voxelSize: 0.2,
        fill: "stone",
      },
    ],
  });
  const at = top(world, 0);
  const column = { shape: "cylinder", from: at, to: plus(at, [0, 8, 0]), radius: 1.5 } as const;
  world.edit({ kind: "build", shapes: [column], material: "sand" });
  world.dig(plus(at, [-5, -2, 1]), 2.5);
  while (world.stats().sliding) world.update(0.1);
  assert.equal(world.hash(), pinned.get("slides"));
});

test("water that runs to the sea has the pinned hash", () => {
  const terrain = { preset: "island", seed: 7 } as const;
  using world = World.create(
    {
      volumes: [{ name: "island", terrain, rotation: [0, 20, 0], size: [48, 32, 48] }],
      water: { seaLevel: 0, springs: [{ position: [3, 15, 2], rate: 2 }] },
    },
    { waterBudget: Infinity },
  );
  const at = top(world, 0);
  world.dig(at, 4);
  world.water.pour(at, 60);
  const from = plus(at, [0, -3, 0]);
  world.edit({ kind: "dig", shapes: [{ shape: "capsule", from, to: [22, -1, 5], radius: 1 }] });
  const digest = new Digest();
  for (let step = 0; step < 60; step++) {
    world.update(0.1);
    if (step === 30) world.undo();
    digest.add(BigInt(`0x${world.water.hash()}`));
  }
  digest.add(world.water.totals().fromSea);
  assert.equal(digest.text, pinned.get("water"));
});
