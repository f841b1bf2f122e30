// Voices, as a buzz shaped by three resonances of the mouth: the robot's talk in no language, and cries.

import { mix, Random, ramp, TURN } from "../maths";
import { mixIn, normalised, Oscillator, Resonator, rendered, SAMPLE_RATE, type Samples, silence } from "./signal";

/** What the voice glides towards for a while. */
interface Phone {
  length_s: number;
  pitch_hz: number;
  formants_hz: number[];
  voiced: number;
  hiss: number;
}

const VOWELS = [
  [730, 1090, 2440],
  [530, 1840, 2480],
  [290, 2250, 3000],
  [570, 840, 2410],
  [320, 900, 2240],
  [500, 1400, 2450],
  [660, 1720, 2410],
];
/** Two nasals, a liquid, two stops and two fricatives. */
const CONSONANTS = [
  { length_s: 0.07, formants_hz: [250, 1000, 2200], voiced: 0.5, hiss: 0 },
  { length_s: 0.06, formants_hz: [250, 1600, 2600], voiced: 0.5, hiss: 0 },
  { length_s: 0.06, formants_hz: [360, 1200, 2700], voiced: 0.7, hiss: 0 },
  { length_s: 0.06, formants_hz: [200, 900, 2100], voiced: 0.05, hiss: 0 },
  { length_s: 0.06, formants_hz: [200, 1700, 2600], voiced: 0, hiss: 0.25 },
  { length_s: 0.1, formants_hz: [300, 1600, 2600], voiced: 0, hiss: 1 },
  { length_s: 0.07, formants_hz: [280, 1500, 2500], voiced: 0.35, hiss: 0.5 },
];
const FORMANT_WIDTHS_HZ = [90, 120, 170];
/** The mouth moves every so many samples. */
const GLIDE_EVERY = 48;

/** `roughness` makes the voice hoarse. */
function uttered(phones: Phone[], roughness: number, random: Random): Samples {
  const now = { ...phones[0], formants_hz: [...phones[0].formants_hz], voiced: 0, hiss: 0 };
  const mouth = now.formants_hz.map((pitch_hz, index) => new Resonator(pitch_hz, FORMANT_WIDTHS_HZ[index]));
  const [folds, teeth] = [new Oscillator(), new Resonator(5200, 2500)];
  let [current, ends_s, count, waver] = [0, phones[0].length_s, 0, 1];
  return rendered(
    phones.reduce((sum, phone) => sum + phone.length_s, 0),
    (time_s) => {
      if (count++ % GLIDE_EVERY === 0) {
        while (time_s > ends_s && current < phones.length - 1) ends_s += phones[++current].length_s;
        const [goal, step_s] = [phones[current], GLIDE_EVERY / SAMPLE_RATE];
        now.pitch_hz = mix(now.pitch_hz, goal.pitch_hz, step_s / 0.08);
        now.voiced = mix(now.voiced, goal.voiced, step_s / 0.015);
        now.hiss = mix(now.hiss, goal.hiss, step_s / 0.01);
        mouth.forEach((resonator, index) => {
          now.formants_hz[index] = mix(now.formants_hz[index], goal.formants_hz[index], step_s / 0.025);
          resonator.tune(now.formants_hz[index], FORMANT_WIDTHS_HZ[index] * (1 + roughness));
        });
        waver = 1 + roughness * (0.025 * Math.sin(TURN * 6.5 * time_s) + random.around(0, 0.03));
      }
      const [phase, breath] = [folds.next(now.pitch_hz * waver), random.next() - 0.5];
      // The flow of air rises slowly and is cut off sharply; this is its rate of change.
      const buzz = phase < 0.6 ? (phase / 0.6) * (2 - phase / 0.2) : 0;
      const source = now.voiced * (buzz + (0.04 + 0.5 * roughness) * breath);
      return mouth[2].next(mouth[1].next(mouth[0].next(source))) + 0.2 * now.hiss * teeth.next(breath);
    },
  );
}

const pause = (length_s: number, pitch_hz: number): Phone => ({
  length_s,
  pitch_hz,
  formants_hz: VOWELS[5],
  voiced: 0,
  hiss: 0,
});

/** Phrases of made-up syllables, with stresses, a falling tune and pauses for breath. */
export function talk(): Samples {
  const random = new Random(21);
  const phones: Phone[] = [];
  for (let phrase = 0; phrase < 9; phrase++) {
    const syllables = Math.round(random.between(6, 14));
    for (let index = 0; index < syllables; index++) {
      const [isStressed, isLast] = [random.chance(0.3), index === syllables - 1];
      const pitch_hz =
        mix(142, 108, index / syllables) * (isLast ? random.pick([0.8, 0.8, 1.3]) : isStressed ? 1.22 : 1);
      const length_s = isLast ? 0.24 : isStressed ? 0.16 : 0.09;
      phones.push({ ...random.pick(CONSONANTS), pitch_hz });
      phones.push({ length_s, pitch_hz, formants_hz: random.pick(VOWELS), voiced: isStressed ? 1 : 0.75, hiss: 0 });
    }
    phones.push(pause(random.between(0.25, 0.7), 135));
  }
  // A short echo inside a metal head.
  const voice = uttered(phones, 0, random);
  mixIn(voice, voice.slice(), 0.007, 0.45);
  return normalised(voice);
}

function cry(random: Random): Samples {
  const isScream = random.chance(0.55);
  const pitch_hz = isScream ? random.between(620, 1050) : random.between(240, 400);
  const formants_hz = random.pick([VOWELS[0], VOWELS[1], VOWELS[6]]).map((each) => each * (isScream ? 1.35 : 1.1));
  const length_s = isScream ? random.between(0.8, 1.7) : random.between(0.35, 0.7);
  const tune = [0.75, 1, 1.05, 1, 0.92, 0.7];
  const phones = tune.map((share) => ({
    length_s: length_s / tune.length,
    pitch_hz: pitch_hz * share,
    formants_hz,
    voiced: 1,
    hiss: 0,
  }));
  const voice = normalised(uttered(phones, 1, random));
  return voice.map(
    (sample, index) =>
      Math.tanh(2 * sample) * ramp(0, 0.08, index / voice.length) * ramp(1, 0.65, index / voice.length),
  );
}

export function cries(): Samples {
  const random = new Random(22);
  const all = silence(11);
  const voices = Array.from({ length: 10 }, () => cry(random));
  voices.forEach((voice, index) => {
    mixIn(all, voice, 1.1 * index + random.between(0, 0.7), random.between(0.5, 1));
    mixIn(all, voice, random.between(0, 11), random.between(0.1, 0.3));
  });
  return normalised(all);
}
