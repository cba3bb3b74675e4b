// The page of browser.test.ts: a pack that is kept in the browser's storage, and dug by clicks.
import * as THREE from "three";
import { load, openSave, type Vec3 } from "karst";
import { Daylight, WorldGroup } from "karst/three";

function magenta(): CanvasImageSource {
  const canvas = new OffscreenCanvas(1, 1);
  canvas
    .getContext("2d")
    ?.putImageData(new ImageData(Uint8ClampedArray.of(255, 0, 255, 255), 1), 0, 0);
  return canvas;
}

const karst = await load();
const pack = await (await fetch("level.pack")).arrayBuffer();
// So long that only the page's closing can have saved a dig.
const world = karst.World.fromPack(pack, { save: await openSave("level"), saveInterval: 3600 });

const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(innerWidth, innerHeight);
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);
document.body.style.margin = "0";
const camera = new THREE.PerspectiveCamera(60, innerWidth / innerHeight, 0.1, 2000);
const daylight = new Daylight({ fogDistance: 500 });
let group = new WorldGroup(world, { viewDistance: 160, detailDistance: 8 });
const scene = new THREE.Scene().add(group, daylight);
scene.fog = daylight.fog;

addEventListener("pointerdown", ({ clientX, clientY }) => {
  const caster = new THREE.Raycaster();
  const at = new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  caster.setFromCamera(at, camera);
  const hit = world.ray(caster.ray.origin, caster.ray.direction);
  if (hit) world.dig(hit.point, 1.8);
});

const game = {
  world,

  look(from: Vec3, at: Vec3): void {
    camera.position.set(...from);
    camera.lookAt(...at);
    camera.updateMatrixWorld();
  },

  /** Draws one picture with all meshed, and tells whether some frames had left work for later. */
  draw(): boolean {
    for (let frame = 0; frame < 3; frame++) {
      group.update(camera);
      world.update(1 / 60);
    }
    const wasSpread = world.stats().meshing;
    world.setMeshBudget({ startUp: Infinity, streaming: Infinity, edits: Infinity });
    world.update(1 / 60);
    world.setMeshBudget({});
    group.update(camera);
    daylight.update(camera);
    renderer.render(scene, camera);
    return wasSpread;
  },

  /** The mean colour of a few pixels in the picture's middle. */
  centre(): Vec3 {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas?.drawImage(
      renderer.domElement,
      innerWidth / 2 - 2,
      innerHeight / 2 - 2,
      4,
      4,
      0,
      0,
      1,
      1,
    );
    const [red = 0, green = 0, blue = 0] = canvas?.getImageData(0, 0, 1, 1).data ?? [];
    return [red, green, blue];
  },

  /** How far the meshes are from the camera, in the picture's middle. */
  depth(): number | undefined {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(new THREE.Vector2(), camera);
    return caster.intersectObjects(group.getObjectByName("ground")?.children ?? [])[0]?.distance;
  },

  /** Gives how many of two saves that were opened under one name can be written. */
  async openTwiceAtOnce(): Promise<number> {
    const opened = await Promise.allSettled([openSave("twice"), openSave("twice")]);
    const writes = await Promise.allSettled(
      opened.flatMap((each) => (each.status === "fulfilled" ? [each.value.write([])] : [])),
    );
    await karst.deleteSave("twice");
    return writes.filter((write) => write.status === "fulfilled").length;
  },

  /** Draws the same world anew, with a magenta image for a texture. */
  retexture(name: string): void {
    group.dispose();
    group = new WorldGroup(world, {
      viewDistance: 30,
      detailDistance: 8,
      textures: { [name]: magenta() },
    });
    scene.add(group);
  },
};

export type Game = typeof game;
Object.assign(globalThis, { game });
