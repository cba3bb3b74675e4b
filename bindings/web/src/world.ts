import { call, callback } from "./bridge.js";
import type { DiggerDef, Layout, VolumeDef } from "./definitions.js";
import { Digger } from "./digger.js";
import type { BlastSettings, DigSettings, Edit, EditOptions, EditResult } from "./edits.js";
import { Erosion, type ErosionOptions } from "./erosion.js";
import { checkOptions, KarstError } from "./errors.js";
import type { Events, Fragment, SaveEvent } from "./events.js";
import { nativeGenerators, type Generators } from "./generators.js";
import type { RotationLike, Vec3Like } from "./geometry.js";
import { MeshGround } from "./mesh_ground.js";
import type { FoliageBatch, MeshBatch, ViewerDef } from "./meshes.js";
import { WorldQueries, type Plant } from "./queries.js";
import { SaveWriter, type Save } from "./save.js";
import { Smoke } from "./smoke.js";
import { Volume } from "./volume.js";
import { Water } from "./water.js";

/** Seconds that one `update` may spend on meshing. `Infinity` makes it finish all the work. */
export interface MeshBudget {
  /** Until the first viewer's horizon is meshed; 0.012 by default. */
  startUp?: number;
  /** For ground that comes into view; 0.004 by default. */
  streaming?: number;
  /** In addition, for edited ground; 0.006 by default. */
  edits?: number;
}

/** How this program runs a world, its own or a client's. */
export interface RunOptions {
  meshBudget?: MeshBudget;
  /** Seconds that one `update` may spend on each; 0.004 by default. */
  smokeBudget?: number;
  waterBudget?: number;
  slideBudget?: number;
  structureBudget?: number;
  /** How a piece says which material is where. The default, which karst/three needs, is weights. */
  meshMaterials?: "weights" | "sections";
  /** Whether meshes to draw are made. A server turns it off. */
  visuals?: boolean;
  /** Whether collision meshes are made, for a physics engine. A Mover needs none. */
  collision?: boolean;
  /** Bytes of edited chunks past which far ones are packed. */
  chunkBudget?: number;
  maxEditVoxels?: number;
  historySteps?: number;
  /** Those that terrains may name. A client needs the same ones as its server. */
  generators?: Generators;
  /**
   * The Y of the game's own ground, on which water runs, or null where it has none. It must always
   * give the same answer, and a client needs its server's. By default it is a pack's `[ground]`.
   */
  ownGround?: (x: number, z: number) => number | null;
}

export interface WorldOptions extends RunOptions {
  /** Where the world is kept, such as `await openSave("my level")`. */
  save?: Save;
  /** Seconds from a change to its save; 1 by default. */
  saveInterval?: number;
  /** What to do with a save of other ground. By default the world fails with `incompatible`. */
  onLayoutChange?: "refuse" | "set_aside" | "migrate";
}

export interface WorldStats {
  pieces: number;
  triangles: number;
  /** Whether viewers still wait for pieces. */
  meshing: boolean;
  /** Whether a change has yet to reach the save. */
  unsaved: boolean;
  overBudget: boolean;
  sliding: boolean;
}

interface Opened {
  handle: number;
  data?: [string, Uint8Array][];
}

/** @internal */
export const runOptions = {
  meshBudget: true,
  smokeBudget: true,
  waterBudget: true,
  slideBudget: true,
  structureBudget: true,
  meshMaterials: true,
  visuals: true,
  collision: true,
  chunkBudget: true,
  maxEditVoxels: true,
  historySteps: true,
  generators: true,
  ownGround: true,
} as const;
const editOptions = { volume: true, author: true } as const;

/** @internal */
export function nativeOptions(options: RunOptions = {}): object {
  const ownGround = options.ownGround && callback(options.ownGround);
  return { ...options, generators: nativeGenerators(options.generators), ownGround };
}

/** A game may keep other bytes under the name of a scene's ground. */
function heightOf(bytes: Uint8Array): RunOptions["ownGround"] {
  try {
    const ground = MeshGround.fromBytes(bytes);
    return (x, z) => ground.height(x, z);
  } catch {
    return undefined;
  }
}

/** Volumes that can be edited, queried, meshed and saved. */
export class World extends WorldQueries {
  readonly smoke: Smoke;
  readonly water: Water;
  /** The files in its pack. `karst bake` stores `scene`, and `ground` for `MeshGround`. */
  readonly packData: ReadonlyMap<string, Uint8Array>;
  readonly #writer: SaveWriter | undefined;
  #saveEvents: SaveEvent[] = [];

  private constructor({ handle, data }: Opened, writer?: SaveWriter) {
    super(handle);
    this.smoke = new Smoke(handle);
    this.water = new Water(handle);
    this.packData = new Map(data);
    this.#writer = writer;
    writer?.open(() => call("save", { world: handle }));
  }

  /** Makes a world from definitions. */
  static create(layout: Layout, options?: WorldOptions): World {
    return World.#open("create_world", { layout }, options);
  }

  /** Makes a world from the file that `karst bake` writes. */
  static fromPack(bytes: Uint8Array | ArrayBuffer, options?: WorldOptions): World {
    return World.#open("open_pack", { bytes, heightOf }, options);
  }

  /** @internal */
  static adopt(handle: number): World {
    return new World({ handle });
  }

  static #open(name: string, source: object, options: WorldOptions = {}): World {
    checkOptions(options, { ...runOptions, save: true, saveInterval: true, onLayoutChange: true });
    const writer = options.save && new SaveWriter(options.save);
    const input = { ...source, options: nativeOptions(options), storage: writer?.forNative() };
    return new World(call(name, input), writer);
  }

  /** Saves, and frees the world. To learn whether the save works, await `save` first. */
  override dispose(): void {
    super.dispose();
    this.#writer?.close();
  }

  /** Advances the world's clock by `seconds`, and meshes within the budget. */
  update(seconds: number): void {
    call("update", { world: this.handle, seconds });
    this.#saveEvents = this.#writer?.takeEvents() ?? [];
  }

  /** What happened between the last update and the one before it. */
  events(): Events {
    const events = call<Events>("events", { world: this.handle });
    events.saves.push(...this.#saveEvents);
    return events;
  }

  stats(): WorldStats {
    const stats = call<WorldStats>("stats", { world: this.handle });
    return { ...stats, unsaved: stats.unsaved || (this.#writer?.isBehind ?? false) };
  }

  /** Queries see an edit at once; meshes and events follow at the next update. */
  edit(edit: Edit, options?: EditOptions): EditResult {
    checkOptions(options, editOptions);
    return call("edit", { world: this.handle, edit, options });
  }

  /** Tells what `edit` would dig and build. */
  preview(edit: Edit, options?: EditOptions): EditResult {
    checkOptions(options, editOptions);
    return call("preview", { world: this.handle, edit, options });
  }

  /** Digs a sphere. `edit` takes other shapes. */
  dig(centre: Vec3Like, radius: number, options?: DigSettings & EditOptions): EditResult {
    checkOptions(options, { ...editOptions, power: true, smoothing: true });
    const shapes = [{ shape: "sphere", centre, radius } as const];
    const { volume, author } = options ?? {};
    return this.edit({ ...options, kind: "dig", shapes }, { volume, author });
  }

  /** Fills the air in a sphere. */
  build(centre: Vec3Like, radius: number, material: string, options?: EditOptions): EditResult {
    const shapes = [{ shape: "sphere", centre, radius } as const];
    return this.edit({ kind: "build", shapes, material }, options);
  }

  /** Changes the material of the rock in a sphere. */
  paint(centre: Vec3Like, radius: number, material: string, options?: EditOptions): EditResult {
    const shapes = [{ shape: "sphere", centre, radius } as const];
    return this.edit({ kind: "paint", shapes, material }, options);
  }

  /** Makes a crater, opens a hole in smoke, and computes the damage to targets. */
  blast(centre: Vec3Like, radius: number, options?: BlastSettings & EditOptions): EditResult {
    const damage = { damage: true, damageRadius: true, targets: true } as const;
    checkOptions(options, { ...editOptions, ...damage, power: true, speed: true, rubble: true });
    const { volume, author } = options ?? {};
    return this.edit({ ...options, kind: "blast", centre, radius }, { volume, author });
  }

  /** Starts to work out the erosion of a terrain. It does none of the work, and changes nothing. */
  beginErosion(volume: number, options?: ErosionOptions): Erosion {
    const water = { depth: true, spacing: true, sediment: true, seed: true } as const;
    checkOptions(options, { ...water, angle: true, material: true, region: true });
    return Erosion.adopt(call("begin_erosion", { world: this.handle, volume, options }));
  }

  /** Does any work that is left, and makes the erosion as one edit: the game's, or a digger's. */
  finishErosion(erosion: Erosion, author?: number): EditResult {
    return call("finish_erosion", { world: this.handle, erosion: erosion.handle, author });
  }

  /** Takes back the latest edit of anyone, or of one author. */
  undo(author?: number): EditResult {
    return call("undo", { world: this.handle, author });
  }

  redo(author?: number): EditResult {
    return call("redo", { world: this.handle, author });
  }

  /** Takes every edit out of one volume, or out of all. */
  reset(volume?: number): EditResult {
    return call("reset", { world: this.handle, volume });
  }

  /** All volumes except fragments. */
  volumes(): Volume[] {
    const ids = call<number[]>("volumes", { world: this.handle });
    return ids.map((id) => new Volume(this.handle, id));
  }

  /** The volume or fragment with this id or name. */
  volume(key: number | string): Volume | null {
    const id = call<number | null>("find_volume", { world: this.handle, key });
    return id === null ? null : new Volume(this.handle, id);
  }

  addVolume(def: VolumeDef): Volume {
    return new Volume(this.handle, call("add_volume", { world: this.handle, def }));
  }

  fragments(): Fragment[] {
    return call("fragments", { world: this.handle });
  }

  /** Makes a player's tool. Their place, supply and `setRules` are saved under `owner`. */
  addDigger(rules?: DiggerDef, owner?: string): Digger {
    return Digger.adopt(call("add_digger", { world: this.handle, rules, owner }));
  }

  /** The owner behind an author id, or empty text. */
  ownerOf(author: number): string {
    return call("owner_of", { world: this.handle, author });
  }

  /** Keeps players from changing the ground in a box. */
  protect(name: string, box: { centre: Vec3Like; size: Vec3Like; rotation?: RotationLike }): void {
    call("protect", { world: this.handle, name, box });
  }

  unprotect(name: string): void {
    call("unprotect", { world: this.handle, name });
  }

  /** Puts one plant of a foliage type on the ground. `turn` is in degrees. */
  addPlant(type: string, position: Vec3Like, options?: { turn?: number; scale?: number }): Plant {
    return call("add_plant", { ...options, world: this.handle, type, position });
  }

  removePlant(plant: string): void {
    call("remove_plant", { world: this.handle, plant });
  }

  /** Starts meshing around a point, and gives the viewer's id. karst/three adds its own. */
  addViewer(def?: ViewerDef): number {
    return call("add_viewer", { world: this.handle, def });
  }

  /** Replaces all of a viewer's settings. */
  setViewer(viewer: number, def: ViewerDef): void {
    call("set_viewer", { world: this.handle, viewer, def });
  }

  moveViewer(viewer: number, position: Vec3Like): void {
    call("move_viewer", { world: this.handle, viewer, position });
  }

  removeViewer(viewer: number): void {
    call("remove_viewer", { world: this.handle, viewer });
  }

  /** A field that is left out has its default. */
  setMeshBudget(budget: MeshBudget): void {
    call("set_mesh_budget", { world: this.handle, budget });
  }

  /** Meshes all that the viewers wait for. It blocks, so it is for tools and tests. */
  finishMeshing(): void {
    call("finish_meshing", { world: this.handle });
  }

  /** The changes to the meshes to draw since the last call, oldest first. */
  takeBatches(): MeshBatch[] {
    return call("take_batches", { world: this.handle });
  }

  takeCollisionBatches(): MeshBatch[] {
    return call("take_collision_batches", { world: this.handle });
  }

  takeFoliage(): FoliageBatch {
    return call("take_foliage", { world: this.handle });
  }

  /** Writes what has changed now, and settles when the save has it. */
  async save(): Promise<void> {
    if (!this.#writer) throw new KarstError("not_found", "the world has no option `save`");
    call("save", { world: this.handle });
    await this.#writer.written();
  }

  /** The game's own bytes, which are saved together with the edits before. Null erases the key. */
  setData(key: string, value: Uint8Array | null): void {
    call("set_data", { world: this.handle, key, value });
  }

  data(key: string): Uint8Array | null {
    return call("data", { world: this.handle, key });
  }

  /** The volumes as they are now, as a pack with these files. */
  bake(data: Iterable<readonly [string, Uint8Array]> = this.packData): Uint8Array<ArrayBuffer> {
    return call("bake", { world: this.handle, data: Array.from(data) });
  }
}
