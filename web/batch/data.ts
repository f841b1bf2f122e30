// What src/batch/summary/summary.c hands to the page: summary.json, and the bars of the charts.
// Times are ISO 8601 on the site's clock.

import type { Value } from "../report/data";

export interface Period {
  start: string;
  end: string;
}

export interface Hour extends Period {
  people: number;
  forward: number;
  backward: number;
  observed_share: number;
  /** A partly observed hour with a higher rate. */
  rival?: Hour | null;
}

export interface Line {
  name: string;
  forward: Value;
  backward: Value;
  observed_share: Value;
  peak_hour: Hour | null;
  peak_hour_forward: Hour | null;
  peak_hour_backward: Hour | null;
}

export interface Run {
  folder: string | null;
  has_report: boolean;
  start: string | null;
  duration_s: number;
  people: Value;
  alerts: Value;
  failure: string | null;
}

export interface Camera {
  name: string;
  observed_share: Value;
  alerts: number;
  lines: Line[];
  /** Null unless it has several. */
  all_lines: Pick<Line, "observed_share" | "peak_hour"> | null;
  gap_count: number;
  gaps: (Period & { duration_s: number })[];
  runs: Run[];
}

/** The names are null for the whole site. */
export interface Chart {
  camera: string | null;
  line: string | null;
  forward: Value[];
  backward: Value[];
  observed: number[];
}

export interface Site {
  notes: string[];
  time_zone: string;
  bin_s: number;
  file_count: number;
  files: Record<string, number>;
  time_sources: Record<string, number>;
  problems: { video: string; camera: string; status: string; reason: string }[];
  people: Value;
  observed_share: Value;
  peak_hour: Hour | null;
  days: { date: string; people: Value; observed_s: number; peak_hour: Hour | null }[];
  untimed: { camera: string; video: string; line: string; forward: number; backward: number; observed_s: number }[];
  cameras: Camera[];
  bar_s: number;
  bars: string[];
  charts: Chart[];
}

export const site: Site = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** With less of it observed, a count is only a lower bound. */
export const COMPLETE_SHARE = 0.999;
