import assert from "node:assert/strict";
import { test } from "node:test";
import { load, openSave, World, type Save, type SaveChange, type SaveEntry } from "karst";
import { field } from "./support.js";

await load();

class MapSave implements Save {
  readonly entries = new Map<string, SaveEntry>();
  isFull = false;

  read(): Iterable<SaveEntry> {
    return this.entries.values();
  }

  write(changes: readonly SaveChange[]): Promise<void> {
    if (this.isFull) return Promise.reject(new Error("the disk is full"));
    for (const [key, value] of changes) {
      if (value) this.entries.set(key.join(), [key, value]);
      else this.entries.delete(key.join());
    }
    return Promise.resolve();
  }
}

test("a world saves by itself, and when it is disposed of", async () => {
  const save = new MapSave();
  const world = World.create(field, { save });
  world.dig([0, 0, 0], 3);
  world.setData("coins", Uint8Array.of(5));
  assert.ok(world.stats().unsaved);
  for (let i = 0; i < 5; i++) {
    world.update(1);
    await Promise.resolve();
  }
  assert.ok(!world.stats().unsaved);
  world.dig([9, 0, 0], 2);
  const hash = world.hash();
  world.dispose();

  using again = World.create(field, { save });
  assert.equal(again.hash(), hash);
  assert.deepEqual([again.data("coins"), again.data("other")], [Uint8Array.of(5), null]);
});

test("a write that fails is reported, and the next one makes up for it", async () => {
  const save = new MapSave();
  using world = World.create(field, { save });
  await world.save();
  save.isFull = true;
  world.dig([-15, 0, -15], 3);
  await assert.rejects(world.save(), { code: "io", message: /the disk is full/ });
  world.update(0);
  assert.equal(world.events().saves.at(-1)?.kind, "write_failed");
  assert.ok(world.stats().unsaved);
  save.isFull = false;
  world.dig([15, 0, 15], 3);
  await world.save();

  using again = World.create(field, { save });
  assert.equal(again.hash(), world.hash());
});

test("a save that cannot be read at once is refused, and so is a misspelt option", () => {
  const save = new MapSave();
  const late = { read: () => Promise.resolve(save.read()), write: () => Promise.resolve() };
  for (const wrong of [late, Promise.resolve(save)])
    assert.throws(() => World.create(field, { save: wrong as never }), { message: /promise/ });
  assert.throws(() => World.create(field, { sav: save } as never), { message: /no option sav/ });
  using world = World.create(field);
  assert.throws(() => world.dig([0, 0, 0], 2, { powr: 3 } as never), { message: /powr/ });
});

test("a world whose save another has opened writes no more", async () => {
  const save = new MapSave();
  using first = World.create(field, { save });
  using second = World.create(field, { save });
  first.dig([0, 0, 0], 3);
  await assert.rejects(first.save(), { code: "lease_lost" });
  second.dig([9, 0, 0], 3);
  await second.save();
});

test("a save of other ground is refused and left as it is, unless it may be set aside", () => {
  const save = new MapSave();
  const first = World.create(field, { save });
  first.dig([0, 0, 0], 3);
  first.dispose();
  const before = new Map(save.entries);
  const other = { volumes: [{ name: "field", terrain: { preset: "hills" as const } }] };
  assert.throws(() => World.create(other, { save }), { code: "incompatible" });
  assert.deepEqual(save.entries, before);
  using world = World.create(other, { save, onLayoutChange: "set_aside" });
  using fresh = World.create(other);
  assert.equal(world.hash(), fresh.hash());
});

test("Node is told that it has no browser's storage", async () => {
  await assert.rejects(openSave("level"), { code: "not_found", message: /IndexedDB/ });
});
