// The two sides in one chart: N(t), distributions, the fundamental diagram, and shares.

import type uPlot from "uplot";
import { block, type Content, element, styled, table } from "../report/dom";
import { percent } from "../report/numbers";
import { AXIS, COLOURS, chart, FROM_ZERO } from "../report/plot";
import { heading } from "./checks";
import { comparison, type Drawn, isJudged, NAMES, type Side } from "./data";

const SIDES = [
  { key: "reference", colour: COLOURS.slate },
  { key: "other", colour: COLOURS.orange },
] as const;

/** Rarer ways are left out of the table of shares. */
const LEAST_SHARE = 0.01;

export function keys(): HTMLElement {
  const key = ({ key, colour }: (typeof SIDES)[number]) =>
    element("li", "", styled(element("span", "swatch line"), { color: colour }), NAMES[key]);
  const band = comparison.other.runs.length > 1 && element("li", "place", "A band spans the runs.");
  return element("ul", "keys", SIDES.map(key), band);
}

function axis(check: Drawn): { label: string; at: (index: number) => number; count: number } {
  const { start_s, end_s } = comparison.shared;
  const count = check.reference.mean.length;
  const alarm_s = isJudged ? null : comparison.reference.alarm_s;
  const timeAt = (i: number) => start_s - (alarm_s ?? 0) + ((end_s - start_s) * i) / (count - 1);
  if (check.form === "curve") return { label: alarm_s === null ? "s" : "s after the alarm", at: timeAt, count };
  if (check.form === "distribution") return { label: "percentile", at: (i) => (100 * (i + 0.5)) / count, count };
  const lastKnown = ({ mean }: Side) => mean.reduce<number>((last, value, i) => (value === null ? last : i), 1);
  const known = Math.max(lastKnown(check.reference), lastKnown(check.other)) + 1;
  return { label: "people/m² round each person", at: (i) => (i + 0.5) * (check.bin_per_m2 ?? 1), count: known };
}

export function curve(check: Drawn): HTMLElement {
  const { label, at, count } = axis(check);
  const points = { show: false };
  const lines = SIDES.flatMap(({ key, colour }) => {
    const { mean, least = mean, most = mean } = check[key];
    return [
      { values: most, series: { stroke: "transparent", points } },
      { values: least, series: { stroke: "transparent", points } },
      { values: mean, series: { stroke: colour, width: 2, points: { show: check.form === "diagram", fill: colour } } },
    ];
  });
  const options: Omit<uPlot.Options, "width"> = {
    height: 250,
    padding: [10, 16, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false }, y: FROM_ZERO },
    axes: [
      { ...AXIS, size: 28, label, labelSize: 18 },
      { ...AXIS, size: 44, label: check.unit, labelSize: 18 },
    ],
    series: [{}, ...lines.map(({ series }) => series)],
    bands: SIDES.map(({ colour }, i) => ({ series: [3 * i + 1, 3 * i + 2], fill: `${colour}38` })),
  };
  const across = Array.from({ length: count }, (_, i) => at(i));
  const values = lines.map(({ values }) => values.slice(0, count));
  return block(heading(check), chart(check.title, options, [across, ...values]));
}

export function shares(check: Drawn): HTMLElement {
  const of = (side: Side, index: number) => side.mean[index] ?? 0;
  const rows = (check.labels ?? [])
    .map((label, index) => ({ label, index, most: Math.max(of(check.reference, index), of(check.other, index)) }))
    .filter(({ most }) => most >= LEAST_SHARE)
    .sort((a, b) => b.most - a.most);
  const cell = ({ mean, least, most }: Side, index: number): Content => [
    percent(mean[index]),
    least && most && element("small", "", `${percent(least[index])} to ${percent(most[index])}`),
  ];
  return block(
    heading(check),
    table(rows, [
      { title: "Place, by name or in metres", isText: true, cell: ({ label }) => label },
      ...SIDES.map(({ key }) => ({
        title: NAMES[key],
        cell: ({ index }: { index: number }) => cell(check[key], index),
      })),
    ]),
  );
}
