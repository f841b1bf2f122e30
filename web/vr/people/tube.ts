// Figures are made of tubes: rings of points, joined in order. A coarser level of detail skips rings and points, so all
// levels and all cuts share one numbering of vertices.

import { Vector3 } from "three";
import { TURN } from "../maths";
import type { Bone } from "./skeleton";

/** What the shader paints a tube as. */
export const PARTS = [
  "head",
  "hair",
  "top",
  "collar",
  "arm",
  "hand",
  "hips",
  "leg",
  "shoe",
  "frame",
  "bag",
  "ear",
] as const;
export type Part = (typeof PARTS)[number];

export const LEVELS = 4;

/** `mark` means something else to each part's painter, such as the distance from the hairline. */
export type Spot = [x: number, y: number, z: number, mark?: number];

/** The share is the second bone's. Which bones they are must not depend on the cut. */
export type Binding = [first: Bone, second: Bone, share: number];

export interface Ring {
  /** The coarsest level that has this ring; 0 is the finest. */
  level: number;
  /** The angle runs from the front, 0, by the figure's left, to half a turn either way. */
  at(angle: number): Spot;
  bind(spot: Spot): Binding;
}

export interface Tube {
  part: Part;
  /** Points to a ring at each level, each a factor of the first; 0 or nothing leaves the tube out. */
  columns: number[];
  /** From the bottom up, so that the faces turn outwards. */
  rings: Ring[];
  /** So many rings from the bottom can be seen from the inside too. */
  linedRings?: number;
  /** Modelled on the left, and shown on the right. */
  isMirrored?: boolean;
  /** This cut has no such thing. */
  isAbsent?: boolean;
}

export const bothSides = (tubes: Tube[]): Tube[] => tubes.flatMap((tube) => [tube, { ...tube, isMirrored: true }]);

export const rigid = (bone: Bone) => (): Binding => [bone, bone, 0];

/** Across and forwards, on an oval that is squarer as `squareness` rises from 2. */
export function oval(angle: number, half: number, front: number, back: number, squareness = 2): [number, number] {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const reach = squareness === 2 ? 1 : (Math.abs(sin) ** squareness + Math.abs(cos) ** squareness) ** (-1 / squareness);
  return [half * sin * reach, (front + back) / 2 + ((front - back) / 2) * cos * reach];
}

export type Bead = [x: number, y: number, z: number, radius: number, level: number];

/** Round rings along a path, which must nowhere run along `across`. */
export function pipe(beads: Bead[], bind: Ring["bind"], across = new Vector3(1, 0, 0), widening = 1): Ring[] {
  const centres = beads.map(([x, y, z]) => new Vector3(x, y, z));
  return beads.map(([x, y, z, radius, level], index) => {
    const along = (centres[index + 1] ?? centres[index]).clone().sub(centres[index - 1] ?? centres[index]);
    const front = across.clone().cross(along).normalize();
    const left = along.cross(front).normalize().multiplyScalar(widening);
    const at = (angle: number): Spot => {
      const [sin, cos] = [radius * Math.sin(angle), radius * Math.cos(angle)];
      return [x + left.x * sin + front.x * cos, y + left.y * sin + front.y * cos, z + left.z * sin + front.z * cos, 1];
    };
    return { level, at, bind };
  });
}

export function angleOf(column: number, columns: number): number {
  return TURN * (column / columns - (2 * column > columns ? 1 : 0));
}

/** The row of a table whose first column rises, at any value of that column. */
export function rowAt(table: number[][], value: number): number[] {
  let upper = 1;
  while (upper < table.length - 1 && table[upper][0] < value) upper++;
  const [low, high] = [table[upper - 1], table[upper]];
  const share = Math.min(Math.max((value - low[0]) / (high[0] - low[0]), 0), 1);
  return low.map((each, column) => each + (high[column] - each) * share);
}
