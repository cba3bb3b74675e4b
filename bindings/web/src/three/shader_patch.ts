import type { IUniform, Material } from "three";

/** Code for the top of one of three.js's shaders, and for after some of its chunks. */
export interface Additions {
  head: string;
  after: Record<string, string>;
}

function extended(source: string, { head, after }: Additions): string {
  for (const [chunk, code] of Object.entries(after)) {
    const line = `#include <${chunk}>`;
    if (!source.includes(line)) throw new Error(`this material's shader has no ${line}`);
    source = source.replace(line, () => `${line}\n${code}\n`);
  }
  return `${head}\n${source}`;
}

/** Adds to a built-in material's shaders, so that it keeps three.js's lights, shadows and fog. */
export function patchShaders(
  material: Material,
  name: string,
  patch: { uniforms: Record<string, IUniform>; vertex: Additions; fragment: Additions },
): void {
  const before = material.onBeforeCompile.bind(material);
  const key = `${material.customProgramCacheKey()}/karst ${name}`;
  material.onBeforeCompile = (shader, renderer) => {
    before(shader, renderer);
    Object.assign(shader.uniforms, patch.uniforms);
    shader.vertexShader = extended(shader.vertexShader, patch.vertex);
    shader.fragmentShader = extended(shader.fragmentShader, patch.fragment);
  };
  material.customProgramCacheKey = () => key;
  material.needsUpdate = true;
}
