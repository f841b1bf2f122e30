// What the page remembers of each person between frames, and who of them is in sight.

import { Gait, type Motion } from "./gait";
import { drawLook } from "./looks";

/** Someone who is there. The slot is theirs until they leave. */
export interface Person extends Motion {
  id: number;
  slot: number;
}

export interface Figure {
  id: number;
  look: Float32Array;
  gait: Gait;
  distance_m: number;
}

/** Where the participant is on the ground, and how far to either side of their heading they can see, in radians. */
export interface Viewpoint {
  x: number;
  y: number;
  z: number;
  heading: number;
  halfAngle: number;
}

/** How far any part of a body can be from its middle. */
const BODY_REACH_M = 1.1;
/** Someone who stands nearer than this would be seen from the inside. */
const INSIDE_M = 0.22;
/** People on other levels are mostly hidden, so a metre of height counts as so many along the floor. */
const OTHER_LEVELS = 4;
/** A sort key is the distance in these steps, times the number of slots, plus the slot. */
const SORT_STEP_M = 0.05;
const SLOTS = 2 ** 16;

export class Cast {
  private readonly figures: Figure[] = [];
  private readonly keys = new Uint32Array(SLOTS);

  constructor(private readonly seed: number) {}

  figureOf({ id, slot }: Person): Figure {
    if (this.figures[slot]?.id !== id) {
      const { scale, texels } = drawLook(this.seed, id);
      this.figures[slot] = { id, look: Float32Array.from(texels), gait: new Gait(scale), distance_m: 0 };
    }
    return this.figures[slot];
  }

  advance(people: readonly Person[], elapsed_s: number): void {
    for (const person of people) this.figureOf(person).gait.advance(person, elapsed_s);
  }

  nearestInSight(people: readonly Person[], from: Viewpoint, most: number): Figure[] {
    const [cos, sin] = [Math.cos(from.heading), Math.sin(from.heading)];
    const [edgeCos, edgeSin] = [Math.cos(from.halfAngle), Math.sin(from.halfAngle)];
    const seesAllRound = from.halfAngle > Math.PI / 2;
    let count = 0;
    for (const person of people) {
      const dx = person.x - from.x;
      const dy = person.y - from.y;
      const outside_m = Math.abs(dy * cos - dx * sin) * edgeCos - (dx * cos + dy * sin) * edgeSin;
      const distance_m = Math.sqrt(dx * dx + dy * dy + (OTHER_LEVELS * (person.z - from.z)) ** 2);
      if ((outside_m > BODY_REACH_M && !seesAllRound) || (distance_m < INSIDE_M && person.state !== "fallen")) continue;
      this.figureOf(person).distance_m = distance_m;
      this.keys[count++] = Math.min(Math.floor(distance_m / SORT_STEP_M), SLOTS - 1) * SLOTS + person.slot;
    }
    const keys = this.keys.subarray(0, count).sort();
    const seen: Figure[] = [];
    for (let row = 0; row < Math.min(count, most); row++) seen.push(this.figures[keys[row] % SLOTS]);
    return seen;
  }
}
