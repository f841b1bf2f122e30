// Turns the circuits' levels into the light that falls on things.

import { Color, Vector3 } from "three";
import type { Levels } from "../circuits";
import { DEGREE, drawnAt, stepFrom } from "../maths";
import type { Place, Room } from "../protocol";
import { LAMPS, light } from "../shading";
import { SPOT_ANGLE } from "./air";
import { isIndoors } from "./plan";

interface Lamp {
  at: Vector3;
  aim: Vector3;
  /** The cosine of the angle at which its cone ends; ALL_ROUND if it has none. */
  rim: number;
  /** The distance at which its light has halved. */
  reach_m: number;
  /** Adds its colour at these levels. */
  shine(colour: Color, levels: Levels): void;
}

const ALL_ROUND = -3;
const DOWN = new Vector3(0, -1, 0);

export const SIGN_GREEN = new Color(0.08, 1, 0.3);
export const EMERGENCY_WHITE = new Color(1, 0.92, 0.76);
export const BEACON_RED = new Color(1, 0.09, 0.04);
const FIRE = new Color(1, 0.5, 0.18);
const STAGE_GLOW = new Color(0.9, 0.82, 0.85);
/** Enough to make out shapes, as eyes that are used to the dark would. */
const NIGHT = new Color(0.016, 0.021, 0.034);

const INDOORS = {
  fromAbove: new Color(0.72, 0.68, 0.62),
  fromBelow: new Color(0.36, 0.3, 0.24),
  key: new Color(0.62, 0.57, 0.49),
  haze: new Color(0.3, 0.28, 0.26),
  clear_m: 250,
  smoky_m: 24,
};
const OUTDOORS = {
  fromAbove: new Color(0.5, 0.58, 0.74),
  fromBelow: new Color(0.3, 0.28, 0.24),
  key: new Color(1.2, 1.1, 0.92),
  haze: new Color(0.72, 0.8, 0.92),
  clear_m: 500,
  smoky_m: 90,
};

function add(colour: Color, other: Color, times: number): Color {
  return colour.setRGB(colour.r + other.r * times, colour.g + other.g * times, colour.b + other.b * times);
}

function spotlamps({ spotlights }: Room): Lamp[] {
  return spotlights.map(({ at, target, colour: name }) => {
    const [from, to, tint] = [drawnAt(at, at[2]), drawnAt(target, target[2]), new Color(name)];
    const reach_m = from.distanceTo(to);
    const shine: Lamp["shine"] = (colour, { stage }) => add(colour, tint, 3 * stage);
    return { at: from, aim: to.sub(from).normalize(), rim: Math.cos(SPOT_ANGLE), reach_m, shine };
  });
}

/** What the lit stage throws back on the audience. */
function stageGlow({ robot, stage, spotlights }: Room): Lamp[] {
  if (!robot || spotlights.length === 0) return [];
  const aim = drawnAt(stepFrom([0, 0], robot.heading_deg * DEGREE, 1), -0.6).normalize();
  const at = drawnAt(robot.at, (stage?.height_m ?? 0) + 2.6);
  return [{ at, aim, rim: 0, reach_m: 5.5, shine: (colour, levels) => add(colour, STAGE_GLOW, 1.1 * levels.stage) }];
}

/** A sign, its emergency lamp and its beacon shine as one. */
function signLamps({ exit_signs }: Room): Lamp[] {
  return exit_signs.map(({ at, heading_deg }) => ({
    at: drawnAt(stepFrom(at, heading_deg * DEGREE, 0.7), at[2] + 0.1),
    aim: DOWN,
    rim: ALL_ROUND,
    reach_m: 1.25,
    shine(colour, { house, stage, emergency, beacon }) {
      add(colour, SIGN_GREEN, 0.4 * Math.max(1 - house - stage, 0) * (1 - 0.7 * emergency));
      add(add(colour, EMERGENCY_WHITE, 1.5 * emergency), BEACON_RED, 1.2 * beacon);
    },
  }));
}

/** The flash of an explosion, and the fire that smoulders after it. */
function blastLamp(at: Place): Lamp {
  const shine: Lamp["shine"] = (colour, { flash, smoke }) =>
    add(colour, FIRE, 10 * flash + 0.9 * Math.min(4 * smoke, 1));
  return { at: drawnAt(at, at[2]), aim: DOWN, rim: ALL_ROUND, reach_m: 2.4, shine };
}

export class Lamps {
  private readonly lamps: (Lamp & { colour: Color; worth: number })[];
  private readonly air: typeof INDOORS;

  constructor(room: Room, blast: Place | null) {
    const lamps = [...spotlamps(room), ...stageGlow(room), ...signLamps(room), ...(blast ? [blastLamp(blast)] : [])];
    this.lamps = lamps.map((lamp) => ({ ...lamp, colour: new Color(), worth: 0 }));
    this.air = isIndoors(room) ? INDOORS : OUTDOORS;
  }

  /** If more are alight than the shaders take, those that matter most to the eye are kept. */
  shine(levels: Levels, eye: Vector3): void {
    const { house, stage, emergency, beacon, flash, smoke } = levels;
    light.circuits.value.set(house, stage, emergency, beacon);
    for (const name of ["fromAbove", "fromBelow", "key", "haze"] as const) {
      const colour = add(light[name].value.copy(NIGHT), this.air[name], house);
      add(add(colour, FIRE, 0.3 * flash + 0.003 * smoke), BEACON_RED, 0.006 * beacon);
    }
    light.haze.value.multiplyScalar(1 - 0.1 * smoke);
    light.hazePerMetre.value = 1 / this.air.clear_m + smoke / this.air.smoky_m;

    for (const lamp of this.lamps) {
      lamp.shine(lamp.colour.setScalar(0), levels);
      const { r, g, b } = lamp.colour;
      lamp.worth = r + g + b < 0.01 ? 0 : (r + g + b) / (1 + lamp.at.distanceToSquared(eye) / lamp.reach_m ** 2);
    }
    const alight = this.lamps.filter((lamp) => lamp.worth > 0).sort((a, b) => b.worth - a.worth);
    light.lampCount.value = Math.min(alight.length, LAMPS);
    alight.slice(0, LAMPS).forEach(({ at, aim, rim, reach_m, colour }, index) => {
      light.lampPlace.value[index].set(at.x, at.y, at.z, reach_m ** 2);
      light.lampAim.value[index].set(aim.x, aim.y, aim.z, rim);
      light.lampColour.value[index].copy(colour);
    });
  }
}
