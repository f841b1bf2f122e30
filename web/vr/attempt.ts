// One trial while it runs: its clock, the participant's walk, the poses that are sent, and its sounds.

import { Vector3 } from "three";
import type { Link } from "./link";
import type { Point, Pose, Trial } from "./protocol";
import type { Soundscape } from "./sound/soundscape";
import { headAnglesOf, inDegrees, type Walker, type Wish } from "./walker";
import type { World } from "./world";

/** Poses go out in batches no older than this. */
const SEND_EVERY_S = 0.04;
const STEP_LENGTH_M = 0.75;

export class Attempt {
  /** It never runs backwards. */
  time_s = Number.NEGATIVE_INFINITY;
  /** The serial of the last correction. */
  correction = 0;
  private poses: Pose[] = [];
  private sent_s = Number.NEGATIVE_INFINITY;
  private recorded_s = Number.NEGATIVE_INFINITY;
  private sinceStep_m = 0;

  constructor(
    private readonly link: Link,
    private readonly world: World,
    private readonly walker: Walker,
    private readonly trial: Trial,
    private readonly origin: Point,
    private readonly origin_s: number,
    readonly sounds: Soundscape | null,
  ) {}

  walk(now_ms: number, elapsed_s: number, wish: Wish): void {
    const { trial, walker, world } = this;
    const time_s = this.link.serverTimeAt(now_ms) - this.origin_s;
    if (time_s > this.time_s) this.time_s = time_s;
    if (Number.isFinite(this.time_s)) this.sounds?.playCues(this.time_s);
    const walked_s = Math.min(elapsed_s, Math.max(this.time_s, 0));
    walker.walk(wish, wish.runs ? trial.run_m_s : trial.walk_m_s, walked_s, trial.solid_people ? world.people : []);
    this.sinceStep_m += walker.speed_m_s * walked_s;
    if (this.sinceStep_m > STEP_LENGTH_M) {
      this.sinceStep_m %= STEP_LENGTH_M;
      this.sounds?.footstep([...walker.at, walker.z_m], walker.speed_m_s);
    }
  }

  /** To be called once the camera is in place. */
  record(): void {
    const { time_s, walker, origin } = this;
    if (time_s < 0 || time_s <= this.recorded_s) return;
    this.recorded_s = time_s;
    const at: Point = [walker.at[0] + origin[0], walker.at[1] + origin[1]];
    const [yaw, pitch, roll] = headAnglesOf(this.world.camera).map(inDegrees);
    const pose: Pose = {
      time_s,
      at,
      heading_deg: inDegrees(walker.heading),
      head: [...at, this.world.camera.getWorldPosition(new Vector3()).y, yaw, pitch, roll],
    };
    this.poses.push(pose);
    if (time_s - this.sent_s >= SEND_EVERY_S) this.flush();
  }

  flush(): void {
    if (this.poses.length > 0) this.link.send({ type: "poses", correction: this.correction, poses: this.poses });
    this.poses = [];
    this.sent_s = this.time_s;
  }
}
