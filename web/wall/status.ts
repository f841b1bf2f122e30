// What the watch answers. src/watch/status.c, status_json.c and wall.c write it.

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

/** As in alerts.jsonl. An alert from the folder of an earlier version has no `shown`. */
export interface Alert {
  id: string;
  title: string;
  start_time: string;
  end_time: string | null;
  cut_short: boolean;
  /** When its camera last stopped being measured while it was open. */
  signal_lost?: string;
  shown?: { place: string | null; worst: string; threshold: string; outline_px: Pixel[]; image_size: [number, number] };
}

/** An entry of /alerts. */
export interface PastAlert extends Alert {
  camera: string;
  run: string;
  acknowledged?: string;
  has_picture: boolean;
}

/** A camera's entry of /day. The last step is the current one. */
export interface Day {
  step_s: number;
  people: Value[];
  density_per_m2: Value[];
  /** Folders' names, newest first. */
  runs: string[];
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
  run_log: Output;
  count: Value;
  low: Value;
  high: Value;
  density_per_m2: Value;
  level_of_service: string | null;
  level_meaning: string | null;
  speed_m_s: Value;
  sees_motion: boolean | null;
  blocked_alerts: string[];
  flows: Flow[];
  zones: { name: string; people: Value; density_per_m2: Value; outline_px: Pixel[] }[];
  lines: {
    name: string;
    forward_per_min: Value;
    backward_per_min: Value;
    outline_px: Pixel[];
    arrow_px: [Pixel, Pixel];
  }[];
  alerts: Alert[];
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

export function reportAddress(camera: string, run: string): string {
  return `report?${new URLSearchParams({ camera, run })}`;
}
