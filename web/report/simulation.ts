// How a simulation went: who left when and by which exit, stalls, and the spread over seeds.

import { timeChart } from "./charts";
import { type Location, type Outcome, report, type Simulation, type Spread, type Use } from "./data";
import { block, type Column, type Content, longTable, note, section, table } from "./dom";
import { fixed } from "./numbers";
import { figure } from "./picture";
import { COLOURS } from "./plot";
import { placeOn } from "./text";

const ENDINGS = { emptied: "emptied", time_up: "time ran out", stalled: "stalled" };

const OUTCOME_COLUMNS: Column<Outcome>[] = [
  { title: "Seed", cell: (run) => `${run.seed}` },
  { title: "Outcome", cell: (run) => ENDINGS[run.outcome], isText: true },
  { title: "Evacuation, s", cell: (run) => fixed(run.evacuation_s, 1) },
  { title: "Due", cell: (run) => `${run.people.due}` },
  { title: "Left", cell: (run) => `${run.people.left}` },
  { title: "Inside", cell: (run) => `${run.people.inside}` },
  { title: "Waiting", cell: (run) => `${run.people.waiting}` },
  { title: "Queued, mean s", cell: (run) => fixed(run.queued_s.mean, 0) },
  { title: "Queued, most s", cell: (run) => fixed(run.queued_s.max, 0) },
  { title: "Stalls", cell: (run) => `${run.stalls.length}` },
];

function departures({ departures: { time_s, left }, people }: Simulation): Content {
  const description = "People who have left";
  const curves = [{ label: "left", colour: COLOURS.blue, values: left }];
  return people.left > 0 && block(description, timeChart({ description, time_s, curves, decimals: 0, height: 200 }));
}

function where({ at_m, level }: Location): string {
  return placeOn(at_m, level);
}

function congestion({ congestion: places, seeds }: Simulation): Content {
  type Place = Simulation["congestion"][number];
  const overSeeds: Column<Place>[] = [
    { title: "Longest, s", cell: (spot) => fixed(spot.max_s, 0) },
    { title: "Seeds", cell: (spot) => `${spot.seeds} of ${seeds?.count}` },
  ];
  const rows = table(places, [
    { title: "Place, m", cell: where, isText: true },
    { title: "By", cell: (spot) => spot.near ?? "", isText: true },
    { title: seeds ? "Congested, mean s" : "Congested, s", cell: (spot) => fixed(spot.mean_s, 0) },
    ...(seeds ? overSeeds : []),
  ]);
  const meaning = note(
    "Someone queues while they make less than 40 % of their own speed. people.csv has each person's time in queues.",
  );
  return places.length > 0 && block("Where people queued", figure("congestion"), rows, meaning);
}

function useOf(title: string, kind: string, exits: Use[]): Content {
  const rows = longTable({ items: exits, total: exits.length }, "run.json", [
    { title: kind, cell: (exit) => exit.name, isText: true },
    { title: "People", cell: (exit) => `${exit.people}` },
    { title: "First, s", cell: (exit) => fixed(exit.first_s, 1) },
    { title: "Last, s", cell: (exit) => fixed(exit.last_s, 1) },
    { title: "Flow between them, people/s", cell: (exit) => fixed(exit.people_per_s, 2) },
  ]);
  return exits.length > 0 && block(title, rows);
}

function stallList({ stalls }: Simulation): Content {
  const rows = longTable({ items: stalls, total: stalls.length }, "run.json", [
    { title: "Place, m", cell: where, isText: true },
    { title: "Cause", cell: (stall) => (stall.no_way_out ? "no way out" : "could not move"), isText: true },
    { title: "People", cell: (stall) => `${stall.people}` },
    { title: "From, s", cell: (stall) => fixed(stall.start_s, 1) },
    { title: "Until, s", cell: (stall) => (stall.end_s === null ? "the end" : fixed(stall.end_s, 1)) },
  ]);
  return stalls.length > 0 && block("Stalls", rows);
}

function overSeeds({ seeds }: Simulation): Content {
  if (!seeds) return null;
  const figures = { sd: "Standard deviation", min: "Least", median: "Median", p95: "95th percentile", max: "Most" };
  const rows = [
    { name: "Evacuation, s", spread: seeds.evacuation_s },
    ...seeds.exits.map(({ name, people }) => ({ name: `People by ${name}`, spread: people })),
  ];
  const columns = Object.entries(figures).map(([key, title]) => ({
    title,
    cell: ({ spread }: { spread: Spread }) => fixed(spread[key as keyof Spread], 1),
  }));
  const mean = ({ spread }: { spread: Spread }) => fixed(spread.mean, 1);
  const interval = ({ spread }: { spread: Spread }) =>
    spread.low === null ? fixed(null, 1) : `${fixed(spread.low, 1)} to ${fixed(spread.high, 1)}`;
  columns.unshift({ title: "Mean", cell: mean }, { title: "95 % interval of the mean", cell: interval });
  const spreads = table(rows, [{ title: "Figure", cell: (row) => row.name, isText: true }, ...columns]);
  return [
    block(`Over ${seeds.count} seeds`, spreads),
    block("Each seed", longTable({ items: seeds.runs, total: seeds.count }, "seeds.csv", OUTCOME_COLUMNS)),
  ];
}

export function simulationSection(): Content {
  const { simulation } = report;
  if (!simulation) return null;
  return section(
    "simulation",
    "Simulation",
    simulation.seeds ? overSeeds(simulation) : table([simulation], OUTCOME_COLUMNS),
    note(
      "These people are a model's. Evacuation runs from the alarm, or the start, until the last has left. ",
      "Those waiting were due and found no room to come in.",
    ),
    stallList(simulation),
    congestion(simulation),
    simulation.seeds && note(`The rest of this report is of the first seed, ${simulation.seed}.`),
    useOf("Use of the exits", "Exit", simulation.exits),
    useOf("Use of the stairs and gates", "Stair or gate", simulation.passages),
    departures(simulation),
  );
}
