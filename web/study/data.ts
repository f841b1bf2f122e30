// What src/study/findings_json.c and page.c give the page. They compute every figure.

import type { Value } from "../report/data";
import { COLOURS } from "../report/plot";

export type Point = [number, number];

export interface Quantity {
  key: string;
  title: string;
  unit: string;
  decimals: number;
  topic: "movement" | "eye" | "head" | "body";
}

/** Over `n` participants; `low` and `high` bound the 95 % interval of the mean. */
export interface Estimate {
  n: number;
  mean: Value;
  low: Value;
  high: Value;
}

export interface Mark {
  time_s: number;
  kind: "script" | "onset" | "crowd" | "own";
  name: string;
}

export interface MeanCurve {
  mean: Value[];
  low: Value[];
  high: Value[];
  n: number[];
}

export interface Comparison {
  reference_mean: Value;
  mean: Value;
  difference: Estimate;
  p_holm: Value;
}

export interface Condition {
  name: string;
  trials: number;
  n: number;
  pooled: Record<string, Estimate>;
  /** Null for the first condition, which is the reference. */
  against_reference: Record<string, Comparison> | null;
  doors: { name: string; trials: number }[];
  door_used_before: { participants: number; n: number; low: Value; high: Value; by_chance: number };
  participants: { participant: string; measures: Record<string, Value> }[];
  /** Of the curves and marks, in seconds from the onset. */
  start_s: number;
  step_s: number;
  curves: Record<string, MeanCurve | null>;
  marks: Mark[];
  /** Shares in even bins, centred on -180° to 180°, to the left being positive. */
  histograms: Record<string, number[]>;
}

export interface Trial {
  participant: string;
  number: number;
  attempt: number;
  name: string;
  status: "finished" | "interrupted" | "stopped" | "left before the onset" | "training" | "excluded";
  door: string | null;
  door_used_before: boolean | null;
  remarks: string;
  notes: { time_s: number; kind: string; text: string }[];
  measures: Record<string, Value>;
  end_s: number;
  step_s: number;
  curves: Record<string, Value[]>;
  marks: Mark[];
  path: Point[];
}

export interface Study {
  notes: string[];
  settings: Record<string, number>;
  measures: Quantity[];
  curves: Quantity[];
  conditions: Condition[];
  trials: Trial[];
  plan: {
    walls: Point[][];
    stage: Point[];
    doors: { name: string; from: Point; to: Point }[];
    exits: { name: string; polygon: Point[] }[];
  } | null;
}

export const study: Study = JSON.parse(document.getElementById("data")?.textContent ?? "");

const PALETTE = [COLOURS.blue, COLOURS.orange, COLOURS.green, COLOURS.slate];

/** Trials that are in no condition are faint. */
export function colourOf(name: string): string {
  const index = study.conditions.findIndex((condition) => condition.name === name);
  return index < 0 ? COLOURS.faint : PALETTE[index % PALETTE.length];
}

/** The measures that at least one finished trial has. */
export const known = study.measures.filter(({ key }) => study.conditions.some(({ pooled }) => pooled[key].n > 0));
