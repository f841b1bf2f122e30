// All that the page knows. Whoever changes it calls `refresh`.

import type { Appraisal, Frame, Learning, List, Point, Scene, Setting } from "./protocol";

/** Pixels of the footage, or metres on the plan. */
export type Space = "px" | "m";
export type Tool = List | "rectangle" | "tape" | "pair" | "rooms" | "heads";
export type Step = "scale" | "walls" | "exits" | "measure" | "ignore" | "count";

export const state = {
  setting: {} as Setting,
  scene: {} as Scene,
  /** Which loading of the file the scene descends from. Undo can lead back to an earlier one. */
  lineage: 0,
  /** What was typed into a box and is no number, by the box's key. It is shown until it is corrected. */
  refused: new Map<string, string>(),
  /** Of the scene as it was a moment ago. */
  appraisal: null as Appraisal | null,
  learning: null as Learning | null,
  frame: null as (Frame & { image: HTMLImageElement }) | null,
  /** What the reference found in that picture, in the scene's pixels. It is no count until the user takes it up. */
  found: null as { picture: string; heads: Point[]; fault: string | null } | null,
  step: "scale" as Step,
  tool: null as Tool | null,
  /** The corners of the shape that is being drawn. */
  sketch: null as { space: Space; points: Point[] } | null,
  selected: null as { list: List; index: number } | null,
  figure: [0, 0] as Point,
  showsGrid: true,
  showsPlan: false,
};

const listeners: (() => void)[] = [];

export function onRefresh(listener: () => void) {
  listeners.push(listener);
}

export function refresh() {
  for (const listener of listeners) listener();
}

/** The picture that the scene's pixels belong to, which may be the video at another resolution. */
export function pictureSize(): Point {
  return state.scene.image_size ?? state.setting.size;
}

export function isPoint(value: unknown): value is Point {
  return Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);
}

export function pointsOf(value: unknown): Point[] {
  return Array.isArray(value) && value.every(isPoint) ? value : [];
}
