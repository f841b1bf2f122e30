// The crowd's frames as they arrive, and everyone's motion at any instant between two of them.

import { mix, TURN, wrapped } from "./maths";
import type { Person } from "./people/cast";
import { FRAME, type Point, RECORD, STATES } from "./protocol";

/** If frames are late, people carry on for this long, and then stand. */
const COAST_S = 0.3;
/** A page that is hidden draws nothing, and must not hoard frames. */
const MOST_KEPT = 64;

const timeOf = (frame: DataView) => frame.getFloat64(FRAME.time_s, true);
const endOf = (frame: DataView) => FRAME.header_bytes + RECORD.bytes * frame.getUint32(FRAME.count, true);
const headingOf = (frame: DataView, record: number) => (frame.getUint16(record + RECORD.heading, true) * TURN) / 65536;

export class Frames {
  private readonly frames: DataView[] = [];
  private readonly pool: Person[] = [];
  private readonly people: Person[] = [];

  /** Positions are given from `origin`. */
  constructor(private readonly origin: Point) {}

  add(bytes: ArrayBuffer): void {
    this.frames.push(new DataView(bytes));
    if (this.frames.length > MOST_KEPT) this.frames.shift();
  }

  private shiftOf(frame: DataView): Point {
    return [
      frame.getFloat64(FRAME.origin_x, true) - this.origin[0],
      frame.getFloat64(FRAME.origin_y, true) - this.origin[1],
    ];
  }

  /** The list and its people are overwritten by the next call. Time must not run backwards. */
  at(time_s: number): readonly Person[] {
    const { frames, people } = this;
    while (frames.length > 2 && timeOf(frames[1]) <= time_s) frames.shift();
    people.length = 0;
    if (frames.length === 0) return people;
    const [from, to = from] = frames;
    const span_s = timeOf(to) - timeOf(from);
    const since_s = Math.max(time_s - timeOf(from), 0);
    const share = span_s > 0 ? Math.min(since_s, span_s + COAST_S) / span_s : 0;
    const perSecond = span_s > 0 && since_s < span_s + COAST_S ? 1 / span_s : 0;
    const [[fromX, fromY], [toX, toY]] = [this.shiftOf(from), this.shiftOf(to)];
    const [fromEnd, toEnd] = [endOf(from), endOf(to)];

    let later: number = FRAME.header_bytes;
    for (let record: number = FRAME.header_bytes; record < fromEnd; record += RECORD.bytes) {
      const slot = from.getUint16(record + RECORD.slot, true);
      const id = from.getInt32(record + RECORD.id, true);
      while (later < toEnd && to.getUint16(later + RECORD.slot, true) < slot) later += RECORD.bytes;
      const stays = later < toEnd && to.getInt32(later + RECORD.id, true) === id;
      if (!stays && share >= 1) continue;

      const x = fromX + from.getFloat32(record + RECORD.x, true);
      const y = fromY + from.getFloat32(record + RECORD.y, true);
      const z = from.getFloat32(record + RECORD.z, true);
      const heading = headingOf(from, record);
      // Those who are about to leave carry straight on until they do.
      const stride_m = (span_s * from.getUint16(record + RECORD.speed, true)) / 1000;
      const dx = stays ? toX + to.getFloat32(later + RECORD.x, true) - x : stride_m * Math.cos(heading);
      const dy = stays ? toY + to.getFloat32(later + RECORD.y, true) - y : stride_m * Math.sin(heading);

      this.pool[slot] ??= { id, slot, x, y, z, vx: 0, vy: 0, heading, state: "idle" };
      const person = this.pool[slot];
      person.id = id;
      person.x = x + dx * share;
      person.y = y + dy * share;
      person.z = stays ? mix(z, to.getFloat32(later + RECORD.z, true), share) : z;
      person.vx = dx * perSecond;
      person.vy = dy * perSecond;
      person.heading = stays ? heading + wrapped(headingOf(to, later) - heading) * Math.min(share, 1) : heading;
      person.state = STATES[from.getUint8(record + RECORD.state)];
      people.push(person);
    }
    return people;
  }
}
