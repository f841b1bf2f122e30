// The participants' ways on the floor plan.

import { block, type Content } from "../report/dom";
import { colourOf, type Point, study, type Trial } from "./data";

function shape(tag: string, attributes: Record<string, string | number>, ...content: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...content);
  return made;
}

export function ways(title: string, trials: Trial[]): Content {
  const walked = trials.filter(({ path }) => path.length > 0);
  if (!study.plan || walked.length === 0) return null;
  const { walls, stage, doors, exits } = study.plan;
  const extent = (axis: number) =>
    [...walls.flat(), ...stage, ...walked.flatMap(({ path }) => path)].reduce(
      ([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])],
      [Infinity, -Infinity],
    );
  const [[left, right], [bottom, top]] = [extent(0), extent(1)];
  const letter = Math.max(right - left, top - bottom) / 36;
  const place = ([x, y]: Point): Point => [x - left, top - y];
  const line = (points: Point[]) => `M${points.map(place).join("L")}`;
  const opacity = Math.max(0.3, 1 / Math.sqrt(walked.length));
  const way = ({ path, name, participant, number }: Trial) => {
    const [cx, cy] = place(path[0]);
    return shape(
      "g",
      { color: colourOf(name) },
      shape("title", {}, `${participant}/${number}`),
      shape("path", { class: "way", d: line(path), opacity }),
      shape("circle", { cx, cy, r: letter / 3, fill: "currentColor" }),
    );
  };
  const door = ({ name, from, to }: (typeof doors)[number]) => {
    const [x, y] = place([(from[0] + to[0]) / 2, Math.max(from[1], to[1]) + letter / 2]);
    return [shape("path", { class: "door", d: line([from, to]) }), shape("text", { x, y, "font-size": letter }, name)];
  };
  const exit = ({ name, polygon }: (typeof exits)[number]) => {
    const mean = (axis: number) => polygon.reduce((sum, at) => sum + at[axis], 0) / polygon.length;
    const [x, y] = place([mean(0), mean(1)]);
    const label = doors.some((door) => door.name === name) ? [] : [shape("text", { x, y, "font-size": letter }, name)];
    return [shape("path", { class: "exit", d: `${line(polygon)}Z` }), ...label];
  };
  const box = [-letter, -letter, right - left + 2 * letter, top - bottom + 2 * letter];
  const floor = shape("path", { class: "ground", d: walls.map((ring) => `${line(ring)}Z`).join("") });
  const platform = stage.length > 0 ? [shape("path", { class: "platform", d: `${line(stage)}Z` })] : [];
  const attributes = { class: "ways", viewBox: box.join(" "), role: "img", "aria-label": title };
  return block(
    title,
    shape("svg", attributes, floor, ...platform, ...exits.flatMap(exit), ...walked.map(way), ...doors.flatMap(door)),
  );
}
