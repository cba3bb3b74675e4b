import { BufferAttribute, BufferGeometry, DoubleSide, Group, Mesh } from "three";
import { MeshStandardMaterial, type Texture } from "three";
import type { World } from "../world.js";
import { noiseShader } from "./noise.js";
import { place } from "./placement.js";
import { patchShaders } from "./shader_patch.js";

const varyings = "varying vec3 vFlow, vRipplePlace; varying float vDepth;";

const vertex = {
  head: `attribute vec3 karstFlow; attribute float karstDepth; ${varyings}`,
  after: {
    begin_vertex: /* glsl */ `
      vFlow = karstFlow;
      vDepth = karstDepth;
      vRipplePlace = position + mod(modelMatrix[3].xyz, 256.0);`,
  },
};

const fragment = {
  head: `${noiseShader} uniform float karstTime; ${varyings}`,
  after: {
    color_fragment: /* glsl */ `
      // Two copies of the ripples ride on the flow by turns, so that neither is drawn out far.
      float phase = fract(karstTime / 1.5);
      vec3 drift = vec3(0.0, 0.6 * karstTime, 0.0);
      vec4 ripples = mix(
          karstNoise(3.0 * (vRipplePlace - vFlow * 1.5 * (phase - 0.5)) + drift),
          karstNoise(3.0 * (vRipplePlace - vFlow * 1.5 * (fract(phase + 0.5) - 0.5)) + drift + 9.4),
          abs(1.0 - 2.0 * phase));
      vec4 swell = karstNoise(0.5 * vRipplePlace + 0.5 * drift);
      float murk = 1.0 - exp(-0.8 * max(vDepth, 0.0));
      float froth = max(smoothstep(0.5, 4.0, length(vFlow)), 0.45 * smoothstep(0.25, 0.0, vDepth));
      float foam = smoothstep(0.3, 1.0, froth + 0.6 * ripples.w) * min(4.0 * froth, 1.0);
      vec3 tint = mix(vec3(0.06, 0.22, 0.22), vec3(0.01, 0.07, 0.13), murk);
      diffuseColor.rgb = mix(tint, vec3(0.8), foam);
      diffuseColor.a = max(mix(0.35, 0.9, murk), 0.85 * foam);`,
    normal_fragment_maps: /* glsl */ `
      vec2 tilt = 0.09 * ripples.xy + 0.07 * swell.xy;
      normal = normalize(normal + mat3(viewMatrix) * vec3(tilt.x, 0.0, tilt.y));`,
    lights_fragment_end: /* glsl */ `
      // At a slant it mirrors the light from around, so that it needs no environment map.
      float fresnel = 0.6 * pow(1.0 - abs(dot(normal, geometryViewDir)), 4.0);
      reflectedLight.indirectSpecular += fresnel * irradiance * 0.55;
      diffuseColor.a = mix(diffuseColor.a, 1.0, fresnel) * smoothstep(-0.13, -0.02, vDepth);`,
  },
};

/** A Mesh for each piece of the water's surface. */
export class WaterSurface extends Group {
  readonly #world: World;
  readonly #meshes = new Map<string, Mesh>();
  readonly #time = { value: 0 };
  readonly #material = new MeshStandardMaterial({
    name: "karst water",
    roughness: 0.15,
    transparent: true,
    side: DoubleSide,
    forceSinglePass: true,
  });

  constructor(world: World, noise: Texture) {
    super();
    this.name = "water";
    this.#world = world;
    const uniforms = { karstNoiseMap: { value: noise }, karstTime: this.#time };
    patchShaders(this.#material, "water", { uniforms, vertex, fragment });
  }

  update(seconds: number): void {
    this.#time.value = seconds;
    const { removed, pieces } = this.#world.water.takeBatch();
    for (const id of removed) this.#drop(id);
    for (const piece of pieces) {
      this.#drop(piece.id);
      const geometry = new BufferGeometry()
        .setIndex(new BufferAttribute(piece.indices, 1))
        .setAttribute("position", new BufferAttribute(piece.positions, 3))
        .setAttribute("normal", new BufferAttribute(piece.normals, 3))
        .setAttribute("karstFlow", new BufferAttribute(piece.flows, 3))
        .setAttribute("karstDepth", new BufferAttribute(piece.depths, 1));
      const mesh = new Mesh(geometry, this.#material);
      mesh.receiveShadow = true;
      place(mesh, piece.transform);
      this.#meshes.set(piece.id, mesh);
      this.add(mesh);
    }
  }

  release(): void {
    for (const id of this.#meshes.keys()) this.#drop(id);
    this.#material.dispose();
  }

  #drop(id: string): void {
    this.#meshes.get(id)?.removeFromParent().geometry.dispose();
    this.#meshes.delete(id);
  }
}
