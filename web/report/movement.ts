// Who goes where: flows, origins and destinations, and groups.

import { stacked } from "../common/stacked";
import { barChart } from "./charts";
import { type Flow, report, type Trips, type Value } from "./data";
import { block, type Content, element, longTable, note, section, sideBySide, stack, styled, table } from "./dom";
import { fixed, people, percent } from "./numbers";
import { figure, swatch } from "./picture";
import { estimated, period, place } from "./text";

function gates({ closed, source, sink }: Flow): string {
  if (closed) return "none: it goes round";
  return `${source ? `In ${source}` : "mid-floor"} → ${sink ? `Out ${sink}` : "mid-floor"}`;
}

/** The last row, with no flow, is everyone else. */
function flowTable(): Content {
  const { flows, other_ways } = report;
  if (flows.total === 0) return null;
  const ofFlow = (cell: (flow: Flow) => Content) => (flow: Flow | null) => flow && cell(flow);
  const rows = table(other_ways.share > 0 ? [...flows.items, null] : flows.items, [
    { title: "Flow", cell: (flow) => [swatch("line", (flow ?? other_ways).colour), `${flow?.id ?? "Other"}`] },
    { title: "Route", cell: (flow) => flow?.route ?? "rarer ways", isText: true },
    { title: "Source\u00a0→\u00a0sink", cell: ofFlow(gates) },
    { title: "Share", cell: (flow) => percent((flow ?? other_ways).share) },
    { title: "People in it", cell: ofFlow((flow) => people(flow.people)) },
    { title: "People a second", cell: ofFlow((flow) => fixed(flow.people_per_s, 2)) },
    { title: ["Speed, m/s", estimated()], cell: ofFlow((flow) => fixed(flow.speed_m_s, 2)) },
    { title: ["Width, m", estimated()], cell: ofFlow((flow) => fixed(flow.width_m, 1)) },
    { title: "Active", cell: ofFlow(period) },
  ]);
  const midFloor = flows.items.some(({ closed, source, sink }) => !closed && !(source && sink));
  const meaning = midFloor && note("Mid-floor: people turn or stop there, but do not enter or leave the view.");
  return Object.assign(element("div", "", stacked(rows), meaning), { id: "flow-table" });
}

function tripTable(trips: Trips): Content {
  const cell = (row: number, column: number) => {
    const value = trips.people[row][column];
    const text = value === 0 ? "·" : people(value);
    if (row === trips.sources.length - 1 || column === trips.sinks.length - 1) return element("strong", "", text);
    const strength = (0.45 * (value ?? 0)) / trips.most;
    return styled(element("span", "heat", text), { background: `rgb(31 143 255 / ${strength})` });
  };
  const inUse = (names: string[], total: (index: number) => Value | undefined) =>
    names.map((_, index) => index).filter((index) => total(index) !== 0);
  const columns = inUse(trips.sinks, (column) => trips.people.at(-1)?.[column]);
  const rows = table(
    inUse(trips.sources, (row) => trips.people[row].at(-1)),
    [
      { title: "From", cell: (row) => trips.sources[row], isText: true },
      ...columns.map((column) => ({ title: trips.sinks[column], cell: (row: number) => cell(row, column) })),
    ],
  );
  const origin = trips.from_tracks
    ? "People, counted from their tracks. Elsewhere: the track began or ended at none of these places."
    : "People, estimated from the size and speed of the flows, since not everyone was followed singly.";
  return Object.assign(block("Origins and destinations", rows, note(origin)), { id: "trips" });
}

function conflictTable(): Content {
  if (report.conflicts.total === 0) return null;
  const rows = longTable(report.conflicts, "flows.json", [
    {
      title: "Flows",
      cell: (conflict) => [...new Set(conflict.flows)].map((id) => id || "others").join(" and "),
      isText: true,
    },
    { title: "When", cell: period },
    { title: ["Where: x, y in m", estimated()], cell: (conflict) => place(conflict.at) },
    { title: "People", cell: (conflict) => people(conflict.people) },
  ]);
  return block(
    "Conflicts",
    rows,
    note("Where people oppose or cross each other, with their mean number. A dense conflict also raises an alert."),
  );
}

export function flowSection(): Content {
  return section(
    "flows",
    "Where people go",
    sideBySide(figure("flows"), figure("tracks") ?? figure("segments")),
    flowTable(),
    sideBySide(
      report.pictures.tracks && figure("segments"),
      stack(report.trips && tripTable(report.trips), conflictTable()),
    ),
  );
}

function groupSizes(): Content {
  const sizes = report.group_sizes;
  if (sizes[0] === null) return null;
  const name = (i: number) => (i === 0 ? "alone" : i === sizes.length - 1 ? `${i + 1}+` : `${i + 1}`);
  const bars = sizes.map((count, i) => ({ value: count ?? 0, above: fixed(count, 0), below: name(i) }));
  return block("Parties by size", barChart("sizes", bars));
}

export function groupSection(): Content {
  const list =
    report.groups.total > 0 &&
    longTable(report.groups, "groups.txt", [
      { title: "Group", cell: (group) => `${group.id}` },
      { title: "Size", cell: (group) => `${group.size}` },
      {
        title: "Members",
        cell: ({ members, size }) => members.join(", ") + (size > members.length ? ", …" : ""),
        isText: true,
      },
      { title: "Formation", cell: (group) => group.formation, isText: true },
      { title: ["Speed, m/s", estimated()], cell: (group) => fixed(group.speed_m_s, 2) },
      { title: ["Spacing, m", estimated()], cell: (group) => fixed(group.spacing_m, 2) },
      { title: "Together", cell: period },
    ]);
  return section("groups", "Groups", sideBySide(figure("groups"), groupSizes()), list);
}
