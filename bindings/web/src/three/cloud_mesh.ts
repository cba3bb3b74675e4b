import {
  BufferAttribute,
  BufferGeometry,
  Data3DTexture,
  LinearFilter,
  Matrix4,
  Mesh,
  RedFormat,
  ShaderMaterial,
  Sphere,
  Vector3,
  Vector4,
} from "three";
import type { Camera, Texture } from "three";
import type { Cloud, SmokeGrid, SmokeHole } from "../smoke.js";
import { noiseShader } from "./noise.js";
import { colourOf } from "./placement.js";

const slices = 28;
const maxHoles = 16;

// Slices that face the camera, from the back to the front. The depth test cuts each at the ground,
// where a ray march would need the scene's depth in a texture, and so a pass of its own.
const vertexShader = /* glsl */ `
  uniform vec3 size;
  uniform mat4 fromView;
  varying vec3 vPlace, vStep;

  void main() {
    float radius = 0.5 * length(size);
    vec3 centre = modelViewMatrix[3].xyz;
    float back = centre.z - radius, front = max(min(centre.z + radius, -0.2), back);
    float z = mix(back, front, position.z);
    float reach = sqrt(max(radius * radius - (z - centre.z) * (z - centre.z), 0.0));
    vec3 seen = vec3(centre.xy + position.xy * reach, z);
    vPlace = (fromView * vec4(seen, 1.0)).xyz;
    vec3 way = isOrthographic ? vec3(0.0, 0.0, -1.0) : seen / -z;
    vStep = mat3(fromView) * way * (front - back) / ${slices}.0;
    gl_Position = projectionMatrix * vec4(seen, 1.0);
  }`;

const fragmentShader = /* glsl */ `
  ${noiseShader}
  uniform highp sampler3D density;
  uniform vec3 size, colour, fromSource;
  uniform float opacity, voxel, time;
  uniform vec4 holes[${2 * maxHoles}];  // The two ends of each, with their radii.
  uniform int holeCount;
  varying vec3 vPlace, vStep;

  float smokeAt(vec3 at) { return textureLod(density, at / size + 0.5, 0.0).r; }

  void main() {
    // A different depth in each pixel hides the slices.
    float jitter = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403))) - 0.5;
    vec4 billow = karstNoise((vPlace + fromSource) / (2.5 * voxel) - vec3(0.0, 0.3 * time, 0.0));
    vec3 at = vPlace + vStep * jitter;
    float here = min(2.0 * smokeAt(at), smokeAt(at + billow.xyz * voxel));
    if (here == 0.0) discard;
    here *= here;
    for (int i = 0; i < holeCount; i++) {
      vec4 from = holes[2 * i], along = holes[2 * i + 1] - from;
      float share = dot(at - from.xyz, along.xyz) / max(dot(along.xyz, along.xyz), 1e-6);
      vec4 nearest = from + along * clamp(share, 0.0, 1.0);
      here *= smoothstep(0.8 * nearest.w, nearest.w + 0.01, distance(at, nearest.xyz));
    }
    vec3 above = vec3(0.0, voxel, 0.0), lumpy = at + billow.xyz * voxel;
    float shade = smokeAt(lumpy + 1.5 * above) + smokeAt(lumpy + 4.0 * above);
    float light = 0.4 + 0.7 * exp(-0.8 * shade * min(opacity * voxel, 1.0)) + 0.06 * billow.w;
    gl_FragColor = vec4(colour * light, 1.0 - exp(-here * opacity * length(vStep)));
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
  }`;

function sliceGeometry(): BufferGeometry {
  const corners: number[] = [];
  for (let i = 0; i < slices; i++) {
    const z = (i + 0.5) / slices;
    corners.push(-1, -1, z, 1, -1, z, 1, 1, z, -1, -1, z, 1, 1, z, -1, 1, z);
  }
  const positions = new BufferAttribute(new Float32Array(corners), 3);
  return new BufferGeometry().setAttribute("position", positions);
}

/** One cloud of smoke, drawn as a volume. */
export class CloudMesh extends Mesh<BufferGeometry, ShaderMaterial> {
  readonly #source: Vector3;
  readonly #uniforms;

  constructor({ position, def }: Cloud, noise: Texture) {
    const uniforms = {
      karstNoiseMap: { value: noise },
      density: { value: new Data3DTexture() },
      size: { value: new Vector3() },
      fromSource: { value: new Vector3() },
      fromView: { value: new Matrix4() },
      colour: { value: colourOf(def.colour) },
      opacity: { value: def.opacity },
      voxel: { value: def.voxelSize },
      time: { value: 0 },
      holes: { value: Array.from({ length: 2 * maxHoles }, () => new Vector4()) },
      holeCount: { value: 0 },
    };
    const settings = { uniforms, vertexShader, fragmentShader };
    super(
      sliceGeometry(),
      new ShaderMaterial({ ...settings, transparent: true, depthWrite: false }),
    );
    this.renderOrder = 1; // After the water, whose depth then cuts it.
    this.visible = false;
    this.#source = new Vector3(...position);
    this.#uniforms = uniforms;
  }

  override onBeforeRender(_renderer: unknown, _scene: unknown, camera: Camera): void {
    this.#uniforms.fromView.value.copy(this.matrixWorld).invert().multiply(camera.matrixWorld);
  }

  /** Smoke is nothing to pick. */
  override raycast(): void {}

  update(grid: SmokeGrid, holes: SmokeHole[], seconds: number): void {
    if (grid.changed || !this.visible) this.#setGrid(grid);
    const { time, size, holeCount, holes: ends } = this.#uniforms;
    time.value = seconds;
    const shown = holes.filter((hole) => this.#isNear(hole, size.value.length() / 2));
    holeCount.value = Math.min(shown.length, maxHoles);
    shown.slice(-maxHoles).forEach(({ from, to, radius, endRadius }, i) => {
      const [a, b] = [
        new Vector3(...from).sub(this.position),
        new Vector3(...to).sub(this.position),
      ];
      ends.value[2 * i]?.set(a.x, a.y, a.z, radius);
      ends.value[2 * i + 1]?.set(b.x, b.y, b.z, endRadius ?? radius);
    });
  }

  release(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
    this.#uniforms.density.value.dispose();
  }

  #isNear({ from, to, radius, endRadius }: SmokeHole, reach: number): boolean {
    const offset = this.position.clone().sub(new Vector3(...from));
    const along = new Vector3(...to).sub(new Vector3(...from));
    const share = Math.min(Math.max(offset.dot(along) / Math.max(along.lengthSq(), 1e-9), 0), 1);
    return (
      offset.addScaledVector(along, -share).length() < reach + Math.max(radius, endRadius ?? 0)
    );
  }

  #setGrid({ bounds, size, density }: SmokeGrid): void {
    this.visible = density.length > 0;
    if (!this.visible) return;
    const uniforms = this.#uniforms;
    const { width, height, depth } = uniforms.density.value.image;
    if (width !== size[0] || height !== size[1] || depth !== size[2]) {
      uniforms.density.value.dispose();
      uniforms.density.value = Object.assign(new Data3DTexture(density, ...size), {
        format: RedFormat,
        minFilter: LinearFilter,
        magFilter: LinearFilter,
      });
    }
    uniforms.density.value.image.data = density;
    uniforms.density.value.needsUpdate = true;
    const [min, max] = [new Vector3(...bounds.min), new Vector3(...bounds.max)];
    uniforms.size.value.subVectors(max, min);
    this.position.lerpVectors(min, max, 0.5);
    uniforms.fromSource.value.subVectors(this.position, this.#source);
    this.geometry.boundingSphere = new Sphere(new Vector3(), uniforms.size.value.length() / 2);
  }
}
