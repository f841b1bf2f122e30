// A camera's last day: its curve, and the links to its reports.

import { type Content, element } from "../report/dom";
import { fixed } from "../report/numbers";
import { type Day, reportAddress } from "./status";

const SVG = "http://www.w3.org/2000/svg";
const HEIGHT = 40;
/** The curve spans what was measured, and at least this. */
const SHORTEST_S = 3600;

function curve(day: Day): Content {
  const first = day.people.findIndex((value) => value !== null);
  if (first < 0) return null;
  const start = Math.min(first, day.people.length - SHORTEST_S / day.step_s);
  const people = day.people.slice(start);
  const most = Math.max(...people.map((value) => value ?? 0));
  const densest = Math.max(...day.density_per_m2.map((value) => value ?? 0));
  // A step in which no one was seen is a thin bar, and one that was not measured has none.
  const bars = people.map((value, i) =>
    value === null
      ? ""
      : `M${i} ${HEIGHT}v${-(1 + ((HEIGHT - 1) * value) / Math.max(most, 1)).toFixed(1)}h1V${HEIGHT}z`,
  );
  const chart = document.createElementNS(SVG, "svg");
  chart.setAttribute("viewBox", `0 0 ${people.length} ${HEIGHT}`);
  chart.setAttribute("preserveAspectRatio", "none");
  chart.setAttribute("role", "img");
  chart.setAttribute("aria-label", "People in view over time");
  chart.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", bars.join(""));
  const hours = fixed((people.length * day.step_s) / 3600, 1).replace(".0", "");
  const labels = [`${hours} h ago`, `at most ${fixed(most, 0)} people, ${fixed(densest, 1)} /m²`, "now"];
  return [
    chart,
    element(
      "p",
      "span",
      labels.map((words) => element("span", "", words)),
    ),
  ];
}

/** A run's folder is named as 2026-05-01T170000+0200. */
function reportLink(camera: string, run: string): HTMLElement {
  const words = `${run.slice(0, 10)} ${run.slice(11, 13)}:${run.slice(13, 15)}`;
  return Object.assign(element("a", "", words), { href: reportAddress(camera, run), target: "_blank" });
}

export function dayParts(camera: string, day: Day | undefined) {
  return { curve: day && curve(day), reports: day?.runs.map((run) => reportLink(camera, run)) ?? [] };
}
