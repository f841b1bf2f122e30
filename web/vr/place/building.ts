// The fabric of a place, from its plan: a room with a ceiling, or a paved space in a town.

import { BoxGeometry, type BufferGeometry, SphereGeometry } from "three";
import { between, distance, mix, Random, stepFrom, TURN } from "../maths";
import type { Edge, Flight, Place, Room, Storey } from "../protocol";
import { type Builder, type Coat, standing } from "./builder";
import { type Extent, edgesOf, extentOf, floorsOf, inwardOf, lengthOf } from "./plan";

/** As in src/formats/room_layout.h. */
export const DOOR_HEIGHT_M = 2.15;
const CABINET_M = 1.05;
export const PARAPET_M = 1.1;
const PARAPET_THICKNESS_M = 0.2;
/** How far the buildings around an open place stand back from it. */
const STREET_M = 22;

const PLASTER: Coat = ["wall", 0xcfc6b6];
const FRAME: Coat = ["glossy", 0x3a3d42];
const CEILING: Coat = ["ceiling", 0xb4b2ac];
const STEEL: Coat = ["glossy", 0x9aa0a6];
const STONE: Coat = ["masonry", 0x9c9284];
/** Daylight on it is about 1.6, so this leaves the picture as bright as it was filmed. */
const PICTURED: Coat = ["pictured", 0xc4c4c4];
const EXIT_GREEN = 0x1f8a4c;
const COPING: Coat = ["plain", 0xaaa498];

export const reversed = ({ from, to }: Edge): Edge => ({ from: to, to: from });

export const moved = (edge: Edge, inward_m: number): Edge => ({
  from: stepFrom(edge.from, inwardOf(edge), inward_m),
  to: stepFrom(edge.to, inwardOf(edge), inward_m),
});

/** How far from the middle of the plan anything can be seen. */
export const horizonOf = ({ low, high }: Extent) => 0.5 * distance(low, high) + 8 * STREET_M;

function addFrame(builder: Builder, edge: Edge, height_m: number): void {
  for (const jamb of [edge.from, edge.to]) {
    builder.solid(new BoxGeometry(0.1, height_m, 0.1), FRAME, standing(jamb, height_m / 2, inwardOf(edge)));
  }
  builder.beam(edge, height_m - 0.04, height_m + 0.05, 0.12, FRAME);
}

function addRoom(builder: Builder, room: Room, storey: Storey, height_m: number): void {
  const door_m = Math.min(DOOR_HEIGHT_M, height_m);
  for (const floor of floorsOf(storey)) builder.level(floor, 0, room.floor_picture ? PICTURED : ["boards", 0x96734e]);
  for (const rings of [...floorsOf(storey), ...(room.stage ? [[room.stage.polygon]] : [])]) {
    builder.level(rings, height_m, CEILING, -1);
  }
  for (const wall of storey.walls) builder.wall(wall, 0, height_m, PLASTER);
  for (const opening of storey.openings) {
    builder.wall(opening, 0, door_m, ["lobby", 0xcfc6b6]);
    builder.wall(opening, door_m, height_m, PLASTER);
    addFrame(builder, opening, door_m);
  }
  const lowest_m = Math.min(...room.flights.map((flight) => flight.height_m));
  for (const well of height_m > lowest_m ? storey.wells : []) builder.wall(well, lowest_m, height_m, PLASTER);
  for (const door of storey.doors) {
    builder.wall(door, door_m, height_m, PLASTER);
    builder.wall(reversed(door), door_m, height_m, PLASTER);
    addFrame(builder, door, door_m);
  }
}

function addTown(builder: Builder, storey: Storey, ground: Coat): void {
  const plan = extentOf([storey]);
  const random = new Random(5);
  const [[west, south], [east, north]] = [plan.low.map((at) => at - STREET_M), plan.high.map((at) => at + STREET_M)];
  const streets = edgesOf([
    [west, south],
    [east, south],
    [east, north],
    [west, north],
  ]);
  for (const street of streets) {
    const houses = Math.min(Math.ceil(lengthOf(street) / 15), 40);
    for (let index = 0; index < houses; index++) {
      const [from, to] = [index, index + 1].map((each) => between(street.from, street.to, each / houses));
      const [front, back] = [random.between(0, 4), 16].map((depth_m) => moved({ from, to }, -depth_m));
      const coat: Coat = ["facade", random.pick([0xb8a88e, 0x9a6a52, 0xc4bdb0, 0x8d8a86, 0xb09070])];
      const height_m = 1 + 3.2 * Math.round(random.between(2.5, 6));
      for (const side of edgesOf([front.from, front.to, back.to, back.from])) builder.wall(side, 0, height_m, coat);
    }
  }
  const [middle, horizon_m] = [between(plan.low, plan.high, 0.5), horizonOf(plan)];
  const rim = Array.from({ length: 12 }, (_, index) => stepFrom(middle, (index * TURN) / 12, horizon_m));
  builder.level([rim, ...floorsOf(storey).map(([outline]) => outline)], -0.05, ground);
  builder.solid(insideOut(new SphereGeometry(horizon_m, 12, 6)), ["sky", 0], standing(middle, 0, 0));
}

const insideOut = (shape: BufferGeometry) => shape.scale(-1, 1, 1);

function addOpenPlace(builder: Builder, room: Room, storey: Storey): void {
  for (const floor of floorsOf(storey)) builder.level(floor, 0, room.floor_picture ? PICTURED : ["paving", 0x98948c]);
  for (const hole of floorsOf(storey).flatMap((floor) => floor.slice(1)))
    builder.level([hole], PARAPET_M - 0.03, COPING);
  for (const wall of storey.walls) {
    const middle = moved(wall, -PARAPET_THICKNESS_M / 2);
    builder.beam(middle, -0.05, PARAPET_M - 0.06, PARAPET_THICKNESS_M, STONE);
    builder.beam(middle, PARAPET_M - 0.06, PARAPET_M, PARAPET_THICKNESS_M + 0.05, COPING);
  }
  for (const opening of storey.openings) {
    const far = moved(opening, -STREET_M);
    builder.level([[opening.from, far.from, far.to, opening.to]], -0.01, ["paving", 0x85827c]);
  }
  for (const door of storey.doors) addFrame(builder, door, DOOR_HEIGHT_M + 0.3);
  addTown(builder, storey, ["ground", 0x55663a]);
}

/** A filmed place whose walls are unknown. A kerb shows how far one can go, and exits are only outlined. */
function addUnwalledPlace(builder: Builder, room: Room, storey: Storey): void {
  for (const floor of floorsOf(storey)) builder.level(floor, 0, room.floor_picture ? PICTURED : ["paving", 0x98948c]);
  for (const edge of [...storey.walls, ...storey.openings]) builder.beam(moved(edge, -0.08), -0.05, 0.08, 0.16, COPING);
  for (const side of storey.exits.flatMap(({ polygon }) => edgesOf(polygon)))
    builder.beam(side, -0.01, 0.004, 0.08, ["plain", EXIT_GREEN]);
  addTown(builder, storey, room.floor_picture ? PICTURED : ["ground", 0x55663a]);
}

function addStage(
  builder: Builder,
  storey: Storey,
  { polygon, height_m }: NonNullable<Room["stage"]>,
  top_m: number,
): void {
  builder.level([polygon], height_m, ["boards", 0x5c4530]);
  for (const riser of storey.risers) {
    builder.wall(riser, 0, height_m, ["curtain", 0x1c1c22]);
    builder.beam(riser, height_m - 0.05, height_m + 0.005, 0.05, ["glossy", 0x6a4a2c]);
    builder.beam(riser, top_m - 0.45, top_m, 0.06, ["curtain", 0x5e1620]);
  }
  for (const backdrop of storey.backdrops) builder.wall(backdrop, 0, top_m, ["curtain", 0x6e1c26]);
}

/** How high the stage's curtain hangs. */
export const curtainTopOf = (room: Room) => room.storeys[0].height_m ?? (room.stage?.height_m ?? 0) + 4;

/** From its own floor. */
export function addStorey(builder: Builder, room: Room, storey: Storey): void {
  if (room.is_unwalled) addUnwalledPlace(builder, room, storey);
  else if (storey.height_m === null) addOpenPlace(builder, room, storey);
  else addRoom(builder, room, storey, storey.height_m);
  if (room.stage) addStage(builder, storey, room.stage, curtainTopOf(room));
  // An exit that leads through no wall, such as a stair in the middle of a square, is painted on the floor.
  for (const { polygon, has_opening } of room.is_unwalled ? [] : storey.exits)
    if (!has_opening) builder.level([polygon], 0.003, ["hazard", EXIT_GREEN]);
  for (const cabinet of storey.cabinets) {
    for (const side of edgesOf(cabinet)) builder.wall(side, 0, CABINET_M, STEEL);
    builder.level([cabinet], CABINET_M, FRAME);
    if (storey.height_m !== null) builder.level([cabinet], storey.height_m, CEILING, -1);
  }
  for (const gate of storey.gates) {
    for (const post of [gate.from, gate.to]) {
      builder.solid(new BoxGeometry(0.06, 1, 0.3), STEEL, standing(post, 0.5, inwardOf(gate)));
    }
  }
}

/** Steps between two walls, under a ceiling that rises with them. Heights are the building's. */
export function addFlight(builder: Builder, { corners, bottom_m, top_m, height_m, steps }: Flight): void {
  const across = (share: number): Edge => ({
    from: between(corners[0], corners[3], share),
    to: between(corners[1], corners[2], share),
  });
  // The participant walks on the slope through the middle of the treads.
  const treadAt = (step: number) => mix(bottom_m, top_m, Math.min(Math.max((step + 0.5) / steps, 0), 1));
  for (let step = 0; step <= steps; step++) {
    const [near, far] = [across(step / steps), across((step + 1) / steps)];
    builder.wall(reversed(near), treadAt(step - 1), treadAt(step), ["plain", 0x6f6c66]);
    if (step === steps) break;
    builder.level([[near.from, near.to, far.to, far.from]], treadAt(step), ["plain", 0xa29e95]);
    builder.beam(moved(near, 0.02), treadAt(step) - 0.02, treadAt(step) + 0.003, 0.05, ["plain", 0xd9b83a]);
  }
  const raised = (corner: number, by_m: number): Place => [...corners[corner], (corner < 2 ? bottom_m : top_m) + by_m];
  builder.slope(
    [3, 2, 1, 0].map((corner) => raised(corner, height_m)),
    CEILING,
  );
  for (const [from, to] of [
    [1, 2],
    [3, 0],
  ]) {
    const band = (low_m: number, high_m: number, coat: Coat) =>
      builder.slope([raised(from, low_m), raised(from, high_m), raised(to, high_m), raised(to, low_m)], coat);
    band(-0.2, 0.92, ["plain", 0x8d7f6c]);
    band(0.92, 1, FRAME);
    band(1, height_m, ["plain", 0xcfc6b6]);
  }
}
