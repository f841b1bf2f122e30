// What changes during a trial: shut doors, gates, obstacles, and the bars across closed stairs.

import { between } from "../maths";
import type { Person } from "../people/cast";
import type { Edge, Floor, Piece, Point, Segment, Storey } from "../protocol";
import type { Builder } from "./builder";
import { DOOR_HEIGHT_M, moved, PARAPET_M, reversed } from "./building";
import { anticlockwise, edgesOf, middleOf } from "./plan";

const WARNING_RED = 0xb02a22;
/** A gate stands open while one of the crowd is this near to its middle. The first of a queue waits further off. */
const PASSING_M = 0.28;

const edgeOf = ([x1, y1, x2, y2]: Segment): Edge => ({ from: [x1, y1], to: [x2, y2] });

/** From each end to the middle. */
const leavesOf = (line: Edge): [Point, Point][] => [line.from, line.to].map((end) => [end, middleOf(line)]);

/** The names of the storey's gates that stand open, for the participant or for one of the crowd. */
export function openGates({ gates, z_m }: Storey, floor: Floor, people: readonly Person[]): string[] {
  const isPassed = ([gateX, gateY]: Point) =>
    people.some(({ x, y, z }) => (x - gateX) ** 2 + (y - gateY) ** 2 + (z - z_m) ** 2 < PASSING_M ** 2);
  return gates.filter((gate) => gate.name === floor.open_gate || isPassed(middleOf(gate))).map(({ name }) => name);
}

/** From the storey's own floor. */
export function addBarriers(builder: Builder, storey: Storey, piece: Piece, shutDoors: string[], open: string[]): void {
  for (const [from, to] of storey.doors.filter(({ name }) => shutDoors.includes(name)).flatMap(leavesOf)) {
    builder.beam({ from, to: between(from, to, 0.99) }, 0.01, DOOR_HEIGHT_M, 0.05, ["glossy", 0x6b7078]);
    builder.beam({ from: between(from, to, 0.15), to: between(from, to, 0.85) }, 1, 1.05, 0.14, [
      "glossy",
      WARNING_RED,
    ]);
  }
  for (const [from, to] of storey.gates.filter(({ name }) => !open.includes(name)).flatMap(leavesOf)) {
    builder.beam({ from, to: between(from, to, 0.95) }, 0.55, 1, 0.03, ["glossy", 0xe0a020]);
  }
  for (const obstacle of piece.obstacles.map(anticlockwise)) {
    builder.level([obstacle], PARAPET_M, ["plain", 0x77736c]);
    for (const side of edgesOf(obstacle)) builder.wall(reversed(side), 0, PARAPET_M, ["hazard", WARNING_RED]);
  }
  for (const bar of piece.barred.map(edgeOf)) builder.beam(bar, 0.85, 1.1, 0.05, ["hazard", WARNING_RED]);
  for (const line of piece.no_entry.map(edgeOf)) {
    const before = moved(line, 0.4);
    builder.level([[line.from, line.to, before.to, before.from]], 0.003, ["hazard", WARNING_RED]);
  }
}
