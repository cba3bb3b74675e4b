import { Daylight, WorldGroup } from "karst/three";
import { ACESFilmicToneMapping, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { Figures } from "./figures.js";
import type { Figure, Play } from "./session.js";

const viewDistance = 600;
/** Drawn pixels for one of CSS, at most. It goes on to the next for as long as frames are slow. */
const pixelRatios = [1.5, 1, 0.7, 0.5];
const slowFrameSeconds = 0.045;
/** By so many the slow frames must outnumber the quick ones. */
const slowFramesToStepDown = 30;
/** Frames are slow on any machine while a world is first meshed. */
const millisecondsOfLoading = 10_000;

/** Draws a world from the player's eye. */
export class View {
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera(70, 1, 0.1, 2 * viewDistance);
  readonly #daylight = new Daylight({ fogDistance: viewDistance });
  readonly #figures = new Figures();
  #shown: { play: Play; group: WorldGroup } | undefined;
  #drawnAt = 0;
  #adaptFrom = Infinity;
  #slowFrames = 0;
  #stepsDown = 0;

  /** Null if the browser gives no WebGL 2. */
  static create(canvas: HTMLCanvasElement): View | null {
    const context = canvas.getContext("webgl2", {
      antialias: devicePixelRatio < 1.5,
      alpha: false,
    });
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

  /** Takes what has been meshed. Call it before `draw`, and now and then while the page is hidden. */
  follow(play: Play, look: { yaw: number; pitch: number }): void {
    if (this.#shown?.play !== play) {
      const group = this.#shown?.group ?? new WorldGroup(play.world, { viewDistance });
      group.setGround(play.ground);
      this.#scene.add(group);
      this.#shown = { play, group };
      this.#adaptFrom = performance.now() + millisecondsOfLoading;
    }
    this.#camera.position.fromArray(play.walker.eye);
    this.#camera.rotation.set(look.pitch, look.yaw, 0, "YXZ");
    this.#shown.group.update(this.#camera);
  }

  draw(figures: Figure[], now: number): void {
    const seconds = (now - this.#drawnAt) / 1000;
    this.#drawnAt = now;
    if (now > this.#adaptFrom) this.#adaptTo(seconds);
    this.#figures.update(figures, seconds);
    this.#daylight.update(this.#camera);
    this.#renderer.render(this.#scene, this.#camera);
  }

  #adaptTo(frameSeconds: number): void {
    this.#slowFrames = Math.max(0, this.#slowFrames + (frameSeconds > slowFrameSeconds ? 1 : -1));
    if (this.#slowFrames < slowFramesToStepDown || this.#stepsDown + 1 === pixelRatios.length)
      return;
    this.#slowFrames = 0;
    this.#stepsDown++;
    this.#daylight.sun.castShadow = false;
    this.#resize();
  }

  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, pixelRatios[this.#stepsDown] ?? 1));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.aspect = innerWidth / innerHeight;
    // An upright phone would otherwise see through a slit.
    this.#camera.fov = this.#camera.aspect < 1 ? 95 : 70;
    this.#camera.updateProjectionMatrix();
  }
}
