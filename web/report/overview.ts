// The top of the page and its end: headline figures, what limits them, the timeline, and the method.

import { alertLanes, type Curve, timeChart } from "./charts";
import { type Key, report, type Series, type Simulation, type Value } from "./data";
import { block, type Content, element, longTable, section, sideBySide } from "./dom";
import { fixed, people, percent } from "./numbers";
import { figure, legend } from "./picture";
import { COLOURS } from "./plot";
import { estimated, period, placeOn, time } from "./text";

const { summary, timeline } = report;

function tile(label: string, value: Value, text: string, unit: string, detail: Content, className = ""): Content {
  const body =
    value === null
      ? [element("dd", "value", "–"), element("dd", "", "not measured")]
      : [element("dd", "value", text, element("small", "", unit && ` ${unit}`)), element("dd", "", detail)];
  return element("div", value === null ? "unknown" : className, element("dt", "", label), body);
}

function interval(low: Value, high: Value): string {
  return low === null || people(low) === people(high) ? "" : `${people(low)}–${people(high)} (90\u00a0% interval)`;
}

function company(): string {
  const { groups, grouped_share, grouped_share_low: low, grouped_share_high: high } = summary;
  if (!groups) return high ? `up to ${percent(high)} of people may be in one` : "";
  const range = low === null || low === high ? "" : ` (${fixed(100 * low, 0)}–${percent(high)})`;
  return `${percent(grouped_share)} of people${range}`;
}

/** What a simulation was run for: its evacuation time, over the seeds if there are several, and the time in queues. */
function simulationTiles({ seeds, evacuation_s, queued_s, seed }: Simulation): Content {
  const { mean, low, high } = seeds?.evacuation_s ?? { mean: evacuation_s, low: null, high: null };
  const basis = low === null ? `seed ${seed}` : `${fixed(low, 0)}–${fixed(high, 0)} (95\u00a0% interval)`;
  const longest = `seed ${seed}; at most ${fixed(queued_s.max, 0)} s`;
  return [
    tile("Evacuation time", mean, fixed(mean, 0), "s", basis),
    tile("Time in queues, mean", queued_s.mean, fixed(queued_s.mean, 0), "s", longest),
  ];
}

export function headlines(): HTMLElement {
  const { people_mean, people_peak, people_tracked, speed_median_m_s, groups, flows, density_peak_per_m2, alerts } =
    summary;
  const where = report.is_video ? "in view" : "present";
  const peak = [`at ${time(summary.people_peak_time_s)}`, interval(summary.people_peak_low, summary.people_peak_high)];
  const mean = interval(summary.people_mean_low, summary.people_mean_high);
  const [slow, fast] = [fixed(summary.speed_slow_m_s, 1), fixed(summary.speed_fast_m_s, 1)];
  const speeds = [slow !== fast && `mostly ${slow}–${fast}`, estimated()];
  const densest = [`at ${time(summary.density_peak_time_s)}`, estimated(2)];
  const conflicts = summary.conflicts === 1 ? "1 conflict" : `${summary.conflicts || "no"} conflicts`;
  const quiet = summary.standing_share === null ? "only density was watched" : "none raised";
  return element(
    "dl",
    "tiles",
    report.simulation && simulationTiles(report.simulation),
    tile(`People ${where}, mean`, people_mean, people(people_mean), "", mean),
    tile(`People ${where}, peak`, people_peak, people(people_peak), "", peak.filter(Boolean).join(", ")),
    !report.simulation &&
      tile("People tracked", people_tracked, people(people_tracked), "", report.is_video && "a return counts again"),
    tile("Typical speed", speed_median_m_s, fixed(speed_median_m_s, 2), "m/s", speeds),
    tile("Flows", flows, fixed(flows, 0), "", conflicts),
    !report.simulation && tile("Groups", groups, fixed(groups, 0), "", company()),
    tile("Peak density", density_peak_per_m2, fixed(density_peak_per_m2, 1), "people/m²", densest),
    tile("Alerts", alerts, fixed(alerts, 0), "", alerts ? "listed below" : quiet, alerts ? "alarming" : ""),
  );
}

export function caveats(): Content {
  const estimate = report.scale.estimate && [
    "No ground points or camera were given, so metres were estimated from the people themselves. Figures marked",
    estimated(),
    " depend on that, and so do alerts and levels of service. ",
    Object.assign(element("a", "", "Check the grid on the floor"), { href: "#scale-picture" }),
    "; for decisions, measure a few ground points.",
  ];
  const skipped = report.skipped.map(({ stages, reason }) => [element("strong", "", `No ${stages}. `), reason]);
  const items = [...report.warnings, ...skipped, estimate].filter(Boolean).map((item) => element("li", "", item));
  return section("caveats", "Before you rely on it", items.length > 0 && element("ul", "", items));
}

function hasValues(series: Series): boolean {
  return series.mean.some((value) => value !== null);
}

function peopleChart(): Content {
  const { people: series, low, high } = timeline;
  if (!hasValues(series)) return alertLanes();
  const hasInterval = high.mean.some((value, i) => value !== low.mean[i]);
  const curves: Curve[] = [{ label: "people", colour: COLOURS.blue, values: series.mean }];
  // Over a long run each point is the mean of many frames, which would hide the peaks.
  if (report.end_s - report.start_s > 600)
    curves.unshift({ label: "most in one frame", colour: COLOURS.faint, values: series.most, width: 1 });
  const keys: Key[] = curves.map(({ label, colour }) => ({ mark: "line", colour, label }));
  if (hasInterval) keys.push({ mark: "area", colour: COLOURS.band, label: "90 % interval" });
  if (timeline.alerts.length > 0) keys.push({ mark: "area", colour: COLOURS.alert, label: "alert" });
  if (timeline.alarm_s !== null)
    keys.push({ mark: "line", colour: COLOURS.slate, label: `alarm, at ${time(timeline.alarm_s)}` });
  if (timeline.gaps.length > 0) keys.push({ mark: "area", colour: COLOURS.gap, label: "unobserved" });
  const description = report.is_video ? "People in view" : "People present";
  const band = hasInterval ? { low: low.mean, high: high.mean } : undefined;
  const chart = timeChart({ description, time_s: series.time_s, curves, decimals: 1, height: 240, interval: band });
  return block(description, alertLanes(), chart, legend(keys));
}

function smallChart(description: string, mark: Content, series: Series, curve: Curve): Content {
  if (!hasValues(series)) return null;
  const chart = timeChart({ description, time_s: series.time_s, curves: [curve], decimals: 2, height: 150 });
  return block([description, mark], chart);
}

export function timelineSection(): Content {
  const { speed, density } = timeline;
  const speedCurve = { label: "m/s", colour: COLOURS.green, values: speed.mean };
  const densityCurve = { label: "people/m²", colour: COLOURS.orange, values: density.most };
  return section(
    "timeline",
    "Timeline",
    peopleChart(),
    sideBySide(
      smallChart("Mean speed, m/s", estimated(), speed, speedCurve),
      smallChart("Highest local density, people/m²", estimated(2), density, densityCurve),
    ),
  );
}

export function alertSection(): Content {
  if (report.alerts.total === 0) return null;
  const list = longTable(report.alerts, "alerts.jsonl", [
    { title: "Alert", cell: (alert) => `${alert.id}` },
    { title: "Kind", cell: (alert) => element("strong", "danger", alert.kind), isText: true },
    { title: "When", cell: (alert) => period(alert) + (alert.cut_short ? " or later" : "") },
    { title: ["Where: x, y in m", estimated()], cell: (alert) => placeOn(alert.at, alert.level) },
    { title: "Worst value", cell: (alert) => [alert.value, alert.is_density && estimated(2)] },
    { title: "Worst at", cell: (alert) => time(alert.worst_s) },
    { title: "Threshold", cell: (alert) => alert.threshold },
  ]);
  return section("alerts", "Alerts", list, figure("alerts"));
}

export function auditSection(): Content {
  const [first, full, late] = ["audit-1", "audit-2", "audit-3"].map(figure);
  if (!first) return null;
  const note =
    "The counts rest on audits like these. Check by eye that each person has one mark, and nothing else has.";
  return section(
    "audits",
    "Who was counted",
    element("p", "note", note),
    full ?? null,
    sideBySide(first, late ?? null),
  );
}

export function methodSection(): Content {
  const facts = report.method.map(([term, text]) => [element("dt", "", term), element("dd", "", text)]);
  const settings = report.settings.map((setting) => element("li", "", setting));
  return section(
    "method",
    "Method and settings",
    sideBySide(element("dl", "facts", facts), figure("scale")),
    element("details", "", element("summary", "", "Settings in effect"), element("ul", "settings", settings)),
  );
}
