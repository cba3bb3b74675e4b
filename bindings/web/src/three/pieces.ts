import { BufferAttribute, BufferGeometry, Color, Group, Mesh, Quaternion, Vector3 } from "three";
import type { Material, Texture } from "three";
import { KarstError } from "../errors.js";
import type { Transform } from "../geometry.js";
import type { MeshBatch, Piece } from "../meshes.js";
import type { World } from "../world.js";
import type { GroundImages } from "./ground_images.js";
import { makeGroundMaterial, setGroundAttributes, type GroundLook } from "./ground_material.js";
import { makeObjectMaterials } from "./object_materials.js";
import { place } from "./placement.js";

/** What the pieces of one volume share. */
interface VolumeLook {
  material: Material | Material[];
  castsShadows: boolean;
  receivesShadows: boolean;
  pieces: number;
}

const linearOfByte = Float32Array.from(
  { length: 256 },
  (_, byte) => new Color(byte / 255, 0, 0).convertSRGBToLinear().r,
);

function addGroundAttributes(geometry: BufferGeometry, piece: Piece, volume: Transform): void {
  if (piece.weights.length === 0)
    throw new KarstError("invalid_argument", 'karst/three needs meshMaterials: "weights"');
  // In the volume's own space, so that a pattern moves with its rock.
  const origin = new Vector3(...piece.transform.position)
    .sub(new Vector3(...volume.position))
    .applyQuaternion(new Quaternion(...volume.rotation).invert());
  setGroundAttributes(geometry, piece.layers, piece.weights, origin.toArray());
}

function addObjectAttributes(geometry: BufferGeometry, piece: Piece): void {
  const colours = Float32Array.from(piece.colours, (byte, i) =>
    i % 4 === 3 ? 1 : (linearOfByte[byte] ?? 1),
  );
  geometry.setAttribute("uv", new BufferAttribute(piece.uvs, 2));
  geometry.setAttribute("color", new BufferAttribute(colours, 4));
  for (const { firstIndex, indexCount, finish } of piece.sections)
    geometry.addGroup(firstIndex, indexCount, finish);
}

/** A Mesh for each piece of ground and of objects. */
export class Pieces extends Group {
  readonly #world: World;
  readonly #noise: Texture;
  readonly #images: GroundImages;
  readonly #meshes = new Map<string, { mesh: Mesh; volume: number }>();
  readonly #looks = new Map<number, VolumeLook>();
  /** By palette, which most volumes share. */
  readonly #groundMaterials = new Map<string, Material>();

  constructor(world: World, noise: Texture, images: GroundImages) {
    super();
    this.name = "ground";
    this.#world = world;
    this.#noise = noise;
    this.#images = images;
  }

  apply(batch: MeshBatch): void {
    for (const id of batch.removed) this.#drop(id);
    for (const piece of batch.pieces) this.#put(piece);
    for (const { id, transform } of batch.moves) {
      const shown = this.#meshes.get(id);
      if (shown) place(shown.mesh, transform);
    }
  }

  release(): void {
    for (const id of this.#meshes.keys()) this.#drop(id);
    for (const material of this.#groundMaterials.values()) material.dispose();
  }

  #put(piece: Piece): void {
    const volume = this.#world.volume(piece.volume);
    if (!volume) return; // A later batch removes it.
    let look = this.#looks.get(piece.volume);
    if (!look) {
      const { castsShadows = true, receivesShadows = true } = volume.def;
      const { finishes, materials } = volume;
      const material =
        finishes.length > 0
          ? makeObjectMaterials(finishes, materials)
          : this.#groundMaterial(materials);
      look = { material, castsShadows, receivesShadows, pieces: 0 };
      this.#looks.set(piece.volume, look);
    }
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(piece.indices, 1));
    geometry.setAttribute("position", new BufferAttribute(piece.positions, 3));
    geometry.setAttribute("normal", new BufferAttribute(piece.normals, 3));
    if (Array.isArray(look.material)) addObjectAttributes(geometry, piece);
    else addGroundAttributes(geometry, piece, volume.transform);
    look.pieces++;
    this.#drop(piece.id);

    const mesh = new Mesh(geometry, look.material);
    mesh.castShadow = look.castsShadows;
    mesh.receiveShadow = look.receivesShadows;
    place(mesh, piece.transform);
    this.#meshes.set(piece.id, { mesh, volume: piece.volume });
    this.add(mesh);
  }

  #drop(id: string): void {
    const shown = this.#meshes.get(id);
    if (!shown) return;
    this.#meshes.delete(id);
    shown.mesh.removeFromParent().geometry.dispose();
    const look = this.#looks.get(shown.volume);
    if (!look || --look.pieces > 0) return;
    this.#looks.delete(shown.volume);
    if (Array.isArray(look.material)) for (const material of look.material) material.dispose();
  }

  #groundMaterial(palette: GroundLook[]): Material {
    const key = JSON.stringify(palette);
    const material =
      this.#groundMaterials.get(key) ?? makeGroundMaterial(palette, this.#noise, this.#images);
    this.#groundMaterials.set(key, material);
    return material;
  }
}
