// Charts. Those over time and the scatter plots are uPlot's; bars are plain elements.

import type uPlot from "uplot";
import { type Period, report, type Value } from "./data";
import { element, styled } from "./dom";
import { fixed } from "./numbers";
import { AXIS, COLOURS, chart, FROM_ZERO } from "./plot";
import { period, time } from "./text";

const TIME_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 21600, 43200, 86400, 604800];

/** With a clock, ticks fall on its round times and not on those of the input. */
const TIME_AXIS: uPlot.Axis = {
  ...AXIS,
  size: report.clock_s === null ? 28 : 42,
  space: 80,
  incrs: TIME_STEPS,
  splits: (_plot, _axis, least, most, step) => {
    const offset = report.clock_s ?? 0;
    const first = Math.ceil((least + offset) / step) * step - offset;
    return Array.from({ length: Math.floor((most - first) / step) + 1 }, (_, i) => first + i * step);
  },
  values: (_plot, ticks, _axis, _space, step) => ticks.map((tick) => time(tick, step < 60).replace(" ", "\n")),
};

function shade(plot: uPlot, periods: Period[], colour: string): void {
  const { left, top, width, height } = plot.bbox;
  plot.ctx.fillStyle = colour;
  for (const { start_s, end_s } of periods) {
    const from = Math.max(plot.valToPos(start_s, "x", true), left);
    const to = Math.min(plot.valToPos(end_s, "x", true), left + width);
    if (to >= from) plot.ctx.fillRect(from, top, Math.max(to - from, 2), height);
  }
}

function markAlarm(plot: uPlot): void {
  const { alarm_s } = report.timeline;
  if (alarm_s === null || alarm_s < report.start_s || alarm_s > report.end_s) return;
  const { ctx, bbox } = plot;
  const x = plot.valToPos(alarm_s, "x", true);
  ctx.save();
  ctx.fillStyle = COLOURS.slate;
  ctx.fillRect(x - devicePixelRatio / 2, bbox.top, devicePixelRatio, bbox.height);
  ctx.font = `${12 * devicePixelRatio}px system-ui, sans-serif`;
  ctx.textAlign = "right";
  ctx.textBaseline = "bottom";
  ctx.fillText("alarm", x - 4 * devicePixelRatio, bbox.top + bbox.height - 2 * devicePixelRatio);
  ctx.restore();
}

export interface Curve {
  label: string;
  colour: string;
  values: Value[];
  width?: number;
}

export interface TimeChart {
  description: string;
  time_s: number[];
  curves: Curve[];
  decimals: number;
  height: number;
  interval?: { low: Value[]; high: Value[] };
}

/** Curves over the run, on top of its gaps and alerts. The values under the pointer show in a corner. */
export function timeChart({ description, time_s, curves, decimals, height, interval }: TimeChart): HTMLElement {
  const readout = element("output", "readout");
  const showValues = ({ cursor: { idx } }: uPlot) => {
    if (idx === null || idx === undefined) return readout.replaceChildren();
    const values = curves.map((curve) => `${curve.label} ${fixed(curve.values[idx], decimals)}`);
    if (interval) values.push(`interval ${fixed(interval.low[idx], decimals)}–${fixed(interval.high[idx], decimals)}`);
    readout.replaceChildren([time(time_s[idx]), ...values].join(" · "));
  };
  const shadePeriods = (plot: uPlot) => {
    shade(plot, report.timeline.gaps, COLOURS.gap);
    for (const { periods } of report.timeline.alerts) shade(plot, periods, COLOURS.alert);
  };
  const edges = interval ? [interval.high, interval.low] : [];
  const points = { show: false };
  const holder = chart(
    description,
    {
      height,
      padding: [10, 30, 0, 0],
      legend: { show: false },
      cursor: { y: false, points, drag: { x: false }, sync: { key: "time" } },
      scales: { x: { time: false, range: [report.start_s, report.end_s] }, y: FROM_ZERO },
      axes: [TIME_AXIS, { ...AXIS, size: 52, space: 28 }],
      series: [
        {},
        ...edges.map(() => ({ stroke: "transparent", points })),
        ...curves.map((curve) => ({ stroke: curve.colour, width: curve.width ?? 1.8, points })),
      ],
      bands: interval ? [{ series: [1, 2], fill: COLOURS.band }] : [],
      hooks: { drawAxes: [shadePeriods], draw: [markAlarm], setCursor: [showValues] },
    },
    [time_s, ...edges, ...curves.map((curve) => curve.values)],
  );
  holder.append(readout);
  return holder;
}

/** A bar for each kind of alert, in line with the charts over time. */
export function alertLanes(): HTMLElement | null {
  if (report.timeline.alerts.length === 0) return null;
  const along = (seconds: number) => (100 * (seconds - report.start_s)) / (report.end_s - report.start_s);
  const bar = (span: Period) =>
    styled(Object.assign(element("span", ""), { title: period(span) }), {
      left: `${along(span.start_s)}%`,
      width: `${along(span.end_s) - along(span.start_s)}%`,
    });
  const lanes = report.timeline.alerts.map(({ kind, periods }) => [kind, element("div", "lane", periods.map(bar))]);
  return element("div", "lanes", lanes);
}

export interface Bar {
  value: number;
  above?: string;
  below: string;
  title?: string;
}

export function barChart(className: string, bars: Bar[]): HTMLElement {
  const most = Math.max(...bars.map((bar) => bar.value), Number.MIN_VALUE);
  const column = ({ value, above, below, title }: Bar) => {
    const bar = styled(element("div", "bar", element("span", "", above)), { height: `${(100 * value) / most}%` });
    const parts = [element("div", "room", bar), element("span", "below", below)];
    return Object.assign(element("div", "", parts), { title: title ?? "" });
  };
  return element("div", `bars ${className}`, bars.map(column));
}
