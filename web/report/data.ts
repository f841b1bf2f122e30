// What src/report writes into the page. Every number is final; null is unknown.

export type Value = number | null;

export interface Picture {
  title: string;
  caption: string;
  backdrop: string;
  width: number;
  height: number;
  /** SVG. */
  drawing: string;
  keys: Key[];
  ramp: { colours: string[]; ticks: string[]; unit: string } | null;
}

export interface Key {
  mark: "line" | "area" | "ring" | "dot";
  colour: string;
  label: string;
}

/** Means over short periods; null where nothing was observed. */
export interface Series {
  time_s: number[];
  mean: Value[];
  most: Value[];
}

export interface Period {
  start_s: number;
  end_s: number;
}

export interface Alert extends Period {
  id: number;
  kind: string;
  /** With a level, it is in the building's own coordinates. */
  at: [number, number] | null;
  level: string | null;
  value: string;
  threshold: string;
  is_density: boolean;
  cut_short: boolean;
  worst_s: Value;
}

export interface Timeline {
  people: Series;
  low: Series;
  high: Series;
  speed: Series;
  density: Series;
  gaps: Period[];
  /** Of a simulation that has one. */
  alarm_s: Value;
  alerts: { kind: string; periods: Period[] }[];
}

export interface Flow extends Period {
  id: number;
  colour: string;
  route: string;
  closed: boolean;
  source: number;
  sink: number;
  share: Value;
  people: Value;
  speed_m_s: Value;
  width_m: Value;
  people_per_s: Value;
}

export interface Conflict extends Period {
  /** 0 for people who are in no flow. */
  flows: [number, number];
  at: [number, number] | null;
  people: Value;
}

/** Rows are sources and columns sinks, each in the order of its names; the last of each is the total. */
export interface Trips {
  from_tracks: boolean;
  sources: string[];
  sinks: string[];
  people: Value[][];
  most: number;
}

export interface Group extends Period {
  id: number;
  size: number;
  members: number[];
  speed_m_s: Value;
  spacing_m: Value;
  formation: string | null;
}

export interface Line {
  name: string;
  forward: Value;
  backward: Value;
  flow_per_s: Value;
  peak_flow_per_s: Value;
  length_m: Value;
  /** N(t); only the first few lines have it. */
  passed?: { time_s: number[]; forward: number[]; backward: number[] };
}

export interface Zone {
  name: string;
  area_m2: Value;
  density_mean: Value;
  density_peak: Value;
  speed_m_s: Value;
  dwell_s: Value;
  visits: Value;
  level_shares: Value[];
  density?: Series;
}

export interface Diagram {
  name: string;
  colour: string;
  points: { density: number; speed: number; speed_sd: Value; flow: Value }[];
}

/** The first items of a list that may be longer. */
export interface Excerpt<T> {
  total: number;
  items: T[];
}

/** Places are on the plan picture, in `1 / grain` of its units. */
export interface Playback {
  start_s: number;
  step_s: number;
  steps: number;
  grain: number;
  metre: number;
  is_whole: boolean;
  /** The count at each step. */
  people: Value[];
  /** From step `first` on: x and y, then the change of each from step to step. */
  tracks?: { first: number; flow: number; grouped: boolean; moves: number[] }[];
  /** For each step, unless unobserved: x, y, the change of each in a second, people in hundredths, and their flow. */
  parcels?: (number[] | null)[];
  /** The side of the squares that parcels stand for. */
  cell?: number;
}

export interface Use {
  name: string;
  people: number;
  first_s: Value;
  last_s: Value;
  people_per_s: Value;
}

/** In the building's own coordinates. */
export interface Location {
  at_m: [number, number];
  level: string | null;
}

export interface Outcome {
  seed: number;
  outcome: "emptied" | "time_up" | "stalled";
  evacuation_s: Value;
  people: { due: number; left: number; inside: number; waiting: number; fallen: number };
  queued_s: { mean: Value; max: Value };
  exits: Use[];
  /** Stairs and gates. */
  passages: Use[];
  stalls: (Location & { start_s: number; end_s: Value; people: number; no_way_out: boolean })[];
}

export type Spread = Record<"mean" | "low" | "high" | "sd" | "min" | "median" | "p95" | "max", Value>;

export interface Simulation extends Outcome {
  /** How many had left by each time. */
  departures: { time_s: number[]; left: number[] };
  /** Over all seeds. */
  congestion: (Location & { near: string | null; mean_s: Value; max_s: Value; seeds: number })[];
  seeds: { count: number; evacuation_s: Spread; exits: { name: string; people: Spread }[]; runs: Outcome[] } | null;
}

export interface Report {
  start_s: number;
  end_s: number;
  /** Seconds since midnight at 0 s, if the run has a clock. */
  clock_s: Value;
  is_video: boolean;
  /** `estimate` is empty unless the scale is one. The errors are shares. */
  scale: { estimate: string; length_error: Value; area_error: Value };
  summary: Record<string, Value>;
  /** The last share holds everyone faster too. */
  speeds: { bin_m_s: number; walking_m_s: number; shares: Value[] };
  group_sizes: Value[];
  warnings: string[];
  skipped: { stages: string; reason: string }[];
  backdrops: Record<string, string | undefined>;
  pictures: Record<string, Picture | undefined>;
  simulation: Simulation | null;
  timeline: Timeline;
  alerts: Excerpt<Alert>;
  flows: Excerpt<Flow>;
  /** Everyone who moves and is in no flow. With the flows' shares, this one adds up to 1. */
  other_ways: { colour: string; share: number };
  conflicts: Excerpt<Conflict>;
  trips: Trips | null;
  groups: Excerpt<Group>;
  lines: Excerpt<Line>;
  zones: Excerpt<Zone>;
  /** The share of the time at each level of service, and the density at which each level ends. */
  service: { shares: Value[]; limits: Value[] } | null;
  diagrams: Diagram[];
  playback: Playback | null;
  method: [string, string][];
  settings: string[];
}

export const report: Report = JSON.parse(document.getElementById("data")?.textContent ?? "");
