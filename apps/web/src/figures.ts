import { CapsuleGeometry, Color, Group, Mesh, MeshStandardMaterial } from "three";
import { SphereGeometry, Vector3, type BufferGeometry } from "three";
import type { Figure } from "./session.js";

const glidePerSecond = 10;
const leapMetres = 10;

const body = new CapsuleGeometry(0.35, 1.1, 6, 16).translate(0, 0.9, 0);
const ball = new SphereGeometry(0.12);

function colourOf({ kind, id }: Figure): Color {
  if (kind === "player") return new Color().setHSL((id * 0.618) % 1, 0.75, 0.4);
  return new Color(kind === "creature" ? 0x6b5a7a : 0x303030);
}

/** Draws the other players, the creatures and what is thrown. Each glides to where it was seen. */
export class Figures extends Group {
  readonly #meshes = new Map<string, Mesh<BufferGeometry, MeshStandardMaterial>>();

  update(figures: Figure[], seconds: number): void {
    const gone = new Map(this.#meshes);
    for (const figure of figures) {
      const key = `${figure.kind} ${figure.id}`;
      const seen = new Vector3(...figure.position);
      const { position } = this.#meshes.get(key) ?? this.#make(key, figure);
      const glides = gone.delete(key) && position.distanceTo(seen) < leapMetres;
      position.lerp(seen, glides ? Math.min(1, seconds * glidePerSecond) : 1);
    }
    for (const [key, mesh] of gone) {
      mesh.removeFromParent().material.dispose();
      this.#meshes.delete(key);
    }
  }

  #make(key: string, figure: Figure): Mesh {
    const material = new MeshStandardMaterial({ color: colourOf(figure), roughness: 0.6 });
    const mesh = new Mesh(figure.kind === "projectile" ? ball : body, material);
    mesh.castShadow = true;
    this.#meshes.set(key, mesh);
    this.add(mesh);
    return mesh;
  }
}
