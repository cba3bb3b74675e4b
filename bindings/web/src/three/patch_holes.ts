import { DataTexture, Matrix4, Quaternion, RedFormat, Vector3 } from "three";
import type { Material } from "three";
import type { Holes } from "../meshes.js";
import type { World } from "../world.js";
import { patchShaders } from "./shader_patch.js";

/** Each takes a texture unit. */
const maxPatches = 4;
const slots = Array.from({ length: maxPatches }, (_, i) => i);

interface Mask {
  texture: DataTexture;
  size: Vector3;
  distance: number;
  /** From the camera's space to the patch's box, as a cube from 0 to 1. */
  fromView: Matrix4;
}

function textureOf({ texels, columns, rows }: Holes): DataTexture {
  const texture = new DataTexture(texels, columns, rows, RedFormat);
  texture.needsUpdate = true;
  return texture;
}

/** Hides the game's own ground where the nearest patches have been dug. */
export class PatchHoles {
  readonly #world: World;
  readonly #masks = new Map<number, Mask>();
  readonly #uniforms = {
    karstMasks: { value: slots.map((): DataTexture | null => null) },
    karstToMasks: { value: slots.map(() => new Matrix4()) },
    karstMaskCount: { value: 0 },
  };

  constructor(world: World) {
    this.#world = world;
  }

  cut(material: Material): void {
    const test = (i: number): string => /* glsl */ `
      if (${i} < karstMaskCount) {
        vec3 at = (karstToMasks[${i}] * vec4(vKarstSeen, 1.0)).xyz;
        if (at == clamp(at, 0.0, 1.0) && textureLod(karstMasks[${i}], at.xz, 0.0).r > 0.5) discard;
      }`;
    patchShaders(material, "holes", {
      uniforms: this.#uniforms,
      vertex: {
        head: "varying vec3 vKarstSeen;",
        after: { project_vertex: "vKarstSeen = mvPosition.xyz;" },
      },
      fragment: {
        head: /* glsl */ `
          uniform sampler2D karstMasks[${maxPatches}];
          uniform mat4 karstToMasks[${maxPatches}];
          uniform int karstMaskCount;
          varying vec3 vKarstSeen;`,
        after: { clipping_planes_fragment: slots.map(test).join("") },
      },
    });
  }

  apply(changes: Holes[]): void {
    for (const change of changes) {
      const mask = this.#masks.get(change.volume);
      if (mask) {
        const { data, width } = mask.texture.image;
        for (let row = 0; row < change.rows; row++) {
          const texels = change.texels.subarray(row * change.columns, (row + 1) * change.columns);
          data?.set(texels, (change.row + row) * width + change.column);
        }
        mask.texture.needsUpdate = true;
        continue;
      }
      const volume = this.#world.volume(change.volume);
      if (!volume) continue;
      const size = new Vector3(...(volume.def.size as [number, number, number]));
      const texture = textureOf(volume.holes());
      this.#masks.set(change.volume, { texture, size, distance: 0, fromView: new Matrix4() });
    }
  }

  /** `fromView` leads from the camera's space to the world's. */
  update(fromView: Matrix4): void {
    const eye = new Vector3().setFromMatrixPosition(fromView);
    for (const [id, mask] of this.#masks) {
      const transform = this.#world.volume(id)?.transform;
      if (!transform) {
        mask.texture.dispose();
        this.#masks.delete(id);
        continue;
      }
      const centre = new Vector3(...transform.position);
      mask.distance = centre.distanceTo(eye) - mask.size.length() / 2;
      mask.fromView
        .compose(centre, new Quaternion(...transform.rotation), mask.size)
        .invert()
        .premultiply(new Matrix4().makeTranslation(0.5, 0.5, 0.5))
        .multiply(fromView);
    }
    const nearest = [...this.#masks.values()].sort((a, b) => a.distance - b.distance);
    const { karstMasks, karstToMasks, karstMaskCount } = this.#uniforms;
    karstMaskCount.value = Math.min(nearest.length, maxPatches);
    for (const i of slots) {
      karstMasks.value[i] = nearest[i]?.texture ?? null;
      karstToMasks.value[i] = nearest[i]?.fromView ?? new Matrix4();
    }
  }

  release(): void {
    for (const mask of this.#masks.values()) mask.texture.dispose();
    this.#masks.clear();
  }
}
