// A cut is everything that decides a figure's shape: build, face, hair and garments. Many people share each one, and
// differ in height, colours and manner (looks.ts).

import { clamp, Random } from "../maths";

export const CUT_COUNT = 64;

export const TOPS = ["tee", "shirt", "jumper", "jacket", "hoodie"] as const;
export type Hair = "bald" | "cropped" | "short" | "swept" | "curly" | "bob" | "long" | "ponytail" | "bun";

export interface Cut {
  isWoman: boolean;
  /** From -0.5, slight, to 1, heavy. */
  weight: number;
  shoulder_m: number;
  /** Factors about 1. */
  face: { jaw: number; nose: number; noseWidth: number; lips: number };
  hair: Hair;
  /** From -1 to 1: where the hair is parted, and how much of it there is. */
  parting: number;
  fullness: number;
  hasFringe: boolean;
  top: (typeof TOPS)[number];
  /** Heights at which the top, its sleeves and a skirt end. */
  hem_m: number;
  cuff_m: number;
  skirt_m: number | null;
  /** How far the top and the trousers stand off the body. */
  topEase_m: number;
  legEase_m: number;
  hasGlasses: boolean;
  hasBackpack: boolean;
}

const WOMENS_HAIR: Hair[] = ["long", "bob", "ponytail", "long", "bun", "curly", "long", "bob", "ponytail", "swept"];
const MENS_HAIR: Hair[] = ["short", "swept", "cropped", "short", "curly", "swept", "bald", "short", "cropped"];

function drawCut(index: number): Cut {
  const random = new Random(7, index);
  const isWoman = index % 2 === 1;
  const styles = isWoman ? WOMENS_HAIR : MENS_HAIR;
  const weight = clamp(random.around(0.1, 0.36), -0.5, 1);
  const top = random.pick([...TOPS, "tee", "shirt", "jacket", "jumper"] as const);
  const isLight = top === "tee" || top === "shirt";
  const hasSkirt = isWoman && top !== "hoodie" && random.chance(0.35);
  const isTucked = isLight && (hasSkirt || random.chance(top === "shirt" ? 0.6 : 0));
  const lightCuff_m = top === "tee" ? random.between(1.2, 1.26) : random.pick([0.89, 0.89, 1.07]);
  return {
    isWoman,
    weight,
    shoulder_m: (isWoman ? 0.162 : 0.18) + 0.018 * weight + random.around(0, 0.003),
    face: {
      jaw: random.around(isWoman ? 0.94 : 1.04, 0.035) + 0.1 * weight,
      nose: random.around(isWoman ? 0.85 : 1, 0.1),
      noseWidth: random.around(isWoman ? 0.92 : 1.06, 0.09),
      lips: random.around(isWoman ? 1.15 : 0.92, 0.12),
    },
    hair: styles[(index >> 1) % styles.length],
    parting: random.between(-1, 1),
    fullness: random.between(-1, 1),
    hasFringe: random.chance(0.3),
    top,
    hem_m: isTucked ? 1.01 : top === "jacket" ? random.between(0.84, 0.9) : random.between(0.9, 0.95),
    cuff_m: isLight ? lightCuff_m : 0.885,
    skirt_m: hasSkirt ? random.between(0.44, 0.58) : null,
    topEase_m: isLight ? 0.002 : top === "jumper" ? 0.007 : 0.012,
    legEase_m: hasSkirt ? 0 : random.between(0.003, isWoman ? 0.012 : 0.016),
    hasGlasses: random.chance(0.22),
    hasBackpack: top !== "jacket" && random.chance(0.16),
  };
}

export const CUTS = Array.from({ length: CUT_COUNT }, (_, index) => drawCut(index));
