import {
  BackSide,
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  Mesh,
  Quaternion,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import type { Camera } from "three";
import type { Vec3 } from "../geometry.js";

export interface DaylightOptions {
  /** The direction toward the sun. */
  toSun?: Vec3;
  /** Metres around the camera that have shadows, if the renderer's are on; 50 by default. */
  shadowDistance?: number;
  /** Where `fog` hides all; 1,000 m by default, as a WorldGroup's draw distance. */
  fogDistance?: number;
}

const shadowTexels = 2048;

const vertexShader = /* glsl */ `
  varying vec3 vWay;

  void main() {
    vWay = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 0.0)).xyww;
  }`;

// No tone mapping, as three.js's fog has none, and the two must meet at the horizon.
const fragmentShader = /* glsl */ `
  uniform vec3 horizon, zenith, toSun;
  varying vec3 vWay;

  void main() {
    vec3 way = normalize(vWay);
    float sunward = max(dot(way, toSun), 0.0);
    float glow = 0.25 * pow(sunward, 24.0) + smoothstep(0.9994, 0.9998, sunward);
    vec3 sky = mix(horizon, zenith, 1.0 - exp(-3.5 * max(way.y, 0.0)));
    gl_FragColor = vec4(sky + glow * vec3(1.0, 0.9, 0.7), 1.0);
    #include <colorspace_fragment>
  }`;

/** A sky, its light, and a sun whose shadows follow the camera, for a scene that has none. */
export class Daylight extends Group {
  readonly sun = new DirectionalLight(0xfff1dc, 2.6);
  readonly ambient = new HemisphereLight(0xc4dcff, 0x8a7a62, 1.4);
  /** In the colour of the horizon, for `scene.fog`. */
  readonly fog: Fog;
  readonly #sky: Mesh<SphereGeometry, ShaderMaterial>;
  readonly #toSun: Vector3;
  readonly #shadowDistance: number;

  constructor(options: DaylightOptions = {}) {
    super();
    const { toSun = [0.5, 0.7, 0.4], shadowDistance = 50, fogDistance = 1000 } = options;
    this.name = "daylight";
    this.fog = new Fog(0xc9dbea, 0, fogDistance);
    this.#toSun = new Vector3(...toSun).normalize();
    this.#shadowDistance = shadowDistance;

    const uniforms = {
      horizon: { value: this.fog.color },
      zenith: { value: new Color(0x4f8ad6) },
      toSun: { value: this.#toSun },
    };
    const settings = { uniforms, vertexShader, fragmentShader, side: BackSide, depthWrite: false };
    this.#sky = new Mesh(new SphereGeometry(1, 16, 8), new ShaderMaterial(settings));
    this.#sky.frustumCulled = false;
    this.#sky.renderOrder = 1e6; // After the ground, which hides most of it.

    const { shadow } = this.sun;
    this.sun.castShadow = true;
    shadow.mapSize.setScalar(shadowTexels);
    shadow.normalBias = (3 * shadowDistance) / shadowTexels;
    shadow.camera.left = shadow.camera.bottom = -shadowDistance;
    shadow.camera.right = shadow.camera.top = shadowDistance;
    shadow.camera.far = 6 * shadowDistance;
    this.add(this.#sky, this.ambient, this.sun, this.sun.target);
  }

  /** Call it each frame. */
  update(camera: Camera): void {
    // In whole texels of the shadow map, or the shadows' edges would crawl.
    const texel = (2 * this.#shadowDistance) / shadowTexels;
    const turn = new Quaternion().copy(this.sun.shadow.camera.quaternion);
    const centre = camera.getWorldPosition(this.sun.target.position);
    centre.applyQuaternion(turn.clone().invert()).divideScalar(texel).round();
    centre.multiplyScalar(texel).applyQuaternion(turn);
    this.sun.position.copy(centre).addScaledVector(this.#toSun, 4 * this.#shadowDistance);
  }

  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    this.sun.dispose();
    this.#sky.geometry.dispose();
    this.#sky.material.dispose();
  }
}
