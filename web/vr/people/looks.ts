// What one person looks like: a cut, a height, colours and a manner, all drawn from the trial's seed and their id.

import { Color } from "three";
import { Random } from "../maths";
import { CUTS, type Cut, TOPS } from "./cuts";
import { STATURE_M } from "./skeleton";

/** The texels that hold a look, for the shaders. */
export const LOOK = ["body", "skin", "hair", "top", "inner", "legs", "shoes", "cut", "extras"] as const;

export interface Look {
  scale: number;
  texels: number[];
}

const SKINS = [0xd6ab96, 0xd0a189, 0xca9a82, 0xc4967a, 0xc6a082, 0xb58a6c, 0xa07a5e, 0x87634c, 0x6f503f, 0x5c4235];
const DARK_HAIR = [0x16120f, 0x1e1713, 0x2b1e17, 0x35251b];
const ANY_HAIR = [...DARK_HAIR, 0x4a3222, 0x5e4129, 0x7a5a38, 0x8f7650, 0xa48c64, 0x6b412a];
const GREY_HAIR = [0x77736e, 0x9d9993, 0xbab6b0];
const PALE_CLOTH = [0xcfccc4, 0xc3c7cc, 0x9cafc4, 0xc2b3a3, 0xa3a69f, 0xbba0a0];
const SOBER_CLOTH = [0x1e2026, 0x252f47, 0x3b3e44, 0x5a5d62, 0x4a4032, 0x3c4634, 0x8c7658, 0x3d5270];
const BRIGHT_CLOTH = [
  0x6b2730, 0x8f4435, 0x9c7f45, 0x2f5a57, 0x35507c, 0x524060, 0x55664a, 0x9f6f74, 0x68849c, 0x2b3f5e, 0x7a5c48,
];
const TROUSERS = [0x27344d, 0x34486a, 0x4d6585, 0x1d2433, 0x1b1c20, 0x35363b, 0x8f7f63, 0x4a4638, 0x5d6066];
const SHOES = [0x17171a, 0x1f1f24, 0x3b271b, 0x5c3e28, 0xcfcdc8, 0x555962, 0x27304a];

/** Plain, hooped, checked, or with a print on the chest. */
const PATTERNS: Record<Cut["top"], number[]> = {
  tee: [0, 0, 0, 0, 0, 1, 3, 3],
  shirt: [0, 0, 0, 2],
  jumper: [0, 0, 0, 0, 0, 0, 1],
  jacket: [0],
  hoodie: [0, 0, 3],
};

/** From 0, long straight strands, to 1. */
const CURL: Partial<Record<Cut["hair"], number>> = { curly: 1, cropped: 0.9, bald: 0.9, short: 0.3, swept: 0.12 };

const IDLE_POSES = 7;

export function drawLook(seed: number, id: number): Look {
  const random = new Random(seed, id);
  // An odd stride goes through every cut before it repeats one, so that near neighbours are never twins.
  const cutIndex = ((Math.imul(id, 27) + Math.floor(new Random(seed, -1).next() * CUTS.length)) >>> 0) % CUTS.length;
  const cut = CUTS[cutIndex];
  const tint = (palette: number[]) =>
    new Color(random.pick(palette)).multiplyScalar(random.between(0.85, 1.1)).toArray();

  const scale = (cut.isWoman ? random.around(1.645, 0.06) : random.around(1.77, 0.065)) / STATURE_M;
  const tone = Math.floor(random.next() ** 1.35 * SKINS.length);
  const hair = random.chance(cut.hair === "bald" ? 0.5 : 0.1) ? GREY_HAIR : tone > 3 ? DARK_HAIR : ANY_HAIR;
  const beard = cut.isWoman ? 0 : random.pick([0.12, 0.12, 0.2, 0.4, 0.55, 0.92]);
  const casual = random.pick([PALE_CLOTH, SOBER_CLOTH, SOBER_CLOTH, BRIGHT_CLOTH, BRIGHT_CLOTH, BRIGHT_CLOTH]);
  const cloth = cut.top === "jacket" ? SOBER_CLOTH : cut.top === "shirt" && random.chance(0.5) ? PALE_CLOTH : casual;
  const neckline_m = cut.isWoman && cut.top !== "hoodie" ? random.between(0.025, 0.075) : 0.018;
  const irisLightness = tone < 4 ? random.next() : 0;

  const texels: Record<(typeof LOOK)[number], number[]> = {
    body: [cutIndex, scale, cut.shoulder_m, cut.weight],
    skin: [...tint([SKINS[tone]]), beard],
    hair: [...tint(hair), CURL[cut.hair] ?? 0],
    top: [...tint(cloth), random.pick(PATTERNS[cut.top])],
    inner: [...tint(cloth === PALE_CLOTH ? SOBER_CLOTH : PALE_CLOTH), TOPS.indexOf(cut.top)],
    legs: [...tint(cut.skirt_m !== null && random.chance(0.5) ? BRIGHT_CLOTH : TROUSERS), cut.skirt_m ?? 0],
    shoes: [...tint(SHOES), Math.floor(random.next() * IDLE_POSES)],
    cut: [cut.cuff_m, cut.hem_m, neckline_m, cut.face.lips],
    extras: [Number(cut.isWoman), Number(cut.hasBackpack), irisLightness, random.next()],
  };
  return { scale, texels: LOOK.flatMap((name) => texels[name]) };
}
