import { Daylight, WorldGroup } from "karst/three";
import { ACESFilmicToneMapping, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { Figures } from "./figures.js";
import type { Figure, Play } from "./session.js";

const viewDistance = 600;

/** Draws a world from the player's eye. */
export class View {
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera(70, 1, 0.1, 2 * viewDistance);
  readonly #daylight = new Daylight({ fogDistance: viewDistance });
  readonly #figures = new Figures();
  #shown: { play: Play; group: WorldGroup } | undefined;

  /** Null if the browser gives no WebGL 2. */
  static create(canvas: HTMLCanvasElement): View | null {
    const context = canvas.getContext("webgl2", { antialias: devicePixelRatio < 1.5, alpha: false });
    return context && new View(new WebGLRenderer({ canvas, context }));
  }

  private constructor(renderer: WebGLRenderer) {
    this.#renderer = renderer;
    renderer.toneMapping = ACESFilmicToneMapping;
    renderer.shadowMap.enabled = !matchMedia("(pointer: coarse)").matches;
    this.#scene.fog = this.#daylight.fog;
    this.#scene.add(this.#daylight, this.#figures);
    this.#resize();
    addEventListener("resize", () => this.#resize());
  }

  /** Takes what has been meshed. Call it after each update, also while nothing is drawn. */
  follow(play: Play, look: { yaw: number; pitch: number }): void {
    if (this.#shown?.play !== play) {
      const group = this.#shown?.group ?? new WorldGroup(play.world, { viewDistance });
      group.setGround(play.ground);
      this.#scene.add(group);
      this.#shown = { play, group };
    }
    this.#camera.position.fromArray(play.walker.eye);
    this.#camera.rotation.set(look.pitch, look.yaw, 0, "YXZ");
    this.#shown.group.update(this.#camera);
  }

  draw(figures: Figure[], seconds: number): void {
    this.#figures.update(figures, seconds);
    this.#daylight.update(this.#camera);
    this.#renderer.render(this.#scene, this.#camera);
  }

  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 1.5));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.aspect = innerWidth / innerHeight;
    // An upright phone would otherwise see through a slit.
    this.#camera.fov = this.#camera.aspect < 1 ? 95 : 70;
    this.#camera.updateProjectionMatrix();
  }
}
