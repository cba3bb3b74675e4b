import { Group, type Texture } from "three";
import type { World } from "../world.js";
import { CloudMesh } from "./cloud_mesh.js";

/** A CloudMesh for each of a world's clouds. */
export class Clouds extends Group {
  readonly #world: World;
  readonly #noise: Texture;
  readonly #meshes = new Map<number, CloudMesh>();

  constructor(world: World, noise: Texture) {
    super();
    this.name = "smoke";
    this.#world = world;
    this.#noise = noise;
  }

  update(seconds: number): void {
    const { smoke } = this.#world;
    const ids = new Set(smoke.clouds());
    for (const [id, mesh] of this.#meshes) {
      if (ids.has(id)) continue;
      mesh.release();
      this.#meshes.delete(id);
    }
    const holes = ids.size > 0 ? smoke.holes() : [];
    for (const id of ids) {
      let mesh = this.#meshes.get(id);
      if (!mesh) {
        this.#meshes.set(id, (mesh = new CloudMesh(smoke.cloud(id), this.#noise)));
        this.add(mesh);
      }
      mesh.update(smoke.takeGrid(id), holes, seconds);
    }
  }

  release(): void {
    for (const mesh of this.#meshes.values()) mesh.release();
    this.#meshes.clear();
  }
}
