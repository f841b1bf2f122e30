// A plan of the place where people were, with its walls, lines and zones, to draw on in metres.

import { element } from "../report/dom";
import { comparison, drawn, type Grid, isJudged, type Point, type Runs } from "./data";

const WIDTH_PX = 720;
/** Cells with less than this share of the highest density may lie outside the plan. */
const LEAST_DENSITY_SHARE = 0.01;
/** The plan is widened until its height is no more than this many times its width. */
const TALLEST = 1.3;
const MARGIN_M = 1;
const [INK, LINE, ZONE, EXIT, CLOSED] = ["#17212b", "#b0189a", "#0a9c76", "#0b5d3b", "#c2181b"];
const LABEL_PX = 22;

export type Pen = CanvasRenderingContext2D;

export function centre({ origin_m, cell_m, columns }: Grid, cell: number): Point {
  return [origin_m[0] + ((cell % columns) + 0.5) * cell_m, origin_m[1] + (Math.floor(cell / columns) + 0.5) * cell_m];
}

export function highest(values: (number | null)[]): number {
  return values.reduce<number>((most, value) => Math.max(most, value ?? 0), 0);
}

export const densities = drawn("map").find(({ key }) => key === "density_map");

function usedPlaces(): Point[] {
  if (!densities?.grid) return [[0, 0]];
  const { grid } = densities;
  return [densities.reference, densities.other].flatMap(({ mean }) => {
    const least = LEAST_DENSITY_SHARE * highest(mean);
    return mean.flatMap((density, cell) => ((density ?? 0) > least ? [centre(grid, cell)] : []));
  });
}

function extent(): { middle: Point; width: number; height: number } {
  const sides = isJudged ? [] : [comparison.reference, comparison.other];
  const marked = sides.flatMap(({ layout, levels, walls_m }) => [
    ...(levels.length > 0 ? walls_m.flat() : []),
    ...(layout?.exits.flatMap(({ polygon_m }) => polygon_m) ?? []),
    ...(layout?.closures.flatMap(({ outline_m }) => outline_m) ?? []),
  ]);
  const places = [...usedPlaces(), ...marked];
  const span = (axis: number) => [
    places.reduce((least, at) => Math.min(least, at[axis]), Infinity) - MARGIN_M,
    places.reduce((most, at) => Math.max(most, at[axis]), -Infinity) + MARGIN_M,
  ];
  const [[left, right], [bottom, top]] = [span(0), span(1)];
  const height = top - bottom;
  return { middle: [(left + right) / 2, (bottom + top) / 2], width: Math.max(right - left, height / TALLEST), height };
}

const { middle, width, height } = extent();
/** A pixel of the plan, in metres. */
export const PIXEL_M = width / WIDTH_PX;

export function stroke(pen: Pen, points: Point[], colour: string, pixels: number, closed = false): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  if (closed) pen.closePath();
  pen.strokeStyle = colour;
  pen.lineWidth = pixels * PIXEL_M;
  pen.stroke();
}

export function arrowHead(pen: Pen, from: Point, to: Point, colour: string, pixels: number, size_m: number): void {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const barb = (turn: number): Point => [
    to[0] - size_m * Math.cos(angle + turn),
    to[1] - size_m * Math.sin(angle + turn),
  ];
  stroke(pen, [barb(0.5), to, barb(-0.5)], colour, pixels);
}

function drawScale(pen: Pen): void {
  const metres = [1, 2, 5, 10, 20, 50, 100, 200].find((step) => step > width / 10) ?? 500;
  pen.fillStyle = INK;
  pen.fillRect(14, pen.canvas.height - 16, metres / PIXEL_M, 4);
  pen.fillText(`${metres} m`, 14, pen.canvas.height - 24);
}

interface Label {
  text: string;
  at: Point;
  colour: string;
}

function middleOf(points: Point[]): Point {
  const mean = (axis: number) => points.reduce((sum, at) => sum + at[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

/** Each label goes to the nearest free row above or below its place. One that finds none is left out. */
function drawLabels(pen: Pen, labels: Label[]): void {
  const taken: { left: number; right: number; y: number }[] = [];
  const within = (value: number, most: number) => Math.max(Math.min(value, most), 4);
  pen.lineWidth = 6;
  pen.strokeStyle = "#fff";
  for (const { text, at, colour } of labels) {
    const wide = Math.min(pen.measureText(text).width, WIDTH_PX / 2);
    const left = within(WIDTH_PX / 2 + (at[0] - middle[0]) / PIXEL_M - wide / 2, WIDTH_PX - wide - 4);
    const own = pen.canvas.height / 2 - (at[1] - middle[1]) / PIXEL_M - LABEL_PX / 2;
    const isFree = (y: number) =>
      taken.every((other) => other.left > left + wide || other.right < left || Math.abs(other.y - y) >= LABEL_PX);
    const y = [0, 2, -1, 3]
      .map((row) => Math.max(within(own + row * LABEL_PX, pen.canvas.height - 6), LABEL_PX))
      .find(isFree);
    if (y === undefined) continue;
    taken.push({ left, right: left + wide, y });
    pen.fillStyle = colour;
    pen.strokeText(text, left, y, wide);
    pen.fillText(text, left, y, wide);
  }
}

/** A validation shows only the observed exits, since a scenario made from a run merely numbers its own. */
function drawLayouts(pen: Pen, sides: Runs[]): Label[] {
  const closures = sides.flatMap(({ layout }) => layout?.closures ?? []);
  const isClosed = (name: string) => closures.some((closure) => closure.name === name);
  const exits = isJudged ? [] : sides.flatMap(({ layout }) => layout?.exits ?? []);
  for (const { name, polygon_m } of exits) stroke(pen, polygon_m, isClosed(name) ? CLOSED : EXIT, 3, true);
  for (const { outline_m } of closures) stroke(pen, outline_m, CLOSED, 7, true);
  const found = comparison.shared.exits;
  for (const { at_m } of found) stroke(pen, [at_m, [at_m[0] + PIXEL_M, at_m[1]]], EXIT, 11);
  const open = new Map(exits.filter(({ name }) => !isClosed(name)).map(({ name, polygon_m }) => [name, polygon_m]));
  return [
    ...closures.map(({ type, name, outline_m }) => ({
      text: type === "obstacle" ? (name ?? "obstacle") : `${name}: closed`,
      at: middleOf(outline_m),
      colour: CLOSED,
    })),
    ...[...open].map(([text, polygon]) => ({ text, at: middleOf(polygon), colour: EXIT })),
    ...found.map(({ name, at_m }) => ({ text: name, at: at_m, colour: EXIT })),
  ];
}

function drawMeasures(pen: Pen): Label[] {
  const { lines, zones } = comparison.shared;
  pen.setLineDash([8 * PIXEL_M, 7 * PIXEL_M]);
  for (const { polygon } of zones) stroke(pen, polygon, ZONE, 2, true);
  for (const { from, to } of lines) stroke(pen, [from, to], LINE, 3);
  pen.setLineDash([]);
  return [
    ...lines.map(({ name, from, to }) => ({ text: name, at: middleOf([from, to]), colour: LINE })),
    ...zones.map(({ name, polygon }) => ({ text: name, at: middleOf(polygon), colour: ZONE })),
  ];
}

export function plan(title: string, sides: Runs[], draw: (pen: Pen) => void): HTMLElement {
  const size = { width: WIDTH_PX, height: Math.round(height / PIXEL_M) };
  const canvas = Object.assign(element("canvas", "plan"), size, { role: "img" });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.translate(size.width / 2, size.height / 2);
    pen.scale(1 / PIXEL_M, -1 / PIXEL_M);
    pen.translate(-middle[0], -middle[1]);
    pen.lineCap = "round";
    pen.lineJoin = "round";
    draw(pen);
    for (const ring of sides.flatMap(({ walls_m }) => walls_m)) stroke(pen, ring, INK, 2.5, true);
    const levels = (sides.at(-1)?.levels ?? []).map(({ name, at_m }) => ({ text: name, at: at_m, colour: INK }));
    const labels = [...levels, ...drawMeasures(pen), ...drawLayouts(pen, sides)];
    pen.resetTransform();
    pen.font = `${LABEL_PX}px system-ui, sans-serif`;
    drawLabels(pen, labels);
    drawScale(pen);
    canvas.ariaLabel = [title, ...labels.map(({ text }) => text)].join("; ");
  }
  return element("figure", "", element("figcaption", "", title), canvas);
}
