import {
  DataArrayTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
  SRGBColorSpace,
} from "three";

const side = 512;

/** The game's images for materials, as the layers of one texture. */
export class GroundImages {
  /** Null if there are none. */
  readonly texture: DataArrayTexture | null = null;
  readonly #names: string[];

  constructor(images: Record<string, CanvasImageSource>) {
    this.#names = Object.keys(images);
    if (this.#names.length === 0) return;
    const canvas = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
    if (!canvas) throw new Error("there is no 2D canvas to read the textures with");
    const texels = new Uint8Array(4 * side * side * this.#names.length);
    Object.values(images).forEach((image, layer) => {
      canvas.clearRect(0, 0, side, side);
      canvas.drawImage(image, 0, 0, side, side);
      texels.set(canvas.getImageData(0, 0, side, side).data, 4 * side * side * layer);
    });
    this.texture = Object.assign(new DataArrayTexture(texels, side, side, this.#names.length), {
      wrapS: RepeatWrapping,
      wrapT: RepeatWrapping,
      magFilter: LinearFilter,
      minFilter: LinearMipmapLinearFilter,
      generateMipmaps: true,
      anisotropy: 4,
      colorSpace: SRGBColorSpace,
    });
    this.texture.needsUpdate = true;
  }

  /** The layer of the image with this name, or -1. */
  layerOf(name: string): number {
    return this.#names.indexOf(name);
  }
}
