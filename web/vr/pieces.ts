// A building is walked piece by piece: each storey and each flight has bounds of its own, and a height.

import { clamp, mix } from "./maths";
import type { Piece, Point, Room } from "./protocol";

/** A piece's bounds reach this far past each of its passages, as THRONG_APRON_M says. */
const APRON_M = 0.8;

/** How far a point lies to the left of a line, and at what share of its length. */
function beside([x1, y1, x2, y2]: readonly number[], [x, y]: Point) {
  const length_m = Math.hypot(x2 - x1, y2 - y1);
  return {
    left_m: ((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)) / length_m,
    share: ((x2 - x1) * (x - x1) + (y2 - y1) * (y - y1)) / length_m ** 2,
  };
}

/** The piece that someone at this place has just stepped onto, if any. */
export function pieceEntered({ passages }: Piece, at: Point): number | undefined {
  return passages.find(({ line }) => {
    const { left_m, share } = beside(line, at);
    return left_m < 0 && left_m >= -APRON_M && share > 0 && share < 1;
  })?.into;
}

export function heightOn({ storeys, flights }: Room, piece: number, at: Point): number {
  if (piece < storeys.length) return storeys[piece].z_m;
  const { corners, bottom_m, top_m } = flights[piece - storeys.length];
  const [risen_m, left_m] = [0, 2].map((end) => beside([...corners[end], ...corners[end + 1]], at).left_m);
  return mix(bottom_m, top_m, clamp(risen_m / (risen_m + left_m), 0, 1));
}

/** The share of a step on the level that one makes of it here. */
export function paceOn({ storeys, flights }: Room, piece: number, [dx, dy]: Point): number {
  if (piece < storeys.length) return 1;
  const { corners, pace_down, pace_up } = flights[piece - storeys.length];
  const [[x, y], next] = corners;
  return beside([x, y, ...next], [x + dx, y + dy]).left_m > 0 ? pace_up : pace_down;
}
