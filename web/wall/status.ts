// What /status answers. src/watch/status.c and figures.c write it.

import type { Value } from "../report/data";

/** Null behind the camera. */
export type Pixel = [number, number] | null;

export type State = "live" | "connecting" | "learning" | "blind" | "down" | "failed" | "ended";

export interface Output {
  name: string;
  waiting: number;
  lost: number;
  fault: string | null;
}

export interface Flow {
  people: number;
  speed_m_s: number;
  arrow_px: [Pixel, Pixel];
}

export interface Camera {
  name: string;
  source: string;
  state: State;
  reason: string | null;
  since: string;
  image_size: [number, number] | null;
  overloaded: boolean;
  frames: number;
  frames_dropped: number;
  runs: Output;
  count: Value;
  low: Value;
  high: Value;
  density_per_m2: Value;
  level_of_service: string | null;
  speed_m_s: Value;
  flows: Flow[];
  zones: { name: string; people: Value; density_per_m2: Value; outline_px: Pixel[] }[];
  lines: { name: string; forward_per_min: Value; backward_per_min: Value; outline_px: Pixel[] }[];
  alerts: { title: string; worst: string; start_time: string; zones: string[]; outline_px: Pixel[] }[];
  scale: { estimated: boolean; uncertainty: Value } | null;
  caveat: string | null;
}

export interface Status {
  time: string;
  /** Worst first. */
  cameras: Camera[];
  outputs: Output[];
}

/** On the server's clock, which the runs and alerts are on too. */
export function timeOfDay(time: string): string {
  return time.slice(11, 19);
}
