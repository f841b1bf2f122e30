// What the two panes show: the footage, and the plan from above.

import { currentHeads } from "./counts";
import { allMarks } from "./marks";
import type { Pane } from "./pane";
import { Pen } from "./pen";
import type { List, Path, Point } from "./protocol";
import { cornersOf, KINDS, LISTS, nameOf } from "./shapes";
import { isPoint, pictureSize, state } from "./state";
import { isList, middles, shapeHandles } from "./tools";

const [GRID, MARK, INK, DANGER] = ["#7dfaff", "#ffe11a", "#17212b", "#ff3b3f"];
/** A ground point that misses by more is shown in red. */
export const DOUBTFUL_MISS_M = 0.15;
const MOST_NAMED = 40;

function middleOf(paths: Path[]): Point {
  const [low, high] = extentOf(paths);
  return [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
}

export function extentOf(paths: Path[]): [Point, Point] {
  const [low, high]: Point[] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  for (const path of paths)
    for (const at of path)
      for (const axis of [0, 1])
        [low[axis], high[axis]] = [Math.min(low[axis], at[axis]), Math.max(high[axis], at[axis])];
  return [low, high];
}

function paintShape(pen: Pen, list: List, index: number) {
  const { space } = pen.pane;
  const shape = state.scene[list]?.[index] ?? {};
  const seen = state.appraisal?.shapes[list][index];
  const { form, points } = cornersOf(shape, space);
  const own = points.length > 0 ? [form === "polygon" ? [...points, points[0]] : points] : null;
  const paths = own ?? seen?.[space] ?? [];
  if (paths.length === 0) return;
  const isOpen = KINDS[list].step === state.step;
  const isSelected = state.selected?.list === list && state.selected.index === index;
  const colour = seen?.fault ? DANGER : KINDS[list].colour;
  pen.context.globalAlpha = isOpen ? 1 : 0.85;
  if (list === "exits") pen.trace(seen?.[space] ?? []).fill(`${colour}66`);
  pen.trace(paths);
  if (list === "ignore") pen.fill("#1a0405a6");
  if (list === "zones" || list === "obstacles") pen.fill(`${colour}40`);
  pen.cased(colour, isSelected ? 3.5 : isOpen ? 2.4 : 1.8);
  if (list === "lines") pen.arrow(paths[0][0], paths[0][paths[0].length - 1], colour);
  const isNamed = KINDS[list].step !== "walls" && isOpen && (state.scene[list]?.length ?? 0) <= MOST_NAMED;
  if (isNamed || isSelected || seen?.fault)
    pen.label(nameOf(list, index), list === "lines" ? paths[0][0] : middleOf(paths), colour, form === "ends" ? 18 : 0);
  pen.context.globalAlpha = 1;
}

function paintMarks(pen: Pen) {
  const { space } = pen.pane;
  const placeOf = (index: number) =>
    allMarks()[index][space] ?? (space === "m" ? state.appraisal?.ground.marks[index]?.m : null);
  const places = allMarks().map((_, index) => placeOf(index));
  const corners = state.scene.camera?.rectangle ? places.slice(0, 4) : [];
  if (corners.length > 0 && corners.every(isPoint)) pen.trace([[...corners, corners[0]]]).cased(MARK, 1.5);
  for (const [index, at] of places.entries()) {
    if (!isPoint(at)) continue;
    const colour = (state.appraisal?.ground.marks[index]?.miss_m ?? 0) > DOUBTFUL_MISS_M ? DANGER : MARK;
    pen
      .circle(at, 7)
      .stroke("#000a", 4)
      .stroke(colour, 2)
      .circle(at, 1.3)
      .fill(pen.pane.space === "px" ? colour : INK);
    pen.label(`${index + 1}`, at, colour, 20, colour === MARK ? INK : "#fff");
  }
}

function paintSketch(pen: Pen) {
  const { sketch, tool } = state;
  const { cursor, space } = pen.pane;
  const colour = isList(tool) ? KINDS[tool].colour : MARK;
  if (cursor && (isList(tool) || tool === "pair")) pen.circle(cursor, 4).cased(colour, 1.5);
  if (sketch?.space !== space) return;
  pen.trace([cursor ? [...sketch.points, cursor] : sketch.points]);
  if (!isList(tool) || KINDS[tool].form === "polygon") pen.fill(`${colour}30`);
  pen.cased(colour, 2);
  for (const at of sketch.points) pen.circle(at, 4).fill("#fff").stroke(colour, 2);
}

function paintScene(pen: Pen) {
  const { space } = pen.pane;
  const floor = state.appraisal?.walkable?.[space] ?? [];
  pen.trace(floor).fill(state.step === "walls" || space === "m" ? "#3d8bf238" : "#3d8bf214");
  if (state.scene.walkable) pen.stroke(KINDS.floor.colour, 1.5);
  for (const list of LISTS) for (const index of state.scene[list]?.keys() ?? []) paintShape(pen, list, index);
  for (const { at } of middles(space)) pen.circle(at, 3).fill("#fff9").stroke("#0008", 1);
  for (const { at } of shapeHandles(space)) pen.circle(at, 4.5).fill("#fff").stroke(INK, 1.5);
  if (state.step === "scale") paintMarks(pen);
  paintSketch(pen);
}

function paintGrid(pen: Pen) {
  const fit = state.appraisal?.ground.fit;
  const [width, height] = pictureSize();
  if (!fit || !state.showsGrid) return;
  pen.context.save();
  pen
    .trace([
      [
        [0, 0],
        [width, 0],
        [width, height],
        [0, height],
      ],
    ])
    .context.clip();
  pen.context.globalAlpha = state.step === "scale" ? 1 : 0.4;
  pen.trace(fit.minor).stroke(`${GRID}99`, 0.8).trace(fit.major).stroke(GRID, 1.6);
  pen.context.restore();
  if (!fit.head_px || state.step !== "scale") return;
  pen.figure(state.figure, fit.head_px, MARK);
  pen.circle(state.figure, 4.5).fill("#fff").stroke(INK, 1.5).label("1.70 m", fit.head_px, "#000a", 14);
}

export function paintFootage(pane: Pane) {
  const pen = new Pen(pane);
  const [[left, top], [right, bottom]] = [pen.place([0, 0]), pen.place(pictureSize())];
  if (state.frame) pane.context.drawImage(state.frame.image, left, top, right - left, bottom - top);
  if (state.step !== "count") {
    paintGrid(pen);
    return paintScene(pen);
  }
  for (const index of state.scene.ignore?.keys() ?? []) paintShape(pen, "ignore", index);
  for (const head of currentHeads()) pen.circle(head, 4).fill(MARK).stroke("#000", 1.2);
}

/** Squares of a round size, and a bar that is one of them long. */
function paintRule(pen: Pen) {
  const { pane } = pen;
  const least = 50 / pane.scale;
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
  const [low, high] = extentOf([[pane.fromScreen([0, 0]), pane.fromScreen(pane.size)]]);
  const lines: Path[] = [];
  for (let x = Math.ceil(low[0] / step) * step; x < high[0]; x += step)
    lines.push([
      [x, low[1]],
      [x, high[1]],
    ]);
  for (let y = Math.ceil(low[1] / step) * step; y < high[1]; y += step)
    lines.push([
      [low[0], y],
      [high[0], y],
    ]);
  pen.trace(lines).stroke("#17212b18", 1);
  const [x, y] = pane.fromScreen([16, pane.size[1] - 14]);
  pen
    .trace([
      [
        [x, y],
        [x + step, y],
      ],
    ])
    .cased(INK, 3)
    .label(`${+step.toPrecision(1)} m`, [x + step / 2, y], INK, 15);
}

export function paintPlan(pane: Pane) {
  const pen = new Pen(pane);
  const { plan } = state.setting;
  for (const { rings } of plan?.rooms ?? []) pen.trace(rings).fill("#fff").stroke("#b4bec9", 1);
  pen
    .trace(plan?.solid ?? [])
    .fill("#5b6875")
    .stroke(INK, 1.2);
  pen
    .trace(state.appraisal?.view_m ?? [])
    .fill("#ffe11a24")
    .stroke("#c9a400", 1);
  paintRule(pen);
  paintScene(pen);
}
