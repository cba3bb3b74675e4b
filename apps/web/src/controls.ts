import type { Vec3 } from "karst";
import { element } from "./elements.js";
import type { WalkInput } from "./walker.js";

/** Metres a second. */
const walkSpeed = 4.5;
const runSpeed = 8;
/** Radians for a pixel. */
const mouseTurn = 0.0025;
const dragTurn = 0.006;
const steepestPitch = 1.55;

/** A button's state. A press that ends before the next frame counts too. */
class Trigger {
  #isDown = false;
  #wasPressed = false;

  set(isDown: boolean): void {
    this.#isDown = isDown;
    this.#wasPressed ||= isDown;
  }

  take(): boolean {
    const isActive = this.#isDown || this.#wasPressed;
    this.#wasPressed = false;
    return isActive;
  }
}

interface DragHandlers {
  start?(event: PointerEvent): void;
  move?(event: PointerEvent, right: number, down: number): void;
  end?(): void;
}

/** Follows one finger or mouse from its press on the element, wherever it then goes. */
function onDrag(target: HTMLElement, handlers: DragHandlers): void {
  let last: PointerEvent | undefined;
  target.addEventListener("pointerdown", (event) => {
    if (last || document.pointerLockElement) return;
    last = event;
    target.setPointerCapture(event.pointerId);
    handlers.start?.(event);
  });
  target.addEventListener("pointermove", (event) => {
    if (event.pointerId !== last?.pointerId || document.pointerLockElement) return;
    handlers.move?.(event, event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  });
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
    target.addEventListener(type, (event) => {
      if (event.pointerId !== last?.pointerId) return;
      last = undefined;
      handlers.end?.();
    });
  }
}

/** Turns the keyboard, the mouse and touches into where the player looks and what they do. */
export class Controls {
  /** Radians. With both at 0 the player looks along −Z. */
  yaw = 0;
  pitch = -0.2;
  readonly #keys = new Set<string>();
  readonly #tool = new Trigger();
  readonly #jump = new Trigger();
  #stick = { right: 0, ahead: 0 };

  constructor(canvas: HTMLCanvasElement) {
    this.#listenToKeys();
    this.#listenToMouse(canvas);
    this.#listenToTouch(canvas);
  }

  get aim(): Vec3 {
    const level = Math.cos(this.pitch);
    return [-Math.sin(this.yaw) * level, Math.sin(this.pitch), -Math.cos(this.yaw) * level];
  }

  lookAt(target: Vec3, eye: Vec3): void {
    const [x, y, z] = [target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]];
    this.yaw = Math.atan2(-x, -z);
    this.pitch = Math.min(Math.max(Math.atan2(y, Math.hypot(x, z)), -steepestPitch), steepestPitch);
  }

  takeWalk(): WalkInput {
    const held = (...codes: string[]): number => Number(codes.some((code) => this.#keys.has(code)));
    const right = this.#stick.right + held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft");
    const ahead = this.#stick.ahead + held("KeyW", "ArrowUp") - held("KeyS", "ArrowDown");
    const speed = held("ShiftLeft", "ShiftRight") ? runSpeed : walkSpeed;
    const scale = speed / Math.max(1, Math.hypot(right, ahead));
    const [sin, cos] = [scale * Math.sin(this.yaw), scale * Math.cos(this.yaw)];
    // A swimmer goes down by looking down.
    const down = ahead > 0 && this.pitch < -0.6 ? -speed : 0;
    const velocity: Vec3 = [right * cos - ahead * sin, down, -right * sin - ahead * cos];
    return { velocity, jump: this.#jump.take() };
  }

  /** Whether the tool's button is down, or has been since the last call. */
  takeTool(): boolean {
    return this.#tool.take();
  }

  #turn(right: number, down: number, radians: number): void {
    this.yaw -= right * radians;
    this.pitch = Math.min(Math.max(this.pitch - down * radians, -steepestPitch), steepestPitch);
  }

  #listenToKeys(): void {
    for (const type of ["keydown", "keyup"] as const) {
      addEventListener(type, (event) => {
        const isDown = type === "keydown";
        if (isDown && event.target instanceof Element && event.target.closest("form, select"))
          return;
        if (isDown) this.#keys.add(event.code);
        else this.#keys.delete(event.code);
        if (event.code === "Space") this.#jump.set(isDown);
        if (event.code === "KeyE") this.#tool.set(isDown);
      });
    }
    addEventListener("blur", () => {
      this.#keys.clear();
      this.#jump.set(false);
      this.#tool.set(false);
    });
  }

  #listenToMouse(canvas: HTMLCanvasElement): void {
    const isLocked = (): boolean => document.pointerLockElement === canvas;
    // Where the browser refuses, as in a frame, dragging looks around and E uses the tool.
    const lock = async (): Promise<void> => canvas.requestPointerLock();
    canvas.addEventListener("pointerup", ({ pointerType }) => {
      if (pointerType === "mouse" && !isLocked()) lock().catch(() => undefined);
    });
    canvas.addEventListener("mousedown", ({ button }) => {
      if (button === 0 && isLocked()) this.#tool.set(true);
    });
    canvas.addEventListener("mouseup", ({ button }) => {
      if (button === 0) this.#tool.set(false);
    });
    canvas.addEventListener("mousemove", ({ movementX, movementY }) => {
      if (isLocked()) this.#turn(movementX, movementY, mouseTurn);
    });
    document.addEventListener("pointerlockchange", () => {
      document.body.classList.toggle("has-pointer", isLocked());
      this.#tool.set(false);
    });
  }

  #listenToTouch(canvas: HTMLCanvasElement): void {
    const { classList } = document.body;
    classList.toggle("has-touch", matchMedia("(pointer: coarse)").matches);
    canvas.addEventListener("pointerdown", ({ pointerType }) => {
      classList.toggle("has-touch", pointerType !== "mouse");
    });
    const move = (_: PointerEvent, right: number, down: number): void =>
      this.#turn(right, down, dragTurn);
    onDrag(canvas, { move });
    for (const [id, trigger] of Object.entries({ use: this.#tool, jump: this.#jump })) {
      const button = element(id, HTMLElement);
      onDrag(button, { start: () => trigger.set(true), move, end: () => trigger.set(false) });
      button.oncontextmenu = (event) => event.preventDefault();
    }

    const stick = element("stick", HTMLElement);
    const push = (right: number, ahead: number): void => {
      const size = Math.max(1, Math.hypot(right, ahead));
      this.#stick = { right: right / size, ahead: ahead / size };
      const shift = `${(65 * right) / size}% ${(-65 * ahead) / size}%`;
      element("knob", HTMLElement).style.translate = shift;
    };
    const follow = ({ clientX, clientY }: PointerEvent): void => {
      const { left, top, width } = stick.getBoundingClientRect();
      push((3 * (clientX - left)) / width - 1.5, 1.5 - (3 * (clientY - top)) / width);
    };
    onDrag(stick, { start: follow, move: follow, end: () => push(0, 0) });
  }
}
