// Small sums that the whole page uses. The ground is x and y, with z up; three.js draws that as x, z and -y.

import { Vector3 } from "three";
import type { Point } from "./protocol";

export const TURN = 2 * Math.PI;
export const DEGREE = Math.PI / 180;

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
export const mix = (from: number, to: number, share: number) => from + (to - from) * share;
export const bell = (offset: number, width: number) => Math.exp(-((offset / width) ** 2));

/** From 0 at `from` to 1 at `to`, level at both ends. */
export function ramp(from: number, to: number, value: number): number {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}

/** The same angle, within half a turn of 0. */
export const wrapped = (angle: number) => angle - TURN * Math.round(angle / TURN);

export const toward = (value: number, goal: number, most: number) => value + clamp(goal - value, -most, most);

export const drawnAt = ([x, y]: readonly number[], height_m: number) => new Vector3(x, height_m, -y);

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const between = (a: Point, b: Point, share: number): Point => [mix(a[0], b[0], share), mix(a[1], b[1], share)];

export const stepFrom = ([x, y]: readonly number[], heading: number, length_m: number): Point => [
  x + length_m * Math.cos(heading),
  y + length_m * Math.sin(heading),
];

export const headingTo = (from: readonly number[], to: readonly number[]) =>
  Math.atan2(to[1] - from[1], to[0] - from[0]);

/** The point of the segment from `a` to `b` that is nearest to `point`. */
export function nearestOn(a: Point, b: Point, point: Point): Point {
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
  return between(a, b, clamp(along, 0, 1));
}

/** Repeatable chance, so that a seed gives every participant the same crowd and the same sounds. */
export class Random {
  private state: number;

  constructor(seed: number, stream = 0) {
    this.state = Math.imul(seed, 0x2c1b3c6d) ^ Math.imul(stream + 1, 0x297a2d39);
  }

  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return mix(low, high, this.next());
  }

  /** Bell-shaped, and never more than three deviations out. */
  around(mean: number, deviation: number): number {
    return mean + 2 * deviation * (this.next() + this.next() + this.next() - 1.5);
  }

  chance(share: number): boolean {
    return this.next() < share;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.next() * items.length)];
  }
}
