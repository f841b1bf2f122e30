// What passes between `throng vr` and its page, over the WebSocket at SOCKET_PATH. Text messages are JSON, and binary
// ones are crowd frames.
//
//   server: trial, a frame    page: begin    server: start, frames...    page: poses...    server: end    page: next
//
// After `next` comes another `trial`, or `done`. A page that connects before `next` gets the ended trial and its
// `end` again. Lengths are metres on the scenario's ground: x and y, with z up.
// Headings and yaws are degrees anticlockwise from +x, seen from above. Pitch is positive upwards, and roll is positive
// with the right ear down. `time_s` is always the trial's clock, which is the server's clock minus `Start.origin_s`.

export const SOCKET_PATH = "socket";

export type Point = [x: number, y: number];
export type Place = [x: number, y: number, z: number];
export type Segment = [x1: number, y1: number, x2: number, y2: number];

/** A stretch of a floor's outline, with the floor on its left; or the line of a door or a gate. */
export interface Edge {
  from: Point;
  to: Point;
}

/** One level of the place, as src/formats/room_layout.h lays it out. */
export interface Storey {
  z_m: number;
  /** Of the ceiling above its floor; null is open air. */
  height_m: number | null;
  /** Each polygon's outline, anticlockwise, then its holes, clockwise. The first point is not repeated. */
  walkable: Point[][];
  /** Those of the holes that gates are fixed to. They are waist-high. */
  cabinets: Point[][];
  /** The outline in parts: plain wall, the ways to exits, the ends of stairs, and the front of the stage. */
  walls: Edge[];
  openings: Edge[];
  wells: Edge[];
  risers: Edge[];
  /** The stage's other sides. */
  backdrops: Edge[];
  exits: { name: string; polygon: Point[]; has_opening: boolean }[];
  doors: (Edge & { name: string })[];
  gates: (Edge & { name: string })[];
}

/** A stair, a ramp or an escalator. */
export interface Flight {
  /** Anticlockwise: the two at the bottom, and then those at the top. */
  corners: [Point, Point, Point, Point];
  bottom_m: number;
  top_m: number;
  /** Of the ceiling above its steps. */
  height_m: number;
  steps: number;
  /** The share of their speed on the level at which the participant goes each way. */
  pace_down: number;
  pace_up: number;
}

/** The storeys and then the flights are its pieces, which are counted from 0. The stage is on the first. */
export interface Room {
  storeys: Storey[];
  flights: Flight[];
  /** Off the walkable area: no wall stands along the edge that the two share. */
  stage: { polygon: Point[]; height_m: number } | null;
  /** It stands on the stage, if it is within it. The talk comes from here. */
  robot: { at: Point; heading_deg: number } | null;
  spotlights: { at: Place; target: Place; colour: string }[];
  exit_signs: { at: Place; heading_deg: number }[];
  /** The floor's edges are only the end of the filmed ground, and no walls. */
  is_unwalled: boolean;
  /** The ground from above, with its bottom left and top right corners. */
  floor_picture: { url: string; from: Point; to: Point } | null;
  /** The address of the researcher's recording, which replaces the made-up voice of the sound "talk". */
  talk_url: string | null;
}

/** "house" holds until the first cue that says otherwise. "flicker" flickers, and settles on dim emergency light. */
export type Lights = "house" | "talk" | "off" | "flicker";
export type Sound = "talk" | "applause" | "explosion" | "alarm" | "siren" | "cries";

/** The page plays each cue when the trial's clock reaches it. */
export interface Cue {
  time_s: number;
  name: string;
  lights: Lights | null;
  sound: Sound | null;
  /** Where the sound comes from; null is the robot for the talk, the crowd for applause, and else everywhere. */
  at: Place | null;
  /** When the sound stops; null is at its natural end, or never. */
  until_s: number | null;
}

/** What the participant meets on one piece. Each segment has the side from which they come on its left. */
export interface Piece {
  /** Where their middle can be. The bounds keep clear of the real walls, and stop no one who comes from the right. */
  bounds: Segment[];
  /** Whoever crosses the line is on another piece. */
  passages: { line: Segment; into: number }[];
  /** For drawing: obstacles, closed stairs and gates, and the wrong ends of one-way ones. All are in `bounds` too. */
  obstacles: Point[][];
  barred: Segment[];
  no_entry: Segment[];
}

/** The floor as it is now. */
export interface Floor {
  type: "floor";
  time_s: number;
  pieces: Piece[];
  shut_doors: string[];
  /** The gate that has opened for the participant. */
  open_gate: string | null;
}

/** The next trial, which waits for `begin`. The frame at 0 s follows at once. */
export interface Trial {
  type: "trial";
  participant: string;
  /** Before a newcomer's first trial, the participant who finished before them. */
  follows: string | null;
  /** From 1, of the participant's `count`. */
  number: number;
  count: number;
  /** For the researcher. Showing it would warn the participant of an emergency. */
  name: string;
  training: boolean;
  instructions: string;
  /** For the figures' looks, together with each one's id. */
  seed: number;
  /** The most people that a frame can hold, and the time between frames. */
  people: number;
  step_s: number;
  room: Room;
  floor: Floor;
  cues: Cue[];
  start: { at: Point; piece: number; heading_deg: number };
  /** At full stick, or with a key; and with the run button or Shift. */
  walk_m_s: number;
  run_m_s: number;
  /** Whether the page stops the participant at other people's bodies. The server does not enforce it. */
  solid_people: boolean;
  /** Training: markers to walk to, in order. Show the first until `Target` says otherwise. */
  targets: Point[];
}

export interface Start {
  type: "start";
  /** The server's clock at the trial's 0 s, which is a moment ahead. */
  origin_s: number;
}

export interface Target {
  type: "target";
  /** How many have been reached. */
  reached: number;
}

/** The participant went through a wall, or something fell where they stood. The page puts them `at`. */
export interface Correction {
  type: "correction";
  serial: number;
  at: Point;
  piece: number;
}

export interface End {
  type: "end";
  time_s: number;
  reason: "exit" | "targets" | "time" | "stopped";
  exit: string | null;
  /** It was stopped, or left before its onset. */
  may_repeat: boolean;
}

/** The server's clock read `server_s` about half way between `page_ms` and now. Trust the quickest round trip. */
export interface Pong {
  type: "pong";
  page_ms: number;
  server_s: number;
}

/** `busy`: another tab has the study, and this one is closed. `fault`: words to show; the server then closes it too. */
export type ServerMessage =
  | Trial
  | Start
  | Floor
  | Target
  | Correction
  | End
  | Pong
  | { type: "done"; has_next: boolean }
  | { type: "busy"; message: string }
  | { type: "fault"; message: string };

/** One for every drawn frame, in order of time. */
export interface Pose {
  time_s: number;
  /** The point of the floor under the head, so real steps count as the joystick does. Kept within `Piece.bounds`. */
  at: Point;
  /** The virtual body's: where "forward" on the stick or keys leads. */
  heading_deg: number;
  head: [x: number, y: number, z: number, yaw_deg: number, pitch_deg: number, roll_deg: number];
}

export type PageMessage =
  /** At least every 2 s: a page that is silent for long gives way to another tab. */
  | { type: "ping"; page_ms: number }
  | { type: "begin"; device: "headset" | "desktop" }
  /** Every frame, or at least 20 times a second. `correction` is the serial of the last one obeyed, or 0. */
  | { type: "poses"; correction: number; poses: Pose[] }
  /** For the trial that is running, or else the one that has just ended. Up to 1,000 characters.
   * A "draft" is a note that is still being typed. */
  | { type: "note"; name: "motion sickness" | "note" | "marker" | "hidden" | "visible" | "draft"; text?: string }
  | { type: "stop" }
  /** After `end`: the next trial, or the same one again. */
  | { type: "next" | "repeat" }
  /** After `done`: the next participant's first trial. */
  | { type: "newcomer" };

/** The server decides the state. The page blends between them, and leans into turns by the heading's rate. */
export const STATES = ["idle", "applaud", "startled", "shuffle", "walk", "run", "turn", "fallen"] as const;
export type State = (typeof STATES)[number];

/**
 * A crowd frame, little-endian: a header, then a record for everyone who is there, in rising order of slot, without the
 * participant. Frames are sent about LEAD_S before their time, so the page draws the present between two of them.
 * Frames that a slow page has no room for are left out.
 */
export const FRAME = {
  header_bytes: 32,
  time_s: 0, // float64
  origin_x: 8, // float64; the records' positions are from here
  origin_y: 16, // float64
  count: 24, // uint32
} as const;

export const RECORD = {
  bytes: 24,
  id: 0, // int32, as in trajectories.txt
  x: 4, // float32
  y: 8, // float32
  z: 12, // float32, of the floor under them
  heading: 16, // uint16, in 65,536ths of a turn. The fallen lie along it, with their middle at x, y.
  speed: 18, // uint16, in mm/s
  slot: 20, // uint16, below `Trial.people`; theirs while they are there, and then someone else's
  state: 22, // uint8, an index into STATES
} as const;

export const LEAD_S = 0.2;
