import {
  BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  IcosahedronGeometry,
  MeshLambertMaterial,
  Vector3,
} from "three";
import type { Material } from "three";
import { randomNumbers } from "./noise.js";

/** What is drawn for each plant of a foliage type, with its foot at the origin and Y up. */
export interface PlantModel {
  geometry: BufferGeometry;
  material: Material | Material[];
  /** True by default. */
  castShadow?: boolean;
}

const bark = new Color(0x5a4330);
const stem = new Color(0x55702f);
const up = new Vector3(0, 1, 0);

/** Collects coloured triangles. */
class Builder {
  readonly random = randomNumbers(7);
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #colours: number[] = [];

  /** Adds a solid, darker below than above. `roughness` dents it by that share of its size. */
  solid(shape: BufferGeometry, centre: Vector3, colour: Color, roughness = 0): void {
    const geometry = shape.index ? shape.toNonIndexed() : shape;
    const positions = geometry.getAttribute("position");
    const normals = geometry.getAttribute("normal");
    for (let i = 0; i < positions.count; i++) {
      const at = new Vector3().fromBufferAttribute(positions, i);
      const normal = new Vector3().fromBufferAttribute(normals, i);
      // By the position, so that the copies of a corner stay together.
      const dent = Math.sin(at.x * 12.9 + at.y * 7.8 + at.z * 17.3 + centre.x);
      at.multiplyScalar(1 + roughness * dent).add(centre);
      this.#vertex(at, normal, colour, 0.9 + 0.25 * normal.y + roughness * dent);
    }
  }

  /** Adds a blade that shows from both sides, and is lit as the ground is. */
  blade(foot: Vector3, tip: Vector3, width: number, colour: Color): void {
    const across = new Vector3(width / 2, 0, 0).applyAxisAngle(up, 6.3 * this.random());
    for (const side of [1, -1]) {
      this.#vertex(foot.clone().addScaledVector(across, -side), up, colour, 0.75);
      this.#vertex(foot.clone().addScaledVector(across, side), up, colour, 0.75);
      this.#vertex(tip, up, colour, 1.35);
    }
  }

  /** A random level offset, of up to `reach` metres along each axis. */
  aside(reach: number, y = 0): Vector3 {
    return new Vector3(reach * (2 * this.random() - 1), y, reach * (2 * this.random() - 1));
  }

  finish(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.#positions, 3))
      .setAttribute("normal", new Float32BufferAttribute(this.#normals, 3))
      .setAttribute("color", new Float32BufferAttribute(this.#colours, 3));
  }

  #vertex(at: Vector3, normal: Vector3, colour: Color, brightness: number): void {
    this.#positions.push(...at.toArray());
    this.#normals.push(...normal.toArray());
    this.#colours.push(colour.r * brightness, colour.g * brightness, colour.b * brightness);
  }
}

function grass(model: Builder, colour: Color): void {
  for (let i = 0; i < 5; i++) {
    const foot = model.aside(0.16);
    model.blade(foot, model.aside(0.1, 0.2 + 0.2 * model.random()).add(foot), 0.045, colour);
  }
}

function flower(model: Builder, colour: Color): void {
  const head = new Vector3(0.03, 0.36, 0);
  model.blade(new Vector3(), head, 0.025, stem);
  model.solid(new ConeGeometry(0.055, 0.03, 5), head, colour);
}

function stone(model: Builder, colour: Color): void {
  const shape = new IcosahedronGeometry(0.5, 0).scale(1, 0.65, 0.85);
  model.solid(shape, new Vector3(0, 0.12, 0), colour, 0.15);
}

function bush(model: Builder, colour: Color): void {
  for (let i = 0; i < 3; i++)
    model.solid(new IcosahedronGeometry(0.5, 0), model.aside(0.35, 0.3 + 0.1 * i), colour, 0.15);
}

function tree(model: Builder, colour: Color): void {
  model.solid(new CylinderGeometry(0.16, 0.3, 4, 5, 1, true), new Vector3(0, 1.8, 0), bark);
  model.solid(new IcosahedronGeometry(1.8, 1), new Vector3(0, 4.7, 0), colour, 0.12);
  for (let i = 0; i < 3; i++) {
    const centre = new Vector3(1.3, 3.5 + 0.3 * i, 0).applyAxisAngle(up, 2.2 * i);
    model.solid(new IcosahedronGeometry(1.3, 0), centre, colour, 0.12);
  }
}

function pine(model: Builder, colour: Color): void {
  model.solid(new CylinderGeometry(0.16, 0.26, 3, 5, 1, true), new Vector3(0, 1.3, 0), bark);
  for (let i = 0; i < 4; i++) {
    const tier = new ConeGeometry(2 - 0.4 * i, 3, 7).rotateY(i);
    model.solid(tier, new Vector3(0, 3.1 + 1.47 * i, 0), colour, 0.06);
  }
}

const shapes = new Map(Object.entries({ grass, flower, stone, bush, tree, pine }));

/** The built-in model of that name, in the sandbox's size. Any other name gives a bush. */
export function makePlantModel(name: string, colour: Color): PlantModel & { material: Material } {
  const builder = new Builder();
  (shapes.get(name) ?? bush)(builder, colour);
  return {
    geometry: builder.finish(),
    material: new MeshLambertMaterial({ vertexColors: true }),
    castShadow: name !== "grass" && name !== "flower",
  };
}
