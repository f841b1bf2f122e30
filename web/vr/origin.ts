// A GPU's numbers are too coarse for map coordinates, so the page counts from a point near the trial's start.

import type { Edge, Flight, Floor, Point, Segment, Storey, Trial } from "./protocol";

const GRID_M = 300;

export const originOf = ({ start }: Trial) => start.at.map((at) => GRID_M * Math.round(at / GRID_M)) as Point;

/** A point or a place, counted from the origin. */
export const from = <At extends number[]>(origin: Point, at: At) =>
  at.map((each, axis) => each - (origin[axis] ?? 0)) as At;

const ringFrom = (origin: Point, ring: Point[]) => ring.map((point) => from(origin, point));

export function floorFrom(origin: Point, floor: Floor): Floor {
  const segment = (ends: Segment) => ends.map((each, index) => each - origin[index % 2]) as Segment;
  const pieces = floor.pieces.map(({ bounds, passages, obstacles, barred, no_entry }) => ({
    bounds: bounds.map(segment),
    passages: passages.map(({ line, into }) => ({ line: segment(line), into })),
    obstacles: obstacles.map((ring) => ringFrom(origin, ring)),
    barred: barred.map(segment),
    no_entry: no_entry.map(segment),
  }));
  return { ...floor, pieces };
}

const edgeFrom = <Line extends Edge>(origin: Point, edge: Line) => ({
  ...edge,
  from: from(origin, edge.from),
  to: from(origin, edge.to),
});

function storeyFrom(origin: Point, storey: Storey): Storey {
  const lists = ["walls", "openings", "wells", "risers", "backdrops", "doors", "gates"] as const;
  return {
    ...storey,
    ...Object.fromEntries(lists.map((list) => [list, storey[list].map((edge) => edgeFrom(origin, edge))])),
    walkable: storey.walkable.map((ring) => ringFrom(origin, ring)),
    cabinets: storey.cabinets.map((ring) => ringFrom(origin, ring)),
    exits: storey.exits.map((exit) => ({ ...exit, polygon: ringFrom(origin, exit.polygon) })),
  };
}

export function trialFrom(origin: Point, trial: Trial): Trial {
  const { room } = trial;
  const placed = <Thing extends { at: number[] | null }>(thing: Thing) => ({
    ...thing,
    at: thing.at && from(origin, thing.at),
  });
  return {
    ...trial,
    room: {
      ...room,
      storeys: room.storeys.map((storey) => storeyFrom(origin, storey)),
      flights: room.flights.map((flight) => ({
        ...flight,
        corners: ringFrom(origin, flight.corners) as Flight["corners"],
      })),
      floor_picture: room.floor_picture && edgeFrom(origin, room.floor_picture),
      stage: room.stage && { ...room.stage, polygon: ringFrom(origin, room.stage.polygon) },
      robot: room.robot && placed(room.robot),
      spotlights: room.spotlights.map((light) => ({ ...placed(light), target: from(origin, light.target) })),
      exit_signs: room.exit_signs.map(placed),
    },
    floor: floorFrom(origin, trial.floor),
    cues: trial.cues.map(placed),
    start: placed(trial.start),
    targets: ringFrom(origin, trial.targets),
  };
}
