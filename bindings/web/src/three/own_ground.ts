import { BufferAttribute, BufferGeometry, Mesh, type Material } from "three";
import type { TriangleMesh } from "../geometry.js";
import { setGroundAttributes } from "./ground_material.js";

/** Ordinary ground with flat faces, all of the first entry in a ground material's palette. */
export function makeOwnGround(
  mesh: TriangleMesh,
  material: Material,
): Mesh<BufferGeometry, Material> {
  const origin = Array.from({ length: 3 }, (_, axis) => mesh.positions[axis] ?? 0);
  const local = Float32Array.from(mesh.positions, (metres, i) => metres - (origin[i % 3] ?? 0));
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(Uint32Array.from(mesh.indices), 1))
    .setAttribute("position", new BufferAttribute(local, 3))
    .toNonIndexed();
  geometry.computeVertexNormals();
  const weights = new Uint8Array(4 * mesh.indices.length).map((_, i) => (i % 4 === 0 ? 255 : 0));
  setGroundAttributes(geometry, [1, 0, 0, 0], weights, origin);
  const ground = new Mesh(geometry, material);
  ground.position.fromArray(origin);
  ground.receiveShadow = true;
  return ground;
}
