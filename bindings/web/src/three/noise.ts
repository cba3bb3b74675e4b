import { Data3DTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from "three";

const side = 32;

/** A repeatable stream of numbers from 0 to 1, so that every page draws the same. */
export function randomNumbers(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
}

/** Four channels of random values, which repeat after 32 texels. */
export function makeNoiseTexture(): Data3DTexture {
  const random = randomNumbers(1);
  const texels = Uint8Array.from({ length: 4 * side ** 3 }, () => 256 * random());
  const texture = new Data3DTexture(texels, side, side, side);
  texture.wrapS = texture.wrapT = texture.wrapR = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

/** `karstNoise` gives smooth values within ±1, which change over one unit of its argument. */
export const noiseShader = /* glsl */ `
uniform highp sampler3D karstNoiseMap;

vec4 karstNoise(vec3 at) {
  vec3 within = fract(at);
  vec3 eased = floor(at) + within * within * (3.0 - 2.0 * within) + 0.5;
  const float side = ${side}.0;
  return textureGrad(karstNoiseMap, eased / side, dFdx(at) / side, dFdy(at) / side) * 2.0 - 1.0;
}
`;
