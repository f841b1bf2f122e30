// Each camera's coverage, gaps and runs.

import { folded } from "../common/folded";
import { type Content, element, note, section, table } from "../report/dom";
import { fixed, UNKNOWN } from "../report/numbers";
import { coverage, duration, moment } from "./clock";
import { type Camera, type Run, site } from "./data";

export function link(text: string, href: string): HTMLElement {
  return Object.assign(element("a", "", text), { href });
}

function runName({ folder, has_report, start }: Run): Content {
  const name = start ? moment(start) : (folder?.split("/").pop() ?? "no clock time");
  return folder ? link(name, `${encodeURI(folder)}/${has_report ? "report.html" : "run.json"}`) : name;
}

function runTable(runs: Run[]): HTMLElement {
  return table(runs, [
    { title: "Run", cell: runName, isText: true },
    { title: "Length", cell: (run) => duration(run.duration_s) },
    { title: "Crossings", cell: (run) => fixed(run.people, 0) },
    { title: "Alerts", cell: (run) => element("span", run.alerts ? "danger" : "", fixed(run.alerts, 0)) },
    { title: "", cell: (run) => element("span", "danger", run.failure), isText: true },
  ]);
}

function gapTable({ gaps, gap_count }: Camera): Content {
  return [
    table(gaps, [
      { title: "Not observed from", cell: (gap) => moment(gap.start), isText: true },
      { title: "To", cell: (gap) => moment(gap.end), isText: true },
      { title: "Length", cell: (gap) => duration(gap.duration_s) },
    ]),
    gap_count > gaps.length && note(`${gaps.length} of ${gap_count} are listed here; flows.csv shows them all.`),
  ];
}

/** A week has thousands of runs, so a long table is only built when it is opened. */
function foldedTable(title: string, rows: number, isOpen: boolean, content: () => Content): Content {
  return rows > 0 && folded(title, content, isOpen);
}

const ROWS_IN_SIGHT = 24;

function counted(count: number, one: string): string {
  return `${fixed(count, 0)} ${one}${count === 1 ? "" : "s"}`;
}

export function cameraSection(): Content {
  const isSmall = site.cameras.reduce((rows, { runs, gaps }) => rows + runs.length + gaps.length, 0) <= ROWS_IN_SIGHT;
  const describe = (camera: Camera) => {
    const { name, runs, gap_count, observed_share } = camera;
    const alarming = runs.filter((run) => run.alerts);
    const observed = observed_share === null ? `${UNKNOWN} no clock time` : `${coverage(observed_share)} observed`;
    return element(
      "div",
      "camera",
      element("h3", "", name, " ", element("small", "", observed)),
      foldedTable(counted(gap_count, "gap"), gap_count, isSmall, () => gapTable(camera)),
      !isSmall &&
        foldedTable(`${counted(alarming.length, "run")} with alerts`, alarming.length, false, () => runTable(alarming)),
      foldedTable(counted(runs.length, "run"), runs.length, isSmall, () => runTable(runs)),
    );
  };
  return section("cameras", "Cameras and their runs", site.cameras.map(describe));
}

/** The report of the run in which a moment lies. */
export function reportAt(camera: Camera, time: string): string | null {
  const instant = Date.parse(time);
  const run = camera.runs.find(
    ({ start, duration_s, has_report }) => has_report && start && Date.parse(start) + 1000 * duration_s > instant,
  );
  return run?.folder ? `${encodeURI(run.folder)}/report.html` : null;
}
