import { Group, InstancedMesh, Matrix4, Quaternion, Vector3 } from "three";
import type { FoliageDef } from "../definitions.js";
import type { Plot } from "../meshes.js";
import type { World } from "../world.js";
import { place, colourOf } from "./placement.js";
import { makePlantModel, type PlantModel } from "./plant_models.js";

/** An InstancedMesh for each plot of plants. */
export class Foliage extends Group {
  readonly #world: World;
  readonly #ownModels: Map<string, PlantModel>;
  readonly #builtInModels = new Map<string, ReturnType<typeof makePlantModel>>();
  readonly #plots = new Map<string, InstancedMesh>();

  constructor(world: World, models: Record<string, PlantModel>) {
    super();
    this.name = "foliage";
    this.#world = world;
    this.#ownModels = new Map(Object.entries(models));
  }

  update(): void {
    const { removed, plots } = this.#world.takeFoliage();
    for (const id of removed) this.#drop(id);
    const types = new Map<number, FoliageDef[]>();
    for (const plot of plots) {
      this.#drop(plot.id);
      if (!types.has(plot.volume))
        types.set(plot.volume, this.#world.volume(plot.volume)?.def.foliage ?? []);
      const type = types.get(plot.volume)?.[plot.type - 1];
      if (type && plot.visuals) this.#put(plot, this.#modelOf(type));
    }
  }

  release(): void {
    for (const id of this.#plots.keys()) this.#drop(id);
    for (const { geometry, material } of this.#builtInModels.values()) {
      geometry.dispose();
      material.dispose();
    }
  }

  #put({ id, placements }: Plot, model: PlantModel): void {
    const mesh = new InstancedMesh(model.geometry, model.material, placements.length / 8);
    // Instances are in floats, so they are placed from the first and not from the origin.
    const origin = new Vector3().fromArray(placements);
    const [position, scale] = [new Vector3(), new Vector3()];
    const [rotation, matrix] = [new Quaternion(), new Matrix4()];
    for (let i = 0; i < mesh.count; i++) {
      position.fromArray(placements, 8 * i).sub(origin);
      rotation.fromArray(placements, 8 * i + 3);
      scale.setScalar(placements[8 * i + 7] ?? 1);
      mesh.setMatrixAt(i, matrix.compose(position, rotation, scale));
    }
    mesh.castShadow = model.castShadow ?? true;
    mesh.receiveShadow = true;
    place(mesh, { position: origin.toArray(), rotation: [0, 0, 0, 1] });
    this.#plots.set(id, mesh);
    this.add(mesh);
  }

  #drop(id: string): void {
    this.#plots.get(id)?.removeFromParent().dispose();
    this.#plots.delete(id);
  }

  #modelOf({ name, model, colour = [0.5, 0.5, 0.5] }: FoliageDef): PlantModel {
    const shape = model || name;
    const own = this.#ownModels.get(shape);
    if (own) return own;
    const key = `${colour.join()} ${shape}`;
    const builtIn = this.#builtInModels.get(key) ?? makePlantModel(shape, colourOf(colour));
    this.#builtInModels.set(key, builtIn);
    return builtIn;
  }
}
