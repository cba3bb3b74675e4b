import { Group, Matrix4, Vector3 } from "three";
import type { BufferGeometry, Camera, Material, Mesh } from "three";
import { KarstError } from "../errors.js";
import type { Colour, TriangleMesh } from "../geometry.js";
import { MeshGround } from "../mesh_ground.js";
import type { World } from "../world.js";
import { Clouds } from "./clouds.js";
import { Foliage } from "./foliage.js";
import { GroundImages } from "./ground_images.js";
import { makeGroundMaterial, type GroundLook } from "./ground_material.js";
import { makeNoiseTexture } from "./noise.js";
import { makeOwnGround } from "./own_ground.js";
import { PatchHoles } from "./patch_holes.js";
import { Pieces } from "./pieces.js";
import type { PlantModel } from "./plant_models.js";
import { WaterSurface } from "./water_surface.js";

const plainLook: GroundLook = {
  name: "",
  colour: [0.5, 0.5, 0.5],
  texture: "",
  tiling: 0.25,
  roughness: 0.9,
  metal: 0,
};

export interface WorldGroupOptions {
  /** The draw distance; 1,000 m by default. */
  viewDistance?: number;
  /** Full detail reaches this far; 24 m by default. */
  detailDistance?: number;
  /** Loaded images, under the names in materials' `texture`. Others get a procedural pattern. */
  textures?: Record<string, CanvasImageSource>;
  /** Under the names in foliage types' `model`, in place of the built-in ones. */
  models?: Record<string, PlantModel>;
}

/**
 * Draws a world, a local one or a client's: its ground, objects, foliage, water and smoke. It takes
 * the world's batches, so a world can have one WorldGroup. It needs a WebGLRenderer.
 */
export class WorldGroup extends Group {
  readonly world: World;
  readonly #options: { viewDistance: number; detailDistance: number };
  readonly #noise = makeNoiseTexture();
  readonly #images: GroundImages;
  readonly #pieces: Pieces;
  readonly #holes: PatchHoles;
  readonly #foliage: Foliage;
  readonly #water: WaterSurface;
  readonly #clouds: Clouds;
  #ground: Mesh<BufferGeometry, Material> | undefined;
  #viewer: number | undefined;

  constructor(world: World, options: WorldGroupOptions = {}) {
    super();
    const { viewDistance = 1000, detailDistance = 24, textures = {}, models = {} } = options;
    this.name = "karst";
    this.world = world;
    this.#options = { viewDistance, detailDistance };
    this.#images = new GroundImages(textures);
    this.#pieces = new Pieces(world, this.#noise, this.#images);
    this.#holes = new PatchHoles(world);
    this.#foliage = new Foliage(world, models);
    this.#water = new WaterSurface(world, this.#noise);
    this.#clouds = new Clouds(world, this.#noise);
    this.add(this.#pieces, this.#foliage, this.#water, this.#clouds);
    const ground = world.packData.get("ground");
    if (ground) this.setGround(MeshGround.fromBytes(ground));
  }

  /** Follows the camera, and shows what has changed. Call it after the world's `update`. */
  update(camera: Camera): void {
    camera.updateWorldMatrix(true, false);
    this.updateWorldMatrix(true, false);
    const fromView = new Matrix4().copy(this.matrixWorld).invert().multiply(camera.matrixWorld);
    const position = new Vector3().setFromMatrixPosition(fromView);
    if (this.#viewer === undefined)
      this.#viewer = this.world.addViewer({ ...this.#options, position });
    else this.world.moveViewer(this.#viewer, position);

    for (const batch of this.world.takeBatches()) {
      this.#pieces.apply(batch);
      this.#holes.apply(batch.holes);
    }
    const seconds = (performance.now() / 1000) % 4800; // The ripples repeat by then.
    this.#holes.update(fromView);
    this.#foliage.update();
    this.#water.update(seconds);
    this.#clouds.update(seconds);
  }

  /**
   * Draws ordinary ground that patches make diggable, or none. A pack's own is drawn unasked. It
   * looks like the first material, but for `colour`.
   */
  setGround(mesh: TriangleMesh | null, colour?: Colour): void {
    this.#ground?.removeFromParent().geometry.dispose();
    this.#ground?.material.dispose();
    this.#ground = undefined;
    if (!mesh) return;
    const first = this.world.volumes()[0]?.materials[0] ?? plainLook;
    const palette = [{ ...first, colour: colour ?? first.colour }];
    this.#ground = makeOwnGround(mesh, makeGroundMaterial(palette, this.#noise, this.#images));
    this.cutHoles(this.#ground.material);
    this.add(this.#ground);
  }

  /** Makes a material of the game's own ground vanish where the four nearest patches are dug. */
  cutHoles(material: Material): void {
    this.#holes.cut(material);
  }

  /** Leaves the scene, frees what it has on the GPU, and stops the meshing for its camera. */
  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    this.setGround(null);
    for (const part of [this.#pieces, this.#holes, this.#foliage, this.#water, this.#clouds])
      part.release();
    this.#images.texture?.dispose();
    this.#noise.dispose();
    try {
      if (this.#viewer !== undefined) this.world.removeViewer(this.#viewer);
    } catch (error) {
      const hasWorldGone = error instanceof KarstError && error.code === "not_found";
      if (!hasWorldGone) throw error;
    }
  }
}
