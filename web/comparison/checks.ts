// The table of checks, and the heading of each check's chart.

import { stacked } from "../common/stacked";
import type { Value } from "../report/data";
import { type Column, type Content, element, styled, table } from "../report/dom";
import { fixed, UNKNOWN } from "../report/numbers";
import { type Check, comparison, isJudged, NAMES, type Side } from "./data";

/** The gauge of an error is full at this many times its tolerance. */
const GAUGE_RANGE = 2.5;

export function amount(value: Value): string {
  const size = Math.abs(value ?? 0);
  return fixed(value, size === 0 ? 0 : size < 0.2 ? 3 : size < 10 ? 2 : 1);
}

function size(check: Check, value: Value, decimals: number): string {
  if (value === null) return UNKNOWN;
  if (check.floor !== null) return `${amount(value * check.floor)}\u00a0${check.unit}`;
  return check.form === "directions" ? `${fixed(value, 0)}°` : `${fixed(100 * value, decimals)}\u00a0%`;
}

function error(check: Check, value: Value): string {
  return (check.form === "figure" && (value ?? 0) > 0 ? "+" : "") + size(check, value, 1);
}

function name(check: Check): Content {
  return [check.title, check.place !== null && element("span", "place", ` ${check.place}`)];
}

function badge({ verdict }: Check): Content {
  return verdict && element("span", `badge ${verdict}`, verdict);
}

export function heading(check: Check): Content {
  return [name(check), " ", badge(check), element("span", "place", ` differs by ${error(check, check.error)}`)];
}

function figure(check: Check, side?: Side): Content {
  if (!side || (check.form !== "figure" && check.form !== "curve")) return null;
  const last = (values: Value[]) => amount(values.at(-1) ?? null);
  const range = side.least && side.most && `${last(side.least)}–${last(side.most)}`;
  return [side.at_least && "at least ", last(side.mean), range && element("small", "", range)];
}

function gauge({ error, tolerance, verdict }: Check): Content {
  if (error === null || tolerance === null) return null;
  const width = `${Math.min((100 * Math.abs(error)) / tolerance / GAUGE_RANGE, 100)}%`;
  const mark = styled(element("i", ""), { left: `${100 / GAUGE_RANGE}%` });
  return element("div", "gauge", styled(element("span", verdict ?? ""), { width }), mark);
}

/** Whether the side with the smaller figure is only a lower bound, which leaves even the direction of a change open. */
function isOpen({ reference, other, error }: Check): boolean {
  return Boolean(((error ?? 0) > 0 ? reference : other)?.at_least);
}

function change(check: Check): Content {
  const { form, reference, other, margin, unit } = check;
  const [from, to] = [reference?.mean?.[0] ?? null, other?.mean?.[0] ?? null];
  if (form !== "figure" || from === null || to === null) return null;
  if (isOpen(check)) return "unknown";
  const isBound = reference?.at_least || other?.at_least;
  const interval = margin !== null && !isBound && ` ± ${amount(margin)}`;
  return [to > from && "+", amount(to - from), interval, `\u00a0${unit}`, isBound && " or more"];
}

function chance(check: Check): Content {
  if (check.beyond_chance === null || isOpen(check)) return null;
  return check.beyond_chance
    ? element("span", "badge changed", "changed")
    : element("span", "place", "no clear change");
}

function errorCell(check: Check): Content {
  if (!isJudged && isOpen(check)) return UNKNOWN;
  const [least, most] = check.error_over_runs;
  const range = least !== most && element("small", "", `${error(check, least)} to ${error(check, most)}`);
  return [error(check, check.error), range];
}

/** The figures that a comparison leads with. */
const LEADING = ["last_out", "travel_time", "exit_use"];

function shownChecks(): Check[] {
  if (isJudged) return comparison.checks.filter(({ verdict }) => verdict !== null);
  const figures = comparison.checks.filter((check) => check.reference && check.form === "figure");
  const leading = LEADING.flatMap((key) => figures.filter((check) => check.key === key));
  return [...leading, ...figures.filter(({ key }) => !LEADING.includes(key))];
}

export function checkTable(): HTMLElement {
  const hasUnit = (check: Check) => check.unit && (check.form === "figure" || check.form === "curve");
  const what: Column<Check> = {
    title: "What",
    isText: true,
    cell: (check) => [name(check), hasUnit(check) && element("small", "", check.unit)],
  };
  const sides: Column<Check>[] = [
    { title: NAMES.reference, cell: (check) => figure(check, check.reference) },
    { title: NAMES.other, cell: (check) => figure(check, check.other) },
    { title: isJudged ? "Error" : "Difference", cell: errorCell },
  ];
  const judging: Column<Check>[] = [
    { title: "Tolerance", cell: (check) => size(check, check.tolerance, 0) },
    { title: "Observation's uncertainty", cell: (check) => size(check, check.uncertainty, 0) },
    { title: "Error against tolerance", cell: gauge },
  ];
  const columns: Column<Check>[] = isJudged
    ? [what, { title: "Verdict", cell: badge }, ...sides, ...judging]
    : [
        what,
        { title: "Against chance", cell: chance },
        ...sides,
        { title: "Change ± its 95 % interval", cell: change },
      ];
  return stacked(table(shownChecks(), columns));
}
