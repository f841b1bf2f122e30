// The fabric of a place, from its plan: a room with a ceiling, or a paved space in a town.

import { BoxGeometry, type BufferGeometry, SphereGeometry } from "three";
import { between, Dice, distance, stepFrom, TURN } from "../maths";
import type { Floor, Point, Room } from "../protocol";
import { type Builder, type Coat, standing } from "./builder";
import { anticlockwise, type Edge, edgesOf, inwardOf, lengthOf, middleOf, type Plan, wallsBeside } from "./plan";

export const DOOR_HEIGHT_M = 2.15;
const PARAPET_M = 1.1;
const PARAPET_THICKNESS_M = 0.2;
/** How far the buildings around an open place stand back from it. */
const STREET_M = 22;

const PLASTER: Coat = ["wall", 0xcfc6b6];
const FRAME: Coat = ["glossy", 0x3a3d42];
const STONE: Coat = ["masonry", 0x9c9284];
/** Daylight on it is about 1.6, so this leaves the picture as bright as it was filmed. */
const PICTURED: Coat = ["pictured", 0xc4c4c4];
const EXIT_GREEN = 0x1f8a4c;
const COPING: Coat = ["plain", 0xaaa498];

const reversed = ({ from, to }: Edge): Edge => ({ from: to, to: from });

const moved = (edge: Edge, inward_m: number): Edge => ({
  from: stepFrom(edge.from, inwardOf(edge), inward_m),
  to: stepFrom(edge.to, inwardOf(edge), inward_m),
});

/** How far from the middle of the plan anything can be seen. */
export const horizonOf = ({ low, high }: Plan) => 0.5 * distance(low, high) + 8 * STREET_M;

function addFrame(builder: Builder, edge: Edge, height_m: number): void {
  for (const jamb of [edge.from, edge.to]) {
    builder.solid(new BoxGeometry(0.1, height_m, 0.1), FRAME, standing(jamb, height_m / 2, inwardOf(edge)));
  }
  builder.beam(edge, height_m - 0.04, height_m + 0.05, 0.12, FRAME);
}

function addRoom(builder: Builder, room: Room, plan: Plan, height_m: number): void {
  const door_m = Math.min(DOOR_HEIGHT_M, height_m);
  for (const floor of plan.floors) builder.level(floor, 0, room.floor_picture ? PICTURED : ["boards", 0x96734e]);
  for (const rings of [...plan.floors, ...(room.stage ? [[room.stage.polygon]] : [])]) {
    builder.level(rings, height_m, ["ceiling", 0xb4b2ac], -1);
  }
  for (const wall of wallsBeside(plan.walls, plan.openings)) builder.wall(wall, 0, height_m, PLASTER);
  for (const opening of plan.openings) {
    builder.wall(opening, 0, door_m, ["lobby", 0xcfc6b6]);
    builder.wall(opening, door_m, height_m, PLASTER);
    addFrame(builder, opening, door_m);
  }
  for (const door of room.doors) {
    builder.wall(door, door_m, height_m, PLASTER);
    builder.wall(reversed(door), door_m, height_m, PLASTER);
    addFrame(builder, door, door_m);
  }
}

function addTown(builder: Builder, plan: Plan, ground: Coat): void {
  const dice = new Dice(5);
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
      const [front, back] = [dice.between(0, 4), 16].map((depth_m) => moved({ from, to }, -depth_m));
      const coat: Coat = ["facade", dice.pick([0xb8a88e, 0x9a6a52, 0xc4bdb0, 0x8d8a86, 0xb09070])];
      const height_m = 1 + 3.2 * Math.round(dice.between(2.5, 6));
      for (const side of edgesOf([front.from, front.to, back.to, back.from])) builder.wall(side, 0, height_m, coat);
    }
  }
  const [middle, horizon_m] = [between(plan.low, plan.high, 0.5), horizonOf(plan)];
  const rim = Array.from({ length: 12 }, (_, index) => stepFrom(middle, (index * TURN) / 12, horizon_m));
  builder.level([rim, ...plan.floors.map(([outline]) => outline)], -0.05, ground);
  builder.solid(insideOut(new SphereGeometry(horizon_m, 12, 6)), ["sky", 0], standing(middle, 0, 0));
}

const insideOut = (shape: BufferGeometry) => shape.scale(-1, 1, 1);

function addOpenPlace(builder: Builder, room: Room, plan: Plan): void {
  for (const floor of plan.floors) builder.level(floor, 0, room.floor_picture ? PICTURED : ["paving", 0x98948c]);
  for (const hole of plan.floors.flatMap((floor) => floor.slice(1))) builder.level([hole], PARAPET_M - 0.03, COPING);
  for (const wall of wallsBeside(plan.walls, plan.openings)) {
    const middle = moved(wall, -PARAPET_THICKNESS_M / 2);
    builder.beam(middle, -0.05, PARAPET_M - 0.06, PARAPET_THICKNESS_M, STONE);
    builder.beam(middle, PARAPET_M - 0.06, PARAPET_M, PARAPET_THICKNESS_M + 0.05, COPING);
  }
  for (const opening of plan.openings) {
    const far = moved(opening, -STREET_M);
    builder.level([[opening.from, far.from, far.to, opening.to]], -0.01, ["paving", 0x85827c]);
  }
  for (const door of room.doors) addFrame(builder, door, DOOR_HEIGHT_M + 0.3);
  addTown(builder, plan, ["ground", 0x55663a]);
}

/** A filmed place whose walls are unknown. A kerb shows how far one can go, and exits are only outlined. */
function addUnwalledPlace(builder: Builder, room: Room, plan: Plan): void {
  for (const floor of plan.floors) builder.level(floor, 0, room.floor_picture ? PICTURED : ["paving", 0x98948c]);
  for (const edge of plan.walls) builder.beam(moved(edge, -0.08), -0.05, 0.08, 0.16, COPING);
  for (const side of room.exits.flatMap(({ polygon }) => edgesOf(polygon)))
    builder.beam(side, -0.01, 0.004, 0.08, ["plain", EXIT_GREEN]);
  addTown(builder, plan, room.floor_picture ? PICTURED : ["ground", 0x55663a]);
}

function addStage(
  builder: Builder,
  plan: Plan,
  { polygon, height_m }: NonNullable<Room["stage"]>,
  top_m: number,
): void {
  builder.level([polygon], height_m, ["boards", 0x5c4530]);
  for (const riser of plan.risers) {
    builder.wall(riser, 0, height_m, ["curtain", 0x1c1c22]);
    builder.beam(riser, height_m - 0.05, height_m + 0.005, 0.05, ["glossy", 0x6a4a2c]);
    builder.beam(riser, top_m - 0.45, top_m, 0.06, ["curtain", 0x5e1620]);
  }
  for (const backdrop of plan.backdrops) builder.wall(backdrop, 0, top_m, ["curtain", 0x6e1c26]);
}

/** How high the stage's curtain hangs. */
export const curtainTopOf = (room: Room) => room.height_m ?? (room.stage?.height_m ?? 0) + 4;

export function addBuilding(builder: Builder, room: Room, plan: Plan): void {
  if (room.is_unwalled) addUnwalledPlace(builder, room, plan);
  else if (room.height_m === null) addOpenPlace(builder, room, plan);
  else addRoom(builder, room, plan, room.height_m);
  if (room.stage) addStage(builder, plan, room.stage, curtainTopOf(room));
  // An exit that leads through no wall, such as a stair in the middle of a square, is painted on the floor.
  for (const { polygon } of room.is_unwalled ? [] : plan.bareExits)
    builder.level([polygon], 0.003, ["hazard", EXIT_GREEN]);
}

/** What the script changes: doors that are shut, and obstacles. */
export function addBarriers(builder: Builder, room: Room, floor: Floor): void {
  for (const door of room.doors.filter(({ name }) => floor.shut_doors.includes(name))) {
    const leaves: [Point, Point][] = [
      [door.from, middleOf(door)],
      [door.to, middleOf(door)],
    ];
    for (const [from, to] of leaves) {
      builder.beam({ from, to: between(from, to, 0.99) }, 0.01, DOOR_HEIGHT_M, 0.05, ["glossy", 0x6b7078]);
      builder.beam({ from: between(from, to, 0.15), to: between(from, to, 0.85) }, 1, 1.05, 0.14, ["glossy", 0xb02a22]);
    }
  }
  for (const obstacle of floor.obstacles.map(anticlockwise)) {
    builder.level([obstacle], PARAPET_M, ["plain", 0x77736c]);
    for (const side of edgesOf(obstacle)) builder.wall(reversed(side), 0, PARAPET_M, ["hazard", 0xb02a22]);
  }
}
