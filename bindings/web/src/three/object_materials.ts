import { MeshStandardMaterial, RepeatWrapping, SRGBColorSpace, Texture } from "three";
import type { MaterialDef } from "../definitions.js";
import type { Finish } from "../volume.js";
import { colourOf } from "./placement.js";

function loadImage(material: MeshStandardMaterial, file: Uint8Array<ArrayBuffer>): void {
  const texture = new Texture();
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.colorSpace = SRGBColorSpace;
  texture.flipY = false;
  material.addEventListener("dispose", () => texture.dispose());
  createImageBitmap(new Blob([file])).then(
    (image) => {
      texture.image = image;
      texture.needsUpdate = true;
      material.map = texture;
      material.needsUpdate = true;
    },
    (error: unknown) => console.warn("Karst cannot read an object's image:", error),
  );
}

/** A material for each of an object's finishes. One that names a material has its colour. */
export function makeObjectMaterials(
  finishes: Finish[],
  palette: Required<MaterialDef>[],
): MeshStandardMaterial[] {
  return finishes.map(({ name, colour, image }) => {
    const material = new MeshStandardMaterial({ name, roughness: 0.85, vertexColors: true });
    const named = palette.find((each) => each.name === name);
    material.color = colourOf(colour);
    if (image) loadImage(material, image);
    else if (named) material.color.multiply(colourOf(named.colour));
    return material;
  });
}
