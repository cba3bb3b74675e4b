import { Color, SRGBColorSpace, type Object3D } from "three";
import type { Colour, Transform } from "../geometry.js";

/** Puts an object that seldom moves, and spares it a new matrix in each frame. */
export function place(object: Object3D, { position, rotation }: Transform): void {
  object.position.fromArray(position);
  object.quaternion.fromArray(rotation);
  object.matrixAutoUpdate = false;
  object.updateMatrix();
}

export function colourOf([red, green, blue]: Colour): Color {
  return new Color().setRGB(red, green, blue, SRGBColorSpace);
}
