// validation.json and comparison.json, which the page holds as they are. docs/validation.md describes them.

import type { Value } from "../report/data";

export type Point = [number, number];

export interface Grid {
  origin_m: Point;
  cell_m: number;
  columns: number;
  rows: number;
}

export interface Side {
  mean: Value[];
  at_least?: boolean;
  least?: Value[];
  most?: Value[];
  flows?: { share: number; closed: boolean; path_m: Point[] }[];
}

export type Verdict = "pass" | "fail" | "undecided" | "unknown" | null;

export interface Check {
  key: string;
  title: string;
  place: string | null;
  form: "figure" | "curve" | "distribution" | "diagram" | "map" | "directions" | "shares" | "flows";
  unit: string;
  verdict: Verdict;
  error: Value;
  error_over_runs: [Value, Value];
  tolerance: Value;
  uncertainty: Value;
  margin: Value;
  beyond_chance: boolean | null;
  /** What errors are shares of, if that is not the reference, which is then near zero. */
  floor: Value;
  grid?: Grid;
  bin_per_m2?: number;
  labels?: string[];
  reference?: Side;
  other?: Side;
}

/** A check that has something to draw. */
export type Drawn = Check & { reference: Side; other: Side };

export interface Runs {
  runs: { path: string; stalled: boolean; still_inside: Value }[];
  walls_m: Point[][];
  /** A building's levels and stairs lie side by side on the maps. */
  levels: { name: string; at_m: Point }[];
  alarm_s: Value;
  layout: {
    exits: { name: string; polygon_m: Point[] }[];
    closures: { type: "door" | "exit" | "obstacle"; name: string | null; outline_m: Point[] }[];
  } | null;
}

interface Comparison {
  verdict: Verdict;
  notes: string[];
  reference: Runs;
  other: Runs;
  shared: {
    start_s: number;
    end_s: number;
    lines: { name: string; from: Point; to: Point }[];
    zones: { name: string; polygon: Point[] }[];
    exits: { name: string; at_m: Point }[];
  };
  checks: Check[];
}

export const comparison: Comparison = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const isJudged = comparison.verdict !== null;
export const NAMES = isJudged ? { reference: "Observed", other: "Simulated" } : { reference: "Before", other: "After" };

export function drawn(...forms: Check["form"][]): Drawn[] {
  return comparison.checks.filter((check): check is Drawn => forms.includes(check.form) && "reference" in check);
}
