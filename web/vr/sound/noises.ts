// Every sound that is not a voice.

import { mix, Random, ramp, TURN } from "../maths";
import { mixIn, normalised, Oscillator, Resonator, rendered, type Samples, silence } from "./signal";

/** A burst of noise that rings about a pitch and dies away. */
function knock(random: Random, pitch_hz: number, decay_s: number): Samples {
  const body = new Resonator(pitch_hz, 0.5 * pitch_hz);
  return normalised(rendered(7 * decay_s, (time_s) => body.next((random.next() - 0.5) * Math.exp(-time_s / decay_s))));
}

/** People who each repeat a sound of their own at a rate of their own, some nearer than others. */
function chorus(random: Random, people: number, rates_hz: [number, number], soundOf: () => Samples): Samples {
  const length_s = 4;
  const all = silence(length_s);
  for (let person = 0; person < people; person++) {
    const [sound, nearness, offset] = [soundOf(), 0.2 + random.next() ** 3, random.next()];
    const beats = Math.round(length_s * random.between(...rates_hz));
    for (let beat = 0; beat < beats; beat++) {
      mixIn(
        all,
        sound,
        ((beat + 1 + offset + random.around(0, 0.05)) * length_s) / beats,
        nearness * random.between(0.6, 1),
      );
    }
  }
  return normalised(all);
}

export function applause(): Samples {
  const random = new Random(31);
  return chorus(random, 30, [2.6, 4.2], () => knock(random, random.between(800, 2600), random.between(0.005, 0.009)));
}

/** The heel, and then the sole. */
export function footstep(random = new Random(32)): Samples {
  const step = silence(0.25);
  mixIn(step, knock(random, random.between(110, 170), 0.022), 0, 1);
  mixIn(step, knock(random, random.between(900, 1500), 0.006), 0, 0.35);
  mixIn(step, knock(random, random.between(1800, 2800), 0.016), random.between(0.05, 0.08), 0.1);
  return normalised(step);
}

/** Many feet, further off than can be told apart. */
export function tramping(): Samples {
  const random = new Random(33);
  return chorus(random, 20, [1.7, 2.6], () => footstep(random));
}

/** A crack, a roar that sinks to a rumble, and things that fall. */
export function explosion(): Samples {
  const random = new Random(34);
  const [roar, rumble, thump] = [new Resonator(3000, 4000), new Resonator(55, 60), new Oscillator()];
  const length_s = 5;
  const blast = rendered(length_s, (time_s) => {
    const [noise, pitch_hz] = [random.next() - 0.5, 180 + 3500 * Math.exp(-time_s / 0.22)];
    roar.tune(pitch_hz, 1.5 * pitch_hz);
    const sum =
      7 * roar.next(noise) * Math.exp(-time_s / 0.8) +
      12 * rumble.next(noise) * Math.exp(-time_s / 1.3) +
      1.5 * Math.sin(TURN * thump.next(32 + 70 * Math.exp(-time_s / 0.08))) * Math.exp(-time_s / 0.35);
    return Math.tanh(sum) * ramp(length_s, length_s - 1.5, time_s);
  });
  for (let piece = 0; piece < 90; piece++) {
    const at_s = 0.35 + 3 * random.next() ** 2;
    mixIn(
      blast,
      knock(random, random.between(700, 6000), random.between(0.004, 0.03)),
      at_s,
      (0.16 * random.next()) / (0.5 + at_s),
    );
  }
  return normalised(blast);
}

/** A horn's harsh tone, from the odd harmonics. */
const horn = (phase: number) =>
  Math.sin(TURN * phase) + Math.sin(3 * TURN * phase) / 2.5 + Math.sin(5 * TURN * phase) / 4;

/** Three half-second pulses and a pause: the usual signal to leave a building. */
export function alarm(): Samples {
  const tone = new Oscillator();
  return normalised(
    rendered(4, (time_s) => {
      const within_s = time_s % 1;
      return time_s < 3
        ? horn(tone.next(mix(800, 970, 2 * within_s))) * ramp(0, 0.01, within_s) * ramp(0.5, 0.48, within_s)
        : 0;
    }),
  );
}

/** One vehicle that wails, and one further off with two tones. */
export function siren(): Samples {
  const [near, far] = [new Oscillator(), new Oscillator()];
  const length_s = 9;
  return normalised(
    rendered(length_s, (time_s) => {
      const wail = horn(near.next(1000 - 380 * Math.cos((2 * TURN * time_s) / length_s)));
      return wail + 0.4 * horn(far.next(time_s % 1.5 < 0.75 ? 440 : 586));
    }),
  );
}

/** The hum of ventilation, or of a town. */
export function hum(): Samples {
  const random = new Random(35);
  const duct = new Resonator(160, 320);
  const [length_s, overlap_s] = [3, 0.5];
  const fading = (time_s: number) => Math.sqrt(Math.min(time_s, length_s + overlap_s - time_s, overlap_s) / overlap_s);
  const loop = silence(length_s);
  mixIn(
    loop,
    rendered(length_s + overlap_s, (time_s) => duct.next(random.next() - 0.5) * fading(time_s)),
    0,
    1,
  );
  return normalised(loop);
}

/** One ear's answer of a hall to a click. High notes die first. */
export function reverberation(ear: number, sampleRate: number): Samples {
  const random = new Random(36, ear);
  const length_s = 1.1;
  let smoothed = 0;
  return new Float32Array(Math.round(length_s * sampleRate)).map((_, index) => {
    const time_s = index / sampleRate;
    smoothed = mix(smoothed, random.next() - 0.5, 0.08 + 0.5 * Math.exp(-4 * time_s));
    return smoothed * ramp(0.008, 0.025, time_s) * 1000 ** (-time_s / length_s);
  });
}
