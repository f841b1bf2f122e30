// Where a figure's feet are, and how strongly it shows each state. A foot that bears weight stays where it was put down,
// and the GPU bends the legs to reach it (pose.ts), so feet cannot skate at any speed or in any turn. Walking, running,
// shuffling and turning on the spot are all the same rule: step when the foot is out of place, to where it will be needed.

import { clamp, DEGREE, mix, ramp, toward, wrapped } from "../maths";
import type { State } from "../protocol";

/** The texels that hold a gait, for the shaders. */
export const GAIT = ["root", "left", "right", "motion", "mood", "swings"] as const;

/** What the simulation says of someone at this instant. Headings are radians. */
export interface Motion {
  x: number;
  y: number;
  /** The height of the floor under them. */
  z: number;
  vx: number;
  vy: number;
  heading: number;
  state: State;
}

/** At rest, a smaller change of heading only turns the head. */
const TURN_FROM = 45 * DEGREE;
const SPOT_TURN_PER_S = 110 * DEGREE;
const WALKING_TURN_PER_S = 330 * DEGREE;
/** In body scales: a foot further than this from its place wants a step, and one further than that cannot stay down. */
const SLACK_M = 0.05;
const REACH_M = 0.58;
/** The share of its swing after which a foot only sinks, so that it is still when it touches. */
const PLACED_BY = 0.92;
/** Walking starts to give way to running: for the calm, and for those who have had a fright. */
const RUNS_FROM_M_S = 1.9;
const FLEES_FROM_M_S = 1.2;
const FALL_S = 0.9;
/** Someone who moves further than this in one frame is put down afresh. */
const JUMP_M = 0.6;

/** Returns where the next texel goes. */
function put(texels: Float32Array, at: number, r: number, g: number, b: number, a: number): number {
  texels[at] = r;
  texels[at + 1] = g;
  texels[at + 2] = b;
  texels[at + 3] = a;
  return at + 4;
}

class Foot {
  x = 0;
  y = 0;
  heading = 0;
  lift_m = 0;
  /** From 0 at lift-off to 1 while it is down. */
  swing = 1;

  constructor(readonly side: number) {}
}

export class Gait {
  readonly feet = [new Foot(1), new Foot(-1)];
  x = Number.NaN;
  y = Number.NaN;
  z = 0;
  heading = 0;
  /** A foot came down in the last advance. */
  hasJustLanded = false;
  private vx = 0;
  private vy = 0;
  private speed = 0;
  private turning = 0;
  private isTurning = false;
  /** The foot that steps next, and the share of a stride since the last one lifted. */
  private next = 0;
  private sinceStep = 1;
  private run = 0;
  private applause = 0;
  private fright = 0;
  private fall = 0;
  private glance = 0;
  private frightened_s = 0;
  /** Those who have had a fright stay on edge. */
  private unease = 0;

  constructor(private readonly scale: number) {}

  advance(motion: Motion, elapsed_s: number): void {
    if (!((motion.x - this.x) ** 2 + (motion.y - this.y) ** 2 < JUMP_M ** 2)) this.putDown(motion);
    this.x = motion.x;
    this.y = motion.y;
    this.z = motion.z;
    const ease = Math.min(8 * elapsed_s, 1);
    this.vx += (motion.vx - this.vx) * ease;
    this.vy += (motion.vy - this.vy) * ease;
    this.speed = Math.sqrt(this.vx * this.vx + this.vy * this.vy);
    this.blend(motion.state, elapsed_s);
    if (elapsed_s <= 0) return;
    this.turn(motion, elapsed_s);
    this.step(elapsed_s);
  }

  private putDown(motion: Motion): void {
    const isNew = Number.isNaN(this.x);
    Object.assign(this, { x: motion.x, y: motion.y, vx: motion.vx, vy: motion.vy, heading: motion.heading });
    if (isNew) this.blend(motion.state, FALL_S);
    for (const foot of this.feet) {
      this.carry(foot, 0.12 * foot.side, 1);
      foot.swing = 1;
      foot.lift_m = 0;
    }
  }

  private blend(state: State, elapsed_s: number): void {
    const runsFrom = mix(RUNS_FROM_M_S, FLEES_FROM_M_S, this.unease);
    this.run = toward(this.run, state === "run" ? 1 : ramp(runsFrom, runsFrom + 0.4, this.speed), 2.5 * elapsed_s);
    this.applause = toward(this.applause, state === "applaud" ? 1 : 0, 1.6 * elapsed_s);
    this.fright = toward(this.fright, state === "startled" ? 1 : 0, (state === "startled" ? 5 : 1.2) * elapsed_s);
    this.unease = Math.max(this.unease, this.fright);
    this.frightened_s = this.fright > 0 ? this.frightened_s + elapsed_s : 0;
    this.fall = toward(this.fall, state === "fallen" ? 1 : 0, elapsed_s / FALL_S);
  }

  private turn(motion: Motion, elapsed_s: number): void {
    const off = wrapped(motion.heading - this.heading);
    const going = this.fall > 0 ? 1 : ramp(0.1, 0.7, this.speed);
    if (Math.abs(off) > TURN_FROM || motion.state === "turn") this.isTurning = true;
    else if (Math.abs(off) < 3 * DEGREE) this.isTurning = false;
    const most = mix(this.isTurning ? SPOT_TURN_PER_S : 0, WALKING_TURN_PER_S, going) * elapsed_s;
    const turned = clamp(off * Math.min(9 * elapsed_s, 1), -most, most);
    this.heading = wrapped(this.heading + turned);
    const ease = Math.min(6 * elapsed_s, 1);
    this.turning += (turned / elapsed_s - this.turning) * ease;
    this.glance += (clamp(off + 0.15 * this.turning, -1, 1) - this.glance) * ease;
  }

  /** Moves the foot a share of the way to its place beside where the body will be after `ahead_s`. */
  private carry(foot: Foot, ahead_s: number, share: number): void {
    const heading = this.heading + clamp(this.turning * ahead_s, -0.5, 0.5);
    const out = foot.side * this.scale * mix(0.105, 0.07, Math.min(this.speed, 1));
    foot.x += (this.x + this.vx * ahead_s - out * Math.sin(heading) - foot.x) * share;
    foot.y += (this.y + this.vy * ahead_s + out * Math.cos(heading) - foot.y) * share;
    foot.heading += wrapped(heading - foot.heading) * share;
  }

  private isOutOfPlace(foot: Foot): boolean {
    const out = foot.side * this.scale * 0.105;
    const dx = this.x - out * Math.sin(this.heading) - foot.x;
    const dy = this.y + out * Math.cos(this.heading) - foot.y;
    return dx * dx + dy * dy > (SLACK_M * this.scale) ** 2 || Math.abs(wrapped(this.heading - foot.heading)) > 0.2;
  }

  private isOverstretched(foot: Foot): boolean {
    return foot.swing >= 1 && (foot.x - this.x) ** 2 + (foot.y - this.y) ** 2 > (REACH_M * this.scale) ** 2;
  }

  private step(elapsed_s: number): void {
    const pace = this.speed / this.scale;
    const stridesPerS = mix(
      Math.max(0.85 * Math.sqrt(pace), 0.8 + 0.25 * Math.abs(this.turning)),
      1.2 + 0.07 * pace,
      this.run,
    );
    // The share of a stride that a foot is in the air. Above a half, both are for a moment: a run.
    const aloft = mix(mix(0.33, 0.41, Math.min(pace, 1)), Math.min(0.54 + 0.035 * pace, 0.75), this.run);
    const strides = stridesPerS * elapsed_s;

    this.sinceStep += strides;
    const due = this.feet[this.next];
    const other = this.feet[1 - this.next];
    if (due.swing >= 1 && (this.sinceStep >= 0.5 || this.isOverstretched(due))) {
      if (pace > 0.3 || this.isOutOfPlace(due)) this.lift(this.next);
      else if (other.swing >= 1 && this.isOutOfPlace(other)) this.lift(1 - this.next);
    } else if (this.isOverstretched(other)) this.lift(1 - this.next);

    this.hasJustLanded = false;
    for (const foot of this.feet) {
      if (foot.swing >= 1) continue;
      const before = ramp(0, PLACED_BY, foot.swing);
      foot.swing = Math.min(foot.swing + strides / aloft, 1);
      this.hasJustLanded ||= foot.swing === 1;
      const ahead_s = ((1 - foot.swing) * aloft + 0.38 * (1 - aloft)) / stridesPerS;
      if (before < 1) this.carry(foot, ahead_s, (ramp(0, PLACED_BY, foot.swing) - before) / (1 - before));
      const height_m = mix(0.022 + 0.035 * Math.min(pace, 1.3), 0.12 + 0.04 * Math.min(pace, 4), this.run);
      foot.lift_m = foot.swing < 1 ? height_m * Math.sin(Math.PI * foot.swing ** 0.7) : 0;
    }
  }

  private lift(which: number): void {
    this.feet[which].swing = 0;
    this.next = 1 - which;
    this.sinceStep = this.sinceStep >= 0.5 && this.sinceStep < 0.6 ? this.sinceStep - 0.5 : 0;
  }

  /** Writes the GAIT texels. The feet are given from the body. */
  write(texels: Float32Array, start: number): void {
    let at = put(texels, start, this.x, this.y, this.heading, this.fall);
    for (const foot of this.feet) {
      at = put(texels, at, foot.x - this.x, foot.y - this.y, wrapped(foot.heading - this.heading), foot.lift_m);
    }
    at = put(texels, at, this.speed / this.scale, this.run, this.turning, this.unease);
    at = put(texels, at, this.applause, this.fright, this.frightened_s, this.glance);
    put(texels, at, this.feet[0].swing, this.feet[1].swing, this.z, 0);
  }
}
