import { call, loadModule, type WasmSource } from "./bridge.js";
import { deleteSave, openSave } from "./browser_save.js";
import { Client } from "./client.js";
import { KarstError } from "./errors.js";
import { checkFormulas } from "./formulas.js";
import { addNoise } from "./generators.js";
import { rotate, rotationAbout } from "./geometry.js";
import { Identity } from "./identity.js";
import { MeshGround } from "./mesh_ground.js";
import { Mover } from "./mover.js";
import { RegionCopy } from "./region_copy.js";
import { Server } from "./server.js";
import { WebSocketTransport } from "./websocket.js";
import { World } from "./world.js";

export type { WasmSource } from "./bridge.js";
export type * from "./client.js";
export type * from "./definitions.js";
export type * from "./digger.js";
export type * from "./edits.js";
export type * from "./erosion.js";
export type { ErrorCode, Outcome, Refusal } from "./errors.js";
export type * from "./events.js";
export type { FormulaMistake } from "./formulas.js";
export type { Generator, Generators, PointGrid } from "./generators.js";
export type * from "./geometry.js";
export type * from "./mesh_ground.js";
export type * from "./meshes.js";
export type * from "./mover.js";
export type * from "./queries.js";
export type { Save, SaveChange, SaveEntry } from "./save.js";
export type * from "./server.js";
export type * from "./smoke.js";
export type { Channel, Delivery, Transport, TransportEvent } from "./transport.js";
export type * from "./volume.js";
export type * from "./water.js";
export type { MeshBudget, RunOptions, WorldOptions, WorldStats } from "./world.js";

export { maxMessageBytes } from "./transport.js";
export { Client, Identity, KarstError, MeshGround, Mover, Server, WebSocketTransport, World };
export { addNoise, checkFormulas, deleteSave, openSave, RegionCopy, rotate, rotationAbout };

const library = {
  ...{ Client, Identity, KarstError, MeshGround, Mover, Server, WebSocketTransport, World },
  ...{ addNoise, checkFormulas, deleteSave, openSave, RegionCopy, rotate, rotationAbout },
};

/** The library's classes and functions. They can be imported by name too, for use after `load`. */
export type Karst = typeof library & { version: string };

export interface LoadOptions {
  /** By default karst.wasm is beside this file. */
  wasm?: WasmSource;
}

/** Loads the WebAssembly module, once however often it is called. */
export async function load(options: LoadOptions = {}): Promise<Karst> {
  await loadModule(options.wasm);
  return { ...library, version: call("version") };
}
