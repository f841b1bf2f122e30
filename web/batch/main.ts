// The summary of a batch. Its title and answer are in the HTML already.

import "uplot/dist/uPlot.min.css";
import "../report/style.css";
import "./style.css";

import { stacked } from "../common/stacked";
import {
  block,
  type Content,
  caveatSection,
  element,
  longTable,
  note,
  section,
  show,
  stack,
  table,
} from "../report/dom";
import { fixed, UNKNOWN } from "../report/numbers";
import { barChart, keys } from "./bars";
import { cameraSection, link, reportAt } from "./cameras";
import { coverage, day, duration, hours } from "./clock";
import { COMPLETE_SHARE, type Hour, site } from "./data";

const lines = site.cameras.flatMap((camera) => camera.lines.map((line) => ({ camera, ...line })));

/** Each camera's lines, after their sum if it has several. Forward at one line has nothing to do with forward at another. */
const peakRows = site.cameras.flatMap((camera) => {
  const noWays = { peak_hour_forward: null, peak_hour_backward: null };
  const sum = camera.all_lines ? [{ camera, name: "all its lines", isSum: true, ...camera.all_lines, ...noWays }] : [];
  return [...sum, ...camera.lines.map((line) => ({ camera, isSum: false, ...line }))];
});

function all<Row>(items: Row[]) {
  return { items, total: items.length };
}

function count(hour: Hour | null): string {
  return hour ? `${hour.observed_share < COMPLETE_SHARE ? "≥\u00a0" : ""}${fixed(hour.people, 0)}` : UNKNOWN;
}

function when(hour: Hour | null): string {
  return hour ? `${day(hour.start)}, ${hours(hour)}` : UNKNOWN;
}

function tiles(): HTMLElement {
  const tile = (label: string, value: string, detail: string, className = "") =>
    element(
      "div",
      value === UNKNOWN ? "unknown" : className,
      element("dt", "", label),
      element("dd", "value", value),
      element("dd", "", detail),
    );
  const { peak_hour, problems } = site;
  return element(
    "dl",
    "tiles",
    tile("Crossings in the peak hour", count(peak_hour), peak_hour ? when(peak_hour) : "none"),
    tile("Crossings in all", fixed(site.people, 0), "a person counts at each line"),
    tile("Observed", coverage(site.observed_share), "of the time, over all lines"),
    tile("Bad files", fixed(problems.length, 0), `of ${fixed(site.file_count, 0)}`, problems.length ? "alarming" : ""),
  );
}

function peakSection(): Content {
  type Row = (typeof peakRows)[number];
  const oneWay = (hour: Hour | null) => [count(hour), hour && element("small", "", when(hour))];
  const ofLine = (cell: (row: Row) => Content) => (row: Row) => !row.isSum && cell(row);
  const linked = ({ camera, peak_hour }: Row) => {
    const report = peak_hour && reportAt(camera, peak_hour.start);
    const rival = peak_hour?.rival && element("small", "", `or ${when(peak_hour.rival)}, partly observed`);
    return [report ? link(when(peak_hour), report) : when(peak_hour), rival];
  };
  if (lines.length === 0) return null;
  return section(
    "peaks",
    "Peak hours",
    stacked(
      table(peakRows, [
        { title: "Camera and line", cell: (line) => `${line.camera.name}, ${line.name}`, isText: true },
        { title: "Peak hour", cell: linked },
        { title: "People", cell: (line) => element("strong", "", count(line.peak_hour)) },
        { title: "Forward", cell: ofLine((line) => fixed(line.peak_hour?.forward ?? null, 0)) },
        { title: "Backward", cell: ofLine((line) => fixed(line.peak_hour?.backward ?? null, 0)) },
        { title: "Hour observed", cell: (line) => coverage(line.peak_hour?.observed_share ?? null) },
        { title: "Most forward", cell: ofLine((line) => oneWay(line.peak_hour_forward)) },
        { title: "Most backward", cell: ofLine((line) => oneWay(line.peak_hour_backward)) },
        { title: "All time observed", cell: (line) => coverage(line.observed_share) },
      ]),
    ),
    note("Nothing is scaled up for time that was not observed; ≥ marks an hour that has some."),
  );
}

function flowSection(): Content {
  const whole = site.charts.find((chart) => chart.line === null);
  const each = site.charts.filter((chart) => chart !== whole);
  if (!whole || lines.length === 0) return null;
  return section(
    "flows",
    `People in each ${duration(site.bar_s)}`,
    keys(),
    lines.length > 1 && block("All lines", barChart(whole, site.peak_hour, 240)),
    stack(
      each.map((chart, i) =>
        block(`${chart.camera}, ${chart.line}`, barChart(chart, lines[i]?.peak_hour ?? null, 160)),
      ),
    ),
    lines.length > each.length && note(`${each.length} of ${lines.length} lines are drawn; flows.csv has them all.`),
  );
}

function daySection(): Content {
  if (site.days.length < 2 || lines.length === 0) return null;
  return section(
    "days",
    "Day by day",
    stacked(
      table(site.days, [
        { title: "Day", cell: ({ date }) => day(date), isText: true },
        { title: "Crossings", cell: ({ people }) => fixed(people, 0) },
        { title: "Observed", cell: ({ observed_s }) => duration(observed_s) },
        { title: "Peak hour", cell: ({ peak_hour }) => (peak_hour ? hours(peak_hour) : UNKNOWN) },
        { title: "Crossings in it", cell: ({ peak_hour }) => count(peak_hour) },
      ]),
    ),
  );
}

function untimedSection(): Content {
  if (site.untimed.length === 0) return null;
  return section(
    "untimed",
    "Files with no clock time",
    longTable(all(site.untimed), "flows.csv", [
      { title: "Video", cell: (row) => row.video, isText: true },
      { title: "Line", cell: (row) => row.line, isText: true },
      { title: "Forward", cell: (row) => fixed(row.observed_s > 0 ? row.forward : null, 0) },
      { title: "Backward", cell: (row) => fixed(row.observed_s > 0 ? row.backward : null, 0) },
      { title: "Observed", cell: (row) => duration(row.observed_s) },
    ]),
  );
}

function fileSection(): Content {
  const listed = (counts: Record<string, number>) =>
    Object.entries(counts)
      .map(([name, files]) => `${name}: ${fixed(files, 0)}`)
      .join(" · ");
  const fact = (name: string, ...content: Content[]) => [element("dt", "", name), element("dd", "", content)];
  const tables = ["flows.csv", "peaks.csv", "crossings.csv", "files.csv", "summary.json"];
  return section(
    "files",
    "Files",
    site.problems.length > 0 &&
      longTable(all(site.problems), "files.csv", [
        { title: "Video", cell: (row) => row.video, isText: true },
        { title: "Outcome", cell: (row) => element("span", "danger", row.status), isText: true },
        { title: "Reason", cell: (row) => row.reason, isText: true },
      ]),
    element(
      "dl",
      "facts",
      fact("Videos", listed(site.files)),
      fact("Where their clock times come from", listed(site.time_sources)),
      fact("Time zone", site.time_zone),
      fact(
        "Tables",
        tables.map((name) => [link(name, name), " "]),
      ),
    ),
  );
}

show(
  tiles(),
  caveatSection("Before you rely on it", site.notes),
  peakSection(),
  flowSection(),
  daySection(),
  untimedSection(),
  cameraSection(),
  fileSection(),
);
