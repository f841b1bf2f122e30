// A headset and its controllers, through WebXR.

import { Quaternion, type Vector3 } from "three";
import { DEGREE, drawnAt, wrapped } from "./maths";
import { anglesOf, type Walker, type Wish } from "./walker";
import type { World } from "./world";

/** Turning by jumps upsets the stomach far less than turning smoothly. */
const SNAP = 30 * DEGREE;
const [SNAP_FROM, SNAP_AGAIN_BELOW] = [0.7, 0.3];
const DEAD_ZONE = 0.15;
/** Someone who sets off with their head further round than this has turned on their own feet. */
const BODY_FOLLOWS_FROM = 45 * DEGREE;
const HOLD_TO_STOP_S = 2;
/** Buttons of the standard WebXR gamepad: the trigger, the grip, A or X, and B or Y. */
const [TRIGGER, GRIP, LOWER, UPPER] = [0, 1, 4, 5];

export interface HeadsetHandlers {
  proceed(): void;
  feelsSick(): void;
  stop(): void;
  /** The headset was taken off or put on, or its own menu opened or closed. */
  shown(isVisible: boolean): void;
  changed(): void;
}

const turnOf = ({ x, y, z, w }: DOMPointReadOnly) => new Quaternion(x, y, z, w);

/** To the right and backwards. Controllers without a stick have a touchpad. */
function stickOf({ axes }: Gamepad): [number, number] {
  const first = axes.length > 3 && (axes[2] || axes[3]) ? 2 : 0;
  return [axes[first] ?? 0, axes[first + 1] ?? 0];
}

export class Headset {
  private session: XRSession | null = null;
  /** Where the head last was in the real room; null if it must be found afresh. */
  private head: Vector3 | null = null;
  private wasPressed = true;
  private wasWalking = false;
  private hasSnapped = false;
  private upperHeld_s = 0;

  constructor(
    private readonly world: World,
    private readonly walker: Walker,
    private readonly handlers: HeadsetHandlers,
  ) {}

  static async isAvailable(): Promise<boolean> {
    return (await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false)) ?? false;
  }

  get isOn(): boolean {
    return this.world.renderer.xr.isPresenting;
  }

  async enter(): Promise<void> {
    if (this.session) return;
    const features = { requiredFeatures: ["local-floor"] };
    const session = await (navigator.xr as XRSystem).requestSession("immersive-vr", features);
    const { xr } = this.world.renderer;
    this.session = session;
    this.recentre();
    await xr.setSession(session);
    xr.getReferenceSpace()?.addEventListener("reset", () => this.recentre());
    session.addEventListener("visibilitychange", () => this.handlers.shown(session.visibilityState === "visible"));
    session.addEventListener("end", () => {
      this.session = null;
      this.handlers.changed();
    });
    this.handlers.changed();
  }

  /** From the next frame, the head is where the walker is, and faces the same way. */
  recentre(): void {
    this.head = null;
  }

  /** Reads the head and the controllers. Real steps move the walker as the stick does, up to the walls. */
  steer(frame: XRFrame, elapsed_s: number): Wish {
    const { rig, camera, renderer } = this.world;
    const space = renderer.xr.getReferenceSpace() as XRReferenceSpace;
    const viewer = frame.getViewerPose(space);
    if (!viewer) return { ahead: 0, left: 0, runs: false };
    const { position, orientation } = viewer.transform;
    camera.position.set(position.x, position.y, position.z);
    camera.quaternion.copy(turnOf(orientation));
    const [headYaw] = anglesOf(camera.quaternion);
    if (this.head) {
      const step = camera.position.clone().sub(this.head).applyEuler(rig.rotation);
      this.walker.shift([step.x, -step.z]);
    } else rig.rotation.y = this.walker.heading - headYaw;
    this.head = camera.position.clone();

    const sources = [...frame.session.inputSources];
    const wish = this.readSticks(sources, headYaw);
    this.readButtons(sources, elapsed_s);
    return wish;
  }

  private readSticks(sources: XRInputSource[], headYaw: number): Wish {
    const { walker, world } = this;
    const pads = sources.filter((source) => source.gamepad && source.gamepad.axes.length > 1);
    const walking = pads.find((source) => source.handedness === "left") ?? pads[0];
    const turning = pads.find((source) => source !== walking) ?? walking;
    const [sideways, back] = walking ? stickOf(walking.gamepad as Gamepad) : [0, 0];
    const [turn] = turning ? stickOf(turning.gamepad as Gamepad) : [0];

    if (Math.abs(turn) > SNAP_FROM && !this.hasSnapped) {
      world.rig.rotation.y -= SNAP * Math.sign(turn);
      walker.heading = wrapped(walker.heading - SNAP * Math.sign(turn));
    }
    this.hasSnapped = Math.abs(turn) > (this.hasSnapped ? SNAP_AGAIN_BELOW : SNAP_FROM);

    // A lone controller's stick turns, and so cannot step sideways.
    const right = turning === walking ? 0 : sideways;
    const tilt = Math.hypot(right, back);
    const isWalking = tilt > DEAD_ZONE;
    const facing = wrapped(world.rig.rotation.y + headYaw);
    if (isWalking && !this.wasWalking && Math.abs(wrapped(facing - walker.heading)) > BODY_FOLLOWS_FROM)
      walker.heading = facing;
    this.wasWalking = isWalking;
    const gain = isWalking ? (Math.min(tilt, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / tilt : 0;
    return {
      ahead: -back * gain,
      left: -right * gain,
      runs: sources.some((source) => source.gamepad?.buttons[GRIP]?.pressed),
    };
  }

  private readButtons(sources: XRInputSource[], elapsed_s: number): void {
    const isDown = (button: number) => sources.some((source) => source.gamepad?.buttons[button]?.pressed);
    const isPressed = isDown(TRIGGER) || isDown(LOWER);
    if (isPressed && !this.wasPressed) this.handlers.proceed();
    this.wasPressed = isPressed;

    const before_s = this.upperHeld_s;
    this.upperHeld_s = isDown(UPPER) ? before_s + Math.min(elapsed_s, HOLD_TO_STOP_S / 4) : 0;
    if (before_s === 0 && this.upperHeld_s > 0) this.handlers.feelsSick();
    if (before_s < HOLD_TO_STOP_S && this.upperHeld_s >= HOLD_TO_STOP_S) this.handlers.stop();
  }

  /** Moves the real room so that the head is over the walker. */
  placeCamera(): void {
    const { rig, camera } = this.world;
    const overFloor = camera.position.clone().setY(0).applyEuler(rig.rotation);
    rig.position.copy(drawnAt(this.walker.at, this.walker.z_m)).sub(overFloor);
  }
}
