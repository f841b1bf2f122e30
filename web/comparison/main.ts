// The report of a validation or a comparison. Its title and answer are in the HTML already.

import "uplot/dist/uPlot.min.css";
import "../report/style.css";
import "./style.css";

import { caveatSection, element, note, section, show, sideBySide } from "../report/dom";
import { fixed } from "../report/numbers";
import { checkTable } from "./checks";
import { curve, keys, shares } from "./curves";
import { comparison, type Drawn, drawn, isJudged, NAMES } from "./data";
import { arrows, map } from "./maps";

const READING = isJudged
  ? "Each check is of the mean over the simulated runs; the small figures give their range. A check is undecided if " +
    "its error lies past the tolerance, but within what chance explains in so short an observation."
  : "Each side is the mean over its runs; the small figures give their range. A figure has changed if it moved by " +
    "more than its interval and by 2 % or more. Chance alone marks about one figure in twenty.";

const MAP_KEY = "Lines are dashed in purple, and zones in green. Exits are dark green, and what is closed is red.";

function curves(id: string, title: string, checks: Drawn[]): HTMLElement | null {
  return checks.length > 0 ? section(id, title, keys(), sideBySide(checks.map(curve))) : null;
}

function ending(stalled: boolean, inside: number | null): string {
  const remarks = [stalled && "stalled", inside && `${inside} still inside`].filter(Boolean);
  return remarks.length > 0 ? ` (${remarks.join(", ")})` : "";
}

function runs(): HTMLElement {
  const { start_s, end_s } = comparison.shared;
  const fact = (name: string, text: string) => [element("dt", "", name), element("dd", "", text)];
  const listed = (side: "reference" | "other") =>
    fact(
      NAMES[side],
      comparison[side].runs.map(({ path, stalled, still_inside }) => path + ending(stalled, still_inside)).join(", "),
    );
  const period = fact("Shared period", `${fixed(start_s, 1)} to ${fixed(end_s, 1)} s`);
  return element("dl", "facts", listed("reference"), listed("other"), period);
}

show(
  caveatSection("Bear in mind", comparison.notes),
  section("checks", isJudged ? "Checks" : "Figures", checkTable(), note(READING)),
  section("maps", "Maps", drawn("map").map(map), drawn("map").length > 0 && note(MAP_KEY)),
  curves("lines", "People past each line", drawn("curve")),
  curves("speeds", "Speeds and travel times", drawn("diagram", "distribution")),
  section("ways", "Ways", drawn("directions", "flows").map(arrows), sideBySide(drawn("shares").map(shares))),
  section("runs", "What was compared", runs()),
);
