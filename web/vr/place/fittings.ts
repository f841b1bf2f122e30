// What is fixed to the building: spotlights, exit signs with their lamps, and the screen behind the speaker.

import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Matrix4,
  PlaneGeometry,
  TetrahedronGeometry,
  Vector3,
} from "three";
import { DEGREE, drawnAt, Random, stepFrom, TURN } from "../maths";
import type { Place, Room } from "../protocol";
import type { Halo } from "./air";
import { type Builder, type Coat, standing } from "./builder";
import { curtainTopOf } from "./building";
import { BEACON_RED, EMERGENCY_WHITE, SIGN_GREEN } from "./lamps";
import { contains, inwardOf, isIndoors, lengthOf, middleOf, storeyAt } from "./plan";

const CASING: Coat = ["glossy", 0x17181b];
/** Places in `light.circuits`. */
const [ALWAYS, STAGE, EMERGENCY, BEACON] = [-1, 1, 2, 3];

export function addSpotlights(builder: Builder, room: Room): Halo[] {
  return room.spotlights.map(({ at, target, colour }) => {
    const from = drawnAt(at, at[2]);
    const aimed = new Matrix4().lookAt(drawnAt(target, target[2]), from, new Vector3(0, 1, 0)).setPosition(from);
    const can = (radius_m: number, length_m: number, ahead_m: number) =>
      new CylinderGeometry(radius_m, 0.8 * radius_m, length_m, 10).rotateX(Math.PI / 2).translate(0, 0, ahead_m);
    builder.solid(can(0.12, 0.34, -0.12), CASING, aimed);
    builder.solid(can(0.1, 0.02, 0.05), ["stage", colour], aimed);
    // It hangs from the ceiling, or stands on a mast.
    const end_m = room.storeys[0].height_m ?? 0;
    builder.solid(new BoxGeometry(0.04, Math.abs(end_m - at[2]), 0.04), CASING, standing(at, (end_m + at[2]) / 2, 0));
    return { at: from, radius_m: 0.45, colour: new Color(colour), circuit: STAGE };
  });
}

export function addSigns(builder: Builder, room: Room): { faces: BufferGeometry[]; halos: Halo[] } {
  const halos: Halo[] = [];
  const faces = room.exit_signs.map(({ at, heading_deg }) => {
    const placing = standing(at, at[2], heading_deg * DEGREE);
    const box = (size: number[], x: number, y: number, coat: Coat) =>
      builder.solid(new BoxGeometry(...size).translate(x, y, 0), coat, placing);
    const halo = (x: number, y: number, radius_m: number, colour: Color, circuit: number) =>
      halos.push({ at: new Vector3(x, y, 0.1).applyMatrix4(placing), radius_m, colour, circuit });
    box([0.76, 0.31, 0.1], 0, 0, ["plain", 0xb8bab8]);
    box([0.34, 0.07, 0.12], 0, 0.27, ["emergency", EMERGENCY_WHITE]);
    box([0.11, 0.13, 0.12], 0.58, 0, ["beacon", BEACON_RED]);
    if (!isIndoors(room)) box([0.05, at[2], 0.05], -0.4, 0.15 - at[2] / 2, CASING);
    halo(0, 0, 0.95, SIGN_GREEN.clone().multiplyScalar(0.5), ALWAYS);
    halo(0, 0.27, 0.6, EMERGENCY_WHITE, EMERGENCY);
    halo(0.58, 0, 0.7, BEACON_RED, BEACON);
    return new PlaneGeometry(0.72, 0.27).translate(0, 0, 0.056).applyMatrix4(placing);
  });
  return { faces, halos };
}

/** The face of a screen on the stage's longest wall, if there is room for one above the speaker's shoulders. */
export function addScreen(builder: Builder, room: Room): BufferGeometry | null {
  const [wall] = [...room.storeys[0].backdrops].sort((a, b) => lengthOf(b) - lengthOf(a));
  if (!wall || !room.stage) return null;
  const low_m = room.stage.height_m + 1.45;
  const height_m = Math.min(curtainTopOf(room) - 0.55 - low_m, 0.3 * lengthOf(wall), 3);
  if (height_m < 0.8) return null;
  const width_m = (height_m * 16) / 9;
  const placing = standing(stepFrom(middleOf(wall), inwardOf(wall), 0.1), low_m + height_m / 2, inwardOf(wall));
  builder.solid(new BoxGeometry(width_m + 0.12, height_m + 0.12, 0.06), CASING, placing);
  return new PlaneGeometry(width_m, height_m).translate(0, 0, 0.04).applyMatrix4(placing);
}

/** Bits of plaster, thickest near the blast, and too small to walk round. */
export function addDebris(builder: Builder, room: Room, blast: Place): void {
  const random = new Random(11);
  const { walkable, z_m } = storeyAt(room, blast[2]);
  for (let tries = 0; tries < 1200; tries++) {
    const at = stepFrom(blast, random.between(0, TURN), 14 * random.next());
    const size_m = 0.025 + 0.11 * random.next() ** 4;
    const isOnStage = room.stage && contains([room.stage.polygon], at);
    if (!isOnStage && !contains(walkable, at)) continue;
    const chip = new TetrahedronGeometry(size_m).rotateX(random.between(0, TURN)).scale(1.3, 0.4, 1);
    const coat: Coat = ["plain", random.pick([0xb9b4aa, 0x8b877f, 0x45423e])];
    builder.solid(
      chip,
      coat,
      standing(at, z_m + 0.01 + (isOnStage ? (room.stage?.height_m ?? 0) : 0), random.between(0, TURN)),
    );
  }
}
