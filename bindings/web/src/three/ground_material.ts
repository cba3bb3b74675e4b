import {
  BufferAttribute,
  Color,
  DataTexture,
  FloatType,
  MeshStandardMaterial,
  RGBAFormat,
} from "three";
import type { BufferGeometry, Texture } from "three";
import type { MaterialDef } from "../definitions.js";
import type { GroundImages } from "./ground_images.js";
import { noiseShader } from "./noise.js";
import { colourOf } from "./placement.js";
import { patchShaders } from "./shader_patch.js";

/** What drawing needs of a material. */
export type GroundLook = Required<
  Pick<MaterialDef, "name" | "colour" | "texture" | "tiling" | "roughness" | "metal">
>;

/** Patterns repeat after this many metres, so their coordinates stay small far from the origin. */
const patternPeriod = 256;

/** How strongly each built-in pattern varies, in colour and relief. Any other name has 0.8. */
const grains = new Map(Object.entries({ grass: 0.9, dirt: 1, stone: 1.2, sand: 0.4, snow: 0.15 }));

const vertex = {
  head: /* glsl */ `
    uniform highp sampler2D karstPalette;
    attribute vec4 karstLayers, karstWeights;
    attribute vec3 karstPattern;
    varying vec4 vWeights;
    varying vec3 vPattern, vOwnNormal;
    flat varying mat4 vLooks, vFinishes;`,
  after: {
    begin_vertex: /* glsl */ `
      for (int i = 0; i < 4; i++) {
        vLooks[i] = texelFetch(karstPalette, ivec2(karstLayers[i], 0), 0);
        vFinishes[i] = texelFetch(karstPalette, ivec2(karstLayers[i], 1), 0);
      }
      vWeights = karstWeights;
      vPattern = karstPattern;
      vOwnNormal = normal;`,
  },
};

const fragment = {
  head: /* glsl */ `
    ${noiseShader}
    varying vec4 vWeights;
    varying vec3 vPattern, vOwnNormal;
    flat varying mat4 vLooks, vFinishes;
    #ifdef KARST_IMAGES
      uniform highp sampler2DArray karstImages;

      // Triplanar, and upright on walls. A negative layer is white.
      vec3 karstImage(float layer, float tiling) {
        vec3 shares = pow(abs(vOwnNormal), vec3(6.0));
        vec3 at = vPattern * vec3(tiling, -tiling, tiling);
        vec3 sum = texture(karstImages, vec3(at.zy, layer)).rgb * shares.x +
                   texture(karstImages, vec3(at.xz, layer)).rgb * shares.y +
                   texture(karstImages, vec3(at.xy, layer)).rgb * shares.z;
        return layer < 0.0 ? vec3(1.0) : sum / dot(shares, vec3(1.0));
      }
    #endif`,
  after: {
    color_fragment: /* glsl */ `
      vec4 wide = karstNoise(vPattern * 0.125);
      vec4 middle = karstNoise(vPattern * 1.5 + 7.3 + wide.xyz);
      vec4 fine = karstNoise(vPattern * 7.0 + middle.wzy), tiny = karstNoise(vPattern * 29.0);
      // Noise decides between layers of about equal weight, so that they interlock.
      vec4 shares = max(vWeights - 0.02, 0.0) * (1.0 + 0.35 * middle + 0.25 * fine);
      shares *= shares;
      shares *= shares;
      shares /= max(dot(shares, vec4(1.0)), 1e-9);
      mat4 looks = vLooks;
      #ifdef KARST_IMAGES
        for (int i = 0; i < 4; i++) looks[i].rgb *= karstImage(vFinishes[i].w, vFinishes[i].z);
      #endif
      vec4 look = looks * shares, finish = vFinishes * shares;
      float tone = 0.16 * wide.x + 0.13 * middle.x + 0.14 * fine.x + 0.16 * tiny.x;
      vec3 warmth = (0.1 * wide.y + 0.05 * middle.y) * vec3(1.0, 0.0, -0.8);
      diffuseColor.rgb *= look.rgb * (1.0 + look.a * (tone + warmth));`,
    metalnessmap_fragment: /* glsl */ `
      roughnessFactor = finish.x;
      metalnessFactor = finish.y;`,
    normal_fragment_maps: /* glsl */ `
      vec3 relief = 0.14 * middle.yzw + 0.14 * fine.yzw + 0.1 * tiny.yzw;
      normal = normalize(normal + look.a * mat3(viewMatrix) * relief);`,
  },
};

/** A column for each material: its colour and grain, and below its finish, tiling and image. */
function paletteTexture(palette: GroundLook[], images: GroundImages): DataTexture {
  const width = palette.length + 1;
  const texels = new Float32Array(4 * 2 * width);
  palette.forEach(({ name, colour, texture, tiling, roughness, metal }, i) => {
    const layer = images.layerOf(texture);
    const isPlainImage = layer >= 0 && colour.every((part) => part === 0.5);
    const tint = isPlainImage ? new Color(1, 1, 1) : colourOf(colour);
    const grain = layer >= 0 ? 0.2 : (grains.get(texture || name) ?? 0.8);
    const isGold = texture === "gold" && roughness === 0.9 && metal === 0;
    const repeats = Math.max(Math.round(tiling * patternPeriod), 1) / patternPeriod;
    texels.set([tint.r, tint.g, tint.b, grain], 4 * (i + 1));
    texels.set(
      [isGold ? 0.42 : roughness, isGold ? 0.4 : metal, repeats, layer],
      4 * (width + i + 1),
    );
  });
  const texture = new DataTexture(texels, width, 2, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  return texture;
}

/** Gives positions what a ground material reads. `origin` is where they lie in its patterns. */
export function setGroundAttributes(
  geometry: BufferGeometry,
  layers: number[],
  weights: Uint8Array,
  origin: number[],
): void {
  // The same at every vertex. As a uniform it would need a material for each piece.
  const ids = new Uint8Array(weights.length);
  new Uint32Array(ids.buffer).fill(new Uint32Array(Uint8Array.from(layers).buffer)[0] ?? 0);
  const offset = origin.map((metres) => metres % patternPeriod);
  const pattern = new Float32Array(geometry.getAttribute("position").array);
  for (let i = 0; i < pattern.length; i++) pattern[i] = (pattern[i] ?? 0) + (offset[i % 3] ?? 0);
  geometry.setAttribute("karstLayers", new BufferAttribute(ids, 4));
  geometry.setAttribute("karstWeights", new BufferAttribute(weights, 4, true));
  geometry.setAttribute("karstPattern", new BufferAttribute(pattern, 3));
}

/** Blends the four materials of each piece of the volumes that have this palette. */
export function makeGroundMaterial(
  palette: GroundLook[],
  noise: Texture,
  images: GroundImages,
): MeshStandardMaterial {
  const material = new MeshStandardMaterial({ name: "karst ground" });
  const table = paletteTexture(palette, images);
  material.addEventListener("dispose", () => table.dispose());
  if (images.texture) material.defines = { ...material.defines, KARST_IMAGES: "" };
  const uniforms = {
    karstPalette: { value: table },
    karstNoiseMap: { value: noise },
    karstImages: { value: images.texture },
  };
  patchShaders(material, "ground", { uniforms, vertex, fragment });
  return material;
}
