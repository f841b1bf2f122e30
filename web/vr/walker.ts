// The participant's body: where it is, which way it faces, and how it moves.

import { type Camera, Euler, Quaternion } from "three";
import { DEGREE, distance, wrapped } from "./maths";
import type { Person } from "./people/cast";
import { heightOn, paceOn, pieceEntered } from "./pieces";
import type { Piece, Point, Room } from "./protocol";
import { slide, stepAround } from "./walls";

/** What the keys or the stick ask for. Together they are at most 1 long. */
export interface Wish {
  ahead: number;
  left: number;
  runs: boolean;
}

/** People who stand less than this above or below the participant are on their level. */
const SAME_LEVEL_M = 1.2;

export class Walker {
  at: Point = [0, 0];
  piece = 0;
  heading = 0;
  room?: Room;
  pieces: readonly Piece[] = [];
  /** Over the last walk. */
  speed_m_s = 0;

  /** The height of the floor under them. */
  get z_m(): number {
    return this.room ? heightOn(this.room, this.piece, this.at) : 0;
  }

  onSameLevel(people: readonly Person[]): Person[] {
    const { z_m } = this;
    return people.filter(({ z }) => Math.abs(z - z_m) < SAME_LEVEL_M);
  }

  walk({ ahead, left }: Wish, full_m_s: number, elapsed_s: number, among: readonly Person[]): void {
    const before = this.at;
    if (this.room && (ahead !== 0 || left !== 0)) {
      const [cos, sin] = [Math.cos(this.heading), Math.sin(this.heading)];
      const way: Point = [ahead * cos - left * sin, ahead * sin + left * cos];
      const length_m = full_m_s * elapsed_s * paceOn(this.room, this.piece, way);
      this.shift(stepAround(this.onSameLevel(among), this.at, [way[0] * length_m, way[1] * length_m]));
    }
    this.speed_m_s = elapsed_s > 0 ? distance(before, this.at) / elapsed_s : 0;
  }

  shift(step: Point): void {
    const piece = this.pieces[this.piece];
    if (!piece) return;
    this.at = slide(piece.bounds, this.at, step);
    this.piece = pieceEntered(piece, this.at) ?? this.piece;
  }
}

/** Yaw, pitch and roll in radians, as the protocol has them, of something that looks along its own -z. */
export function anglesOf(turn: Quaternion): [number, number, number] {
  const { x, y, z } = new Euler().setFromQuaternion(turn, "YXZ");
  return [wrapped(y + Math.PI / 2), x, -z];
}

export const inDegrees = (angle: number) => Math.round((angle / DEGREE) * 1000) / 1000;

export const headAnglesOf = (camera: Camera) => anglesOf(camera.getWorldQuaternion(new Quaternion()));
