// A GPU's numbers are too coarse for map coordinates, so the page counts from a point near the trial's start.

import type { Floor, Point, Segment, Trial } from "./protocol";

const GRID_M = 300;

export const originOf = ({ start }: Trial) => start.at.map((at) => GRID_M * Math.round(at / GRID_M)) as Point;

/** A point or a place, counted from the origin. */
export const from = <At extends number[]>(origin: Point, at: At) =>
  at.map((each, axis) => each - (origin[axis] ?? 0)) as At;

export function floorFrom(origin: Point, floor: Floor): Floor {
  return {
    ...floor,
    bounds: floor.bounds.map((bound) => bound.map((each, index) => each - origin[index % 2]) as Segment),
    obstacles: floor.obstacles.map((ring) => ring.map((point) => from(origin, point))),
  };
}

export function trialFrom(origin: Point, trial: Trial): Trial {
  const { room } = trial;
  const ring = (points: Point[]) => points.map((point) => from(origin, point));
  const placed = <Thing extends { at: number[] | null }>(thing: Thing) => ({
    ...thing,
    at: thing.at && from(origin, thing.at),
  });
  const outlined = <Thing extends { polygon: Point[] }>(thing: Thing) => ({ ...thing, polygon: ring(thing.polygon) });
  return {
    ...trial,
    room: {
      ...room,
      walkable: room.walkable.map(ring),
      exits: room.exits.map(outlined),
      doors: room.doors.map((door) => ({ ...door, from: from(origin, door.from), to: from(origin, door.to) })),
      floor_picture: room.floor_picture && {
        ...room.floor_picture,
        from: from(origin, room.floor_picture.from),
        to: from(origin, room.floor_picture.to),
      },
      stage: room.stage && outlined(room.stage),
      robot: room.robot && placed(room.robot),
      spotlights: room.spotlights.map((light) => ({ ...placed(light), target: from(origin, light.target) })),
      exit_signs: room.exit_signs.map(placed),
    },
    floor: floorFrom(origin, trial.floor),
    cues: trial.cues.map(placed),
    start: placed(trial.start),
    targets: ring(trial.targets),
  };
}
