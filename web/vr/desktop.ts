// Keyboard and mouse.

import { clamp, DEGREE, drawnAt, wrapped } from "./maths";
import type { Walker, Wish } from "./walker";
import type { World } from "./world";

const EYE_HEIGHT_M = 1.65;
const KEY_TURN_PER_S = 90 * DEGREE;
const TURN_PER_PIXEL = 0.12 * DEGREE;
const STEEPEST = 80 * DEGREE;

/** By their place on the keyboard, so that every layout has them under the left hand. */
const KEYS = {
  ahead: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA"],
  right: ["KeyD"],
  turnLeft: ["ArrowLeft"],
  turnRight: ["ArrowRight"],
  run: ["ShiftLeft", "ShiftRight"],
};

export interface DesktopHandlers {
  isSteering(): boolean;
  /** Called just before the keys change, so that what was held counts for exactly as long as it was held. */
  catchUp(): void;
  proceed(): void;
  mark(): void;
}

export class Desktop {
  pitch = 0;
  private readonly held = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly walker: Walker,
    handlers: DesktopHandlers,
  ) {
    const canvas = world.renderer.domElement;
    addEventListener("keydown", (event) => {
      if (event.target instanceof HTMLTextAreaElement || event.ctrlKey || event.metaKey || event.altKey) return;
      if (handlers.isSteering() && event.code.startsWith("Arrow")) event.preventDefault();
      if (event.repeat) return;
      handlers.catchUp();
      this.held.add(event.code);
      if (event.key === "Enter" && !(event.target instanceof HTMLButtonElement)) handlers.proceed();
      if (event.key.toLowerCase() === "m") handlers.mark();
    });
    addEventListener("keyup", (event) => {
      handlers.catchUp();
      this.held.delete(event.code);
    });
    addEventListener("blur", () => {
      handlers.catchUp();
      this.held.clear();
    });
    document.addEventListener("pointerlockchange", () => {
      document.body.classList.toggle("steering", document.pointerLockElement === canvas);
    });
    canvas.addEventListener("click", () => handlers.isSteering() && this.takeMouse());
    canvas.addEventListener("mousemove", ({ movementX, movementY, buttons }) => {
      if (!handlers.isSteering() || (document.pointerLockElement !== canvas && buttons === 0)) return;
      walker.heading = wrapped(walker.heading - movementX * TURN_PER_PIXEL);
      this.pitch = clamp(this.pitch - movementY * TURN_PER_PIXEL, -STEEPEST, STEEPEST);
    });
  }

  /** A browser may refuse. Dragging then looks about. */
  takeMouse(): void {
    this.world.renderer.domElement.requestPointerLock?.()?.catch(() => {});
  }

  private holds(action: keyof typeof KEYS): number {
    return KEYS[action].some((code) => this.held.has(code)) ? 1 : 0;
  }

  steer(elapsed_s: number): Wish {
    const turning = this.holds("turnLeft") - this.holds("turnRight");
    this.walker.heading = wrapped(this.walker.heading + turning * KEY_TURN_PER_S * elapsed_s);
    const [ahead, left] = [this.holds("ahead") - this.holds("back"), this.holds("left") - this.holds("right")];
    const length = Math.hypot(ahead, left) || 1;
    return { ahead: ahead / length, left: left / length, runs: this.holds("run") > 0 };
  }

  placeCamera(): void {
    const { rig, camera } = this.world;
    rig.position.copy(drawnAt(this.walker.at, this.walker.z_m));
    rig.rotation.y = this.walker.heading - Math.PI / 2;
    camera.position.set(0, EYE_HEIGHT_M, 0);
    camera.rotation.set(this.pitch, 0, 0);
  }
}
