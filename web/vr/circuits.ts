// How bright each circuit of lights is at any time of a trial.
//
// More than three flashes in a second can bring on a seizure in photosensitive people. Whatever the script asks for, the
// light here changes at most once in SHORTEST_HOLD_S, which makes two flashes a second.

import { mix, Random, TURN } from "./maths";
import type { Cue, Lights } from "./protocol";

export const SHORTEST_HOLD_S = 0.25;
/** The alarm's beacons swell and fade smoothly, at this rate. */
const BEACON_HZ = 0.5;
const FLICKER_S = 4.5;
/** The smoke of an explosion fills the room over about this long. */
const SMOKE_S = 5;

const SWITCHED = ["house", "stage", "emergency", "flash"] as const;
type Switched = Record<(typeof SWITCHED)[number], number>;

/** Each from 0 to 1. */
export interface Levels extends Switched {
  beacon: number;
  smoke: number;
}

interface Change {
  time_s: number;
  to: Partial<Switched>;
  /** The time constant of the fade. */
  fade_s: number;
}

const SETTINGS: Record<Lights, Omit<Change, "time_s">> = {
  house: { to: { house: 1, stage: 0.4, emergency: 0 }, fade_s: 0.7 },
  talk: { to: { house: 0.12, stage: 1, emergency: 0 }, fade_s: 0.7 },
  off: { to: { house: 0, stage: 0, emergency: 0 }, fade_s: 0.06 },
  flicker: { to: { house: 0.085, stage: 0, emergency: 1 }, fade_s: 0.05 },
};

/** Lamps that catch and fail a few times before they hold. */
function flickering(start_s: number, until_s: number): Change[] {
  const random = new Random(3);
  const changes: Change[] = [];
  let time_s = start_s;
  while (time_s < start_s + FLICKER_S) {
    changes.push({ time_s, to: { house: random.between(0.07, 0.2), stage: 0, emergency: 0.7 }, fade_s: 0.04 });
    time_s += random.between(0.28, 0.5);
    changes.push({ time_s, to: { house: 0.01, emergency: 0.15 }, fade_s: 0.06 });
    time_s += random.between(0.35, 0.8);
  }
  return [...changes, { time_s, ...SETTINGS.flicker }].filter((change) => change.time_s < until_s);
}

function changesOf(cues: readonly Cue[]): Change[] {
  const lit = cues.filter((cue) => cue.lights);
  const switches = lit.flatMap(({ time_s, lights }, index) =>
    lights === "flicker"
      ? flickering(time_s, lit[index + 1]?.time_s ?? Number.POSITIVE_INFINITY)
      : [{ time_s, ...SETTINGS[lights as Lights] }],
  );
  const flashes = cues
    .filter((cue) => cue.sound === "explosion")
    .flatMap(({ time_s }) => [
      { time_s, to: { flash: 1 }, fade_s: 0.02 },
      { time_s: time_s + SHORTEST_HOLD_S, to: { flash: 0 }, fade_s: 0.18 },
    ]);
  return [...switches, ...flashes].sort((a, b) => a.time_s - b.time_s);
}

interface Fade {
  time_s: number;
  from: Switched;
  to: Switched;
  fade_s: number;
}

function faded({ time_s, from, to, fade_s }: Fade, now_s: number): Switched {
  const share = 1 - Math.exp((time_s - now_s) / fade_s);
  const levels = { ...to };
  for (const name of SWITCHED) levels[name] = mix(from[name], to[name], share);
  return levels;
}

export class Circuits {
  private readonly fades: Fade[];
  private readonly alarms: Cue[];
  private readonly blast: Cue | undefined;

  constructor(cues: readonly Cue[]) {
    const changes = changesOf(cues);
    // What the script sets at 0 s already holds while the participant waits.
    const opening = changes.filter((change) => change.time_s <= 0 && change.to.flash === undefined);
    const first = Object.assign({ flash: 0 }, SETTINGS.house.to, ...opening.map((change) => change.to));
    this.fades = [{ time_s: Number.NEGATIVE_INFINITY, from: first, to: first, fade_s: 1 }];
    for (const change of changes.filter((each) => !opening.includes(each))) {
      const last = this.fades[this.fades.length - 1];
      const to = { ...last.to, ...change.to };
      const time_s = Math.max(change.time_s, last.time_s + SHORTEST_HOLD_S);
      if (change.time_s <= last.time_s) Object.assign(last, { to, fade_s: Math.min(last.fade_s, change.fade_s) });
      else this.fades.push({ time_s, from: faded(last, time_s), to, fade_s: change.fade_s });
    }
    this.alarms = cues.filter((cue) => cue.sound === "alarm");
    this.blast = cues.find((cue) => cue.sound === "explosion");
  }

  at(time_s: number): Levels {
    let index = this.fades.length - 1;
    while (this.fades[index].time_s >= time_s) index--;
    // One swell for each alarm, counted from the trial's start, so that alarms that follow each other keep the beat.
    const swell_s = Math.floor(time_s * BEACON_HZ) / BEACON_HZ;
    const isAlarmed = this.alarms.some(
      (cue) => cue.time_s <= swell_s && swell_s < (cue.until_s ?? Number.POSITIVE_INFINITY),
    );
    return {
      ...faded(this.fades[index], time_s),
      beacon: isAlarmed ? 0.5 - 0.5 * Math.cos(TURN * BEACON_HZ * time_s) : 0,
      smoke: this.blast ? 1 - Math.exp(-Math.max(time_s - this.blast.time_s, 0) / SMOKE_S) : 0,
    };
  }
}
