// Sums on the plan of a place, which the server lays out.

import { ShapeUtils, Vector2 } from "three";
import { between, distance, headingTo } from "../maths";
import type { Edge, Point, Room, Storey } from "../protocol";

export interface Extent {
  low: Point;
  high: Point;
}

export const lengthOf = ({ from, to }: Edge) => distance(from, to);
export const middleOf = ({ from, to }: Edge) => between(from, to, 0.5);
/** The heading from the edge into the room. */
export const inwardOf = ({ from, to }: Edge) => headingTo(from, to) + Math.PI / 2;

export const edgesOf = (ring: Point[]): Edge[] =>
  ring.map((from, index) => ({ from, to: ring[(index + 1) % ring.length] }));

export const isClockwise = (ring: Point[]) => ShapeUtils.isClockWise(ring.map((point) => new Vector2(...point)));
export const anticlockwise = (ring: Point[]) => (isClockwise(ring) ? [...ring].reverse() : ring);

export function contains(rings: Point[][], [x, y]: readonly number[]): boolean {
  const crossed = rings
    .flatMap(edgesOf)
    .filter(({ from, to }) => from[1] > y !== to[1] > y && x < between(from, to, (y - from[1]) / (to[1] - from[1]))[0]);
  return crossed.length % 2 === 1;
}

export const isIndoors = ({ storeys }: Room) => storeys[0].height_m !== null;

/** The highest storey whose floor is no higher than that, or else the lowest. */
export function storeyAt({ storeys }: Room, z_m: number): Storey {
  const rising = [...storeys].sort((a, b) => a.z_m - b.z_m);
  return rising.filter((storey) => storey.z_m <= z_m).pop() ?? rising[0];
}

/** Each an outline and its holes. */
export function floorsOf({ walkable }: Storey): Point[][][] {
  const floors: Point[][][] = [];
  for (const ring of walkable) {
    if (isClockwise(ring)) floors[floors.length - 1].push(ring);
    else floors.push([ring]);
  }
  return floors;
}

export function extentOf(storeys: Storey[]): Extent {
  const corners = storeys.flatMap(({ walkable, backdrops }) => [...walkable.flat(), ...backdrops.map(({ to }) => to)]);
  const extreme = (pick: (a: number, b: number) => number): Point =>
    corners.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])]);
  return { low: extreme(Math.min), high: extreme(Math.max) };
}
