// What passes between the page and src/editor. data/schemas/scene.schema.json describes the scene itself.

export type Point = [number, number];
/** A closed one repeats its first point. */
export type Path = Point[];

export type List = "floor" | "obstacles" | "walls" | "exits" | "lines" | "zones" | "ignore";

/** Its corners are under keys that depend on its kind. Keys that the page does not know stay as they are. */
export interface Shape {
  name?: string;
  wkt?: string;
  [key: string]: unknown;
}

export interface Mark {
  px?: Point;
  m?: Point;
  distances_m?: (number | null)[];
}

export interface Count {
  video?: string;
  frame?: number;
  time_s?: number;
  picture: string;
  heads_px?: Point[];
  count?: number;
  unfinished?: boolean;
}

export interface Scene extends Partial<Record<List, Shape[]>> {
  image_size?: Point;
  camera?: { rectangle?: { corners_px: Point[]; size_m?: (number | null)[] }; points?: Mark[] };
  walkable?: string;
  counts?: Count[];
}

/** GET /scene. POST takes the same, and answers with the new revision, or 409 if the file is no longer of that one. */
export interface Stored {
  scene: Scene;
  revision: string;
}

export interface Plan {
  name: string;
  rooms: { wkt: string; rings: Path[]; is_floor: boolean }[];
  solid: Path[];
  exits: { name: string | null; polygon: Point[] }[];
  notes: string[];
}

/** GET /setting */
export interface Setting {
  video: string;
  path: string;
  size: Point;
  fps: number;
  /** An estimate, if the file gives a hint. */
  frames: number | null;
  has_camera_file: boolean;
  plan: Plan | null;
}

/** GET /frames/N */
export interface Frame {
  frame: number;
  time_s: number;
  picture: string;
  /** False for a frame on the way: ask again. */
  has_arrived: boolean;
  is_last: boolean;
  /** In base 64. */
  jpeg: string;
}

export interface Outlines {
  m: Path[];
  px: Path[];
}

export interface Appraised extends Outlines {
  fault: string | null;
  length_m: number | null;
  area_m2: number | null;
}

export interface Fit {
  residual_m: number | null;
  /** By what share lengths are off if each click is a pixel off. */
  slip: number | null;
  height_m: number | null;
  head_px: Point | null;
  step_m: number | null;
  minor: Path[];
  major: Path[];
}

export interface Ground {
  fit: Fit | null;
  fault: string | null;
  /** The rectangle's corners first. */
  marks: { m: Point | null; miss_m: number | null }[];
  is_left_handed: boolean;
}

/** POST /appraisal, with `scene` and `figure_px`. */
export interface Appraisal {
  ground: Ground;
  view_m: Path[];
  shapes: Record<List, Appraised[]>;
  walkable: Outlines | null;
  /** Why the analysis would refuse the scene. */
  fault: string | null;
  warnings: string[];
}

/** GET /learning */
export interface Learning {
  is_busy: boolean;
  done: number | null;
  /** Pictures. */
  learnt: string[];
  fault: string | null;
}

/** POST /heads, with `scene` and `frame`. While it is busy, ask again. */
export interface FoundHeads {
  is_busy: boolean;
  /** In the video's pixels. */
  heads_px: Point[] | null;
  fault: string | null;
}
