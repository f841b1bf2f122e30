// What a click does, and what can be dragged.

import { changeCount, currentHeads, headsOf, takesClicks } from "./counts";
import { abandonSketch, change } from "./history";
import { addRectangle, addTaped, allMarks, pair, removeMark } from "./marks";
import { distance, type Handle } from "./pane";
import type { List, Path, Point, Shape } from "./protocol";
import { addShape, cornersOf, FEWEST_CORNERS, KINDS, LISTS, removeShape, toggleRoom } from "./shapes";
import { isPoint, pictureSize, refresh, type Space, type Step, state, type Tool } from "./state";

export const isList = (tool: Tool | null): tool is List => LISTS.includes(tool as List);

/** The shapes of the step that is open. */
function shapesInReach(): { list: List; index: number; shape: Shape }[] {
  return LISTS.filter((list) => KINDS[list].step === state.step).flatMap((list) =>
    (state.scene[list] ?? []).map((shape, index) => ({ list, index, shape })),
  );
}

/** Keeps the sketch if it is enough for a shape. */
export function finishSketch() {
  const { sketch, tool } = state;
  if (sketch && isList(tool) && sketch.points.length >= FEWEST_CORNERS[KINDS[tool].form]) {
    state.sketch = null;
    addShape(tool, sketch.space, sketch.points);
  } else abandonSketch();
  refresh();
}

export function choose(step: Step, tool: Tool | null) {
  finishSketch();
  Object.assign(state, { step, tool, selected: null });
  refresh();
}

function extendSketch(space: Space, at: Point): Point[] {
  state.sketch ??= { space, points: [] };
  if (state.sketch.space === space) state.sketch.points.push(at);
  state.selected = null;
  refresh();
  return state.sketch.points;
}

function draw(list: List, space: Space, at: Point, isRepeated: boolean) {
  const { form } = KINDS[list];
  const points = state.sketch?.points ?? [];
  const isAgain = isRepeated || points.some((point) => distance(point, at) === 0);
  if (!isAgain) {
    if (extendSketch(space, at).length === 2 && form === "ends") finishSketch();
  } else if (points.length >= FEWEST_CORNERS[form]) {
    if (form === "path" && distance(points[0], at) === 0) points.push(at);
    finishSketch();
  }
}

function drawRectangle(at: Point) {
  const points = extendSketch("px", at);
  if (points.length < 4) return;
  state.sketch = state.tool = null;
  addRectangle(points);
  document.querySelector<HTMLInputElement>("#rectangle input")?.focus();
}

function encloses(rings: Path[], [x, y]: Point): boolean {
  const path = new Path2D();
  for (const ring of rings)
    for (const [index, corner] of ring.entries()) path[index ? "lineTo" : "moveTo"](corner[0] - x, corner[1] - y);
  return document.createElement("canvas").getContext("2d")?.isPointInPath(path, 0, 0, "evenodd") ?? false;
}

function select(space: Space, at: Point) {
  const found = shapesInReach().filter(({ shape }) => {
    const { points } = cornersOf(shape, space);
    return points.some((point) => distance(point, at) === 0) || encloses([points], at);
  });
  state.selected = found.pop() ?? null;
  refresh();
}

export function click(space: Space, at: Point, isRepeated: boolean) {
  const { tool } = state;
  const isInPicture = space === "px" && at.every((value, axis) => value >= 0 && value <= pictureSize()[axis]);
  if (isList(tool)) return tool === "ignore" && space === "m" ? undefined : draw(tool, space, at, isRepeated);
  if (isRepeated) return;
  if (tool === null) select(space, at);
  if (tool === "pair" && (isInPicture || space === "m")) pair(space, at);
  if (tool === "rectangle" && isInPicture) drawRectangle(at);
  if (tool === "tape" && isInPicture) {
    addTaped(at);
    document.querySelector<HTMLInputElement>("#marks li:last-child input")?.focus();
  }
  if (tool === "heads" && isInPicture && takesClicks())
    changeCount((count) => Object.assign(count, { heads_px: [...headsOf(count), at] }));
  const room = tool === "rooms" && space === "m" && state.setting.plan?.rooms.find(({ rings }) => encloses(rings, at));
  if (room) toggleRoom(room.wkt);
}

function handleOf(at: Point, remove?: () => void): Handle {
  return { at, remove, move: (to, gesture) => change(() => Object.assign(at, to), gesture) };
}

/** The middle of each edge of the selected shape: dragging one makes a corner of it. */
export function middles(space: Space): Handle[] {
  const shape = state.selected && state.scene[state.selected.list]?.[state.selected.index];
  const { form, points } = cornersOf(shape ?? {}, space);
  const edges = form === "ends" ? [] : form === "path" ? points.slice(0, -1) : points;
  return edges.map((from, index) => {
    const next = points[(index + 1) % points.length];
    const at: Point = [(from[0] + next[0]) / 2, (from[1] + next[1]) / 2];
    const move = (to: Point, gesture: object) =>
      change(() => {
        if (!points.includes(at)) points.splice(index + 1, 0, at);
        Object.assign(at, to);
      }, gesture);
    return { at, move };
  });
}

export function shapeHandles(space: Space): Handle[] {
  return shapesInReach().flatMap(({ list, index, shape }) => {
    const { form, points } = cornersOf(shape, space);
    return points.map((at, corner) =>
      handleOf(at, () =>
        points.length > FEWEST_CORNERS[form] ? change(() => points.splice(corner, 1)) : removeShape(list, index),
      ),
    );
  });
}

function markHandles(space: Space): Handle[] {
  const moveFigure = (to: Point) => {
    state.figure = to;
    refresh();
  };
  const figure = space === "px" && state.appraisal?.ground.fit?.head_px ? [{ at: state.figure, move: moveFigure }] : [];
  const points = allMarks().flatMap(({ [space]: at }, index) =>
    isPoint(at) ? handleOf(at, () => removeMark(index)) : [],
  );
  return [...points, ...figure];
}

export function handles(space: Space): Handle[] {
  if (state.sketch) return [];
  if (state.step === "scale") return markHandles(space);
  if (state.step !== "count") return [...shapeHandles(space), ...middles(space)];
  const heads = space === "px" && takesClicks() ? currentHeads() : [];
  return heads.map((at, index) => ({
    at,
    move: (to, gesture) => changeCount((count) => Object.assign(headsOf(count)[index], to), gesture),
    remove: () => changeCount((count) => headsOf(count).splice(index, 1)),
  }));
}

let planCorners: Point[] | undefined;

/** Corners meet exactly, so that a wall leaves no slit and a point of the plan is not mistaken by a few centimetres. */
export function magnets(space: Space): Point[] {
  const { plan } = state.setting;
  planCorners ??= plan ? [...plan.rooms.flatMap(({ rings }) => rings), ...plan.solid].flat() : [];
  const snapsToShapes = state.step !== "scale" && state.step !== "count";
  const drawn = LISTS.flatMap((list) => (snapsToShapes && list !== "ignore" && state.scene[list]) || []);
  return [
    ...(state.sketch?.space === space ? state.sketch.points : []),
    ...drawn.flatMap((shape) => cornersOf(shape, space).points),
    ...(space === "m" ? planCorners : []),
  ];
}
