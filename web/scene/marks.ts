// Ground points, which are numbered from the rectangle's corners on.

import { change } from "./history";
import { distance } from "./pane";
import type { Mark, Point, Scene } from "./protocol";
import { cornersOf, LISTS } from "./shapes";
import { pointsOf, type Space, state } from "./state";

export const corners = () => pointsOf(state.scene.camera?.rectangle?.corners_px);
export const marks = () => state.scene.camera?.points ?? [];

export function allMarks(): Mark[] {
  return [...corners().map((px) => ({ px })), ...marks()];
}

function pointsIn(scene: Scene): Mark[] {
  scene.camera ??= {};
  scene.camera.points ??= [];
  return scene.camera.points;
}

/** A point is measured from points 1 and 2, as far as they come before it. */
const blankTape = (before: number) => Array<null>(Math.min(before, 2)).fill(null);

export function addRectangle(points: Point[]) {
  change((scene) => {
    scene.camera = { ...scene.camera, rectangle: { corners_px: points, size_m: [null, null] } };
  });
}

export function addTaped(px: Point) {
  change((scene) => pointsIn(scene).push({ px, distances_m: blankTape(allMarks().length) }));
}

/** The point that waits for its click in that space. */
export function unpaired(space: Space): Mark | undefined {
  return marks().find((mark) => !mark[space] && !mark.distances_m);
}

export function pair(space: Space, at: Point) {
  change((scene) => {
    const waiting = unpaired(space);
    if (waiting) waiting[space] = at;
    else pointsIn(scene).push({ [space]: at });
  });
}

/** Points 1 and 2 have changed, so the measured points get their distances from the new ones, and keep their places. */
function measureAgain(places: (Point | null)[]) {
  const hasShapesInMetres = LISTS.some((list) =>
    state.scene[list]?.some((shape) => cornersOf(shape, "m").points.length),
  );
  for (const [index, mark] of marks().entries()) {
    const own = places[index];
    if (!mark.distances_m) continue;
    // New axes would move those shapes, so the point keeps its coordinates instead.
    if (own && hasShapesInMetres) Object.assign(mark, { m: own, distances_m: undefined });
    else
      mark.distances_m = blankTape(index).map(
        (_, base) => own && places[base] && +distance(own, places[base]).toFixed(3),
      );
  }
}

/** By its place among all; a corner takes its rectangle with it. */
export function removeMark(index: number) {
  const count = corners().length;
  const places = allMarks().map((_, each) => state.appraisal?.ground.marks[each]?.m ?? null);
  state.refused.clear();
  change((scene) => {
    if (index < count) delete scene.camera?.rectangle;
    else marks().splice(index - count, 1);
    if (index < count) measureAgain(places.slice(count));
    else if (index < 2) measureAgain(places.filter((_, each) => each !== index));
  });
}

export const hasOwnAxes = () => corners().length > 0 || marks().some((mark) => mark.distances_m);

/** Keeps where each point is in the footage, to be paired with the plan. */
export function forgetPlaces() {
  change((scene) => {
    const points = allMarks().map(({ m: _m, distances_m: _distances, ...rest }) => rest);
    scene.camera = { ...scene.camera, rectangle: undefined, points };
  });
}
