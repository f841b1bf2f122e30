// Plays one trial's sounds, each from its place.

import { type Camera, Vector3 } from "three";
import { drawnAt, Random } from "../maths";
import type { Cast, Person } from "../people/cast";
import { contains, isIndoors, storeyAt } from "../place/plan";
import { floorHeightAt } from "../place/venue";
import type { Cue, Place, Sound, Trial } from "../protocol";
import { bufferOf, SOUNDS, type SoundName } from "./library";
import { reverberation } from "./noises";

/** Cues are handed to the audio clock this far ahead, so that a slow frame does not make them late. */
const AHEAD_S = 0.5;
/** What comes from beyond the walls has lost its high notes. */
const THROUGH_WALLS_HZ = 1500;
/** Footsteps are heard singly within this distance, and no more often than this. */
const STEPS_WITHIN_M = 3.5;
const STEPS_APART_S = 0.05;
/** Sounds of the whole crowd come from its people in each quarter of the compass. */
const QUARTERS = 4;
const FOLLOW_S = 0.1;

interface Voice {
  source: AudioBufferSourceNode;
  volume: GainNode;
  panner: PannerNode | null;
}

interface Playing {
  buffer?: AudioBuffer | null;
  at?: Vector3 | null;
  /** From now; negative if it should have begun already. */
  in_s?: number;
  gain?: number;
  isMuffled?: boolean;
}

function moveTo(target: PannerNode, { x, y, z }: Vector3): void {
  [target.positionX.value, target.positionY.value, target.positionZ.value] = [x, y, z];
}

export class Soundscape {
  private readonly waiting: Cue[];
  private readonly mixer: GainNode;
  private readonly output: GainNode;
  private readonly meter: AnalyserNode;
  private readonly metered = new Float32Array(512);
  private readonly voices = new Set<Voice>();
  private readonly random = new Random(41);
  private readonly tramping: Voice[];
  private applause: Voice[] = [];
  private readonly ear = new Vector3();
  private followed_s = 0;
  private stepped_s = 0;

  constructor(
    private readonly context: BaseAudioContext,
    private readonly trial: Trial,
    private readonly recording: AudioBuffer | null,
  ) {
    this.waiting = trial.cues.filter((cue) => cue.sound).sort((a, b) => a.time_s - b.time_s);
    this.mixer = new GainNode(context);
    this.meter = new AnalyserNode(context, { fftSize: this.metered.length });
    this.output = new GainNode(context, { gain: 0.6 });
    const limiter = new DynamicsCompressorNode(context, { threshold: -6, knee: 3, ratio: 20, attack: 0.001 });
    this.mixer.connect(limiter).connect(this.output).connect(context.destination);
    if (isIndoors(trial.room)) {
      const ears = [0, 1].map((ear) => reverberation(ear, context.sampleRate));
      const buffer = context.createBuffer(2, ears[0].length, context.sampleRate);
      for (const [ear, samples] of ears.entries()) buffer.copyToChannel(samples, ear);
      this.mixer
        .connect(new ConvolverNode(context, { buffer }))
        .connect(new GainNode(context, { gain: 0.6 }))
        .connect(limiter);
    }
    this.play("hum", {});
    this.tramping = this.fromEachQuarter("tramping");
  }

  private play(name: SoundName, { buffer, at, in_s = 0, gain = 1, isMuffled }: Playing): Voice {
    const { context } = this;
    const { within_m, loops } = SOUNDS[name];
    const source = new AudioBufferSourceNode(context, { buffer: buffer ?? bufferOf(name), loop: loops && !buffer });
    const volume = new GainNode(context, { gain: gain * SOUNDS[name].gain });
    const wall = isMuffled ? new BiquadFilterNode(context, { frequency: THROUGH_WALLS_HZ }) : null;
    const panningModel = name === "footstep" || name === "tramping" ? "equalpower" : "HRTF";
    const panner = at ? new PannerNode(context, { panningModel, refDistance: within_m }) : null;
    if (panner && at) moveTo(panner, at);
    const chain = [source, volume, wall, panner, this.mixer].filter((node) => node !== null);
    for (let index = 1; index < chain.length; index++) chain[index - 1].connect(chain[index]);
    const late_s = Math.max(-in_s, 0);
    source.start(
      context.currentTime + Math.max(in_s, 0),
      source.loop ? late_s % (source.buffer?.duration ?? 1) : late_s,
    );
    const voice = { source, volume, panner };
    this.voices.add(voice);
    source.onended = () => this.voices.delete(voice);
    return voice;
  }

  private fromEachQuarter(name: SoundName): Voice[] {
    return Array.from({ length: QUARTERS }, (_, quarter) =>
      this.play(name, { at: this.ear, in_s: -0.93 * quarter, gain: 0 }),
    );
  }

  private playCue(cue: Cue, sound: Sound, time_s: number): void {
    const { room } = this.trial;
    if (sound === "applause" && !cue.at) {
      if (this.applause.length === 0) this.applause = this.fromEachQuarter(sound);
      return;
    }
    const speaker =
      sound === "talk" && room.robot ? drawnAt(room.robot.at, floorHeightAt(room, room.robot.at) + 1.7) : null;
    const inside = [...storeyAt(room, cue.at?.[2] ?? 0).walkable, ...(room.stage ? [room.stage.polygon] : [])];
    const { source, volume } = this.play(sound, {
      buffer: sound === "talk" ? this.recording : null,
      at: cue.at ? drawnAt(cue.at, cue.at[2]) : speaker,
      in_s: cue.time_s - time_s,
      isMuffled: isIndoors(room) && cue.at !== null && sound !== "explosion" && !contains(inside, cue.at),
    });
    if (sound === "talk") source.connect(this.meter);
    if (cue.until_s !== null) {
      const end_s = this.context.currentTime + Math.max(cue.until_s - time_s, 0);
      volume.gain.setTargetAtTime(0, end_s, 0.04);
      source.stop(end_s + 0.3);
    }
  }

  /** Each voice moves to the middle of those in its quarter who make the sound, and is as loud as they are many. */
  private follow(
    name: SoundName,
    voices: Voice[],
    people: readonly Person[],
    loudnessOf: (person: Person) => number,
  ): void {
    const sums = voices.map(() => ({ x: 0, y: 0, z: 0, weight: 0 }));
    for (const person of voices.length > 0 ? people : []) {
      const sum = sums[(person.x > this.ear.x ? 1 : 0) + (person.y > -this.ear.z ? 2 : 0)];
      const weight = loudnessOf(person);
      sum.x += weight * person.x;
      sum.y += weight * person.y;
      sum.z += weight * person.z;
      sum.weight += weight;
    }
    sums.forEach(({ x, y, z, weight }, quarter) => {
      const { volume, panner } = voices[quarter];
      volume.gain.setTargetAtTime(
        SOUNDS[name].gain * Math.sqrt(Math.min(weight / 25, 1)),
        this.context.currentTime,
        0.2,
      );
      if (panner && weight > 0)
        moveTo(panner, drawnAt([x / weight, y / weight], z / weight + (name === "applause" ? 1.3 : 0)));
    });
  }

  footstep(at: Place, speed_m_s: number): void {
    const { source } = this.play("footstep", { at: drawnAt(at, at[2]), gain: Math.min(0.25 + 0.6 * speed_m_s, 2) });
    source.playbackRate.value = this.random.between(0.8, 1.25);
  }

  listenFrom(camera: Camera): void {
    const { listener } = this.context;
    const ahead = camera.getWorldDirection(new Vector3());
    const up = new Vector3(0, 1, 0).transformDirection(camera.matrixWorld);
    // Firefox has only these older calls.
    listener.setPosition(...camera.getWorldPosition(this.ear).toArray());
    listener.setOrientation(...ahead.toArray(), ...up.toArray());
  }

  playCues(time_s: number): void {
    while (this.waiting.length > 0 && this.waiting[0].time_s < time_s + AHEAD_S) {
      const [cue] = this.waiting.splice(0, 1);
      this.playCue(cue, cue.sound as Sound, time_s);
    }
  }

  playCrowd(people: readonly Person[], cast: Cast): void {
    const now_s = this.context.currentTime;
    if (now_s - this.followed_s > FOLLOW_S) {
      this.followed_s = now_s;
      this.follow("applause", this.applause, people, ({ state }) => (state === "applaud" ? 1 : 0));
      this.follow("tramping", this.tramping, people, ({ vx, vy }) => (vx * vx + vy * vy) / 3);
    }
    if (now_s - this.stepped_s < STEPS_APART_S) return;
    const isNear = ({ x, y }: Person) => (x - this.ear.x) ** 2 + (y + this.ear.z) ** 2 < STEPS_WITHIN_M ** 2;
    const walker = people.find((person) => isNear(person) && cast.figureOf(person).gait.hasJustLanded);
    if (!walker) return;
    this.stepped_s = now_s;
    this.footstep([walker.x, walker.y, walker.z], Math.hypot(walker.vx, walker.vy));
  }

  /** How loud the talk is now, from 0 to 1. */
  voice(): number {
    this.meter.getFloatTimeDomainData(this.metered);
    return Math.min(
      5 * Math.sqrt(this.metered.reduce((sum, sample) => sum + sample * sample, 0) / this.metered.length),
      1,
    );
  }

  fadeOut(): void {
    const now_s = this.context.currentTime;
    this.output.gain.setTargetAtTime(0, now_s, 0.15);
    for (const { source } of this.voices) source.stop(now_s + 1);
  }
}
