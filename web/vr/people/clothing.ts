// Turns every cut's tubes into what the GPU draws from: one texture of all their vertices, and the triangles of each
// level of detail. A whole crowd then takes one draw call for each level.

import { bodyTubes } from "./body";
import { CUTS, type Cut } from "./cuts";
import { headTubes } from "./head";
import { boneIndex } from "./skeleton";
import { angleOf, LEVELS, PARTS, type Spot, type Tube } from "./tube";

export const CLOTHING_WIDTH = 2048;

export interface Clothing {
  vertexCount: number;
  /** Two texels a vertex, cut after cut: place and mark; normal and the second bone's share. */
  texels: Float32Array;
  /** For each vertex: its two bones and its part. */
  bindings: Float32Array;
  triangles: Uint16Array[];
}

const tubesOf = (cut: Cut) => [...headTubes(cut), ...bodyTubes(cut)];
const widthOf = (tube: Tube) => Math.max(...tube.columns);

/** The tube's points on the figure's left, ring after ring. */
function spotsOf(tube: Tube): Spot[][] {
  const width = widthOf(tube);
  return tube.rings.map((ring) => Array.from({ length: width }, (_, column) => ring.at(angleOf(column, width))));
}

function writeTube(tube: Tube, texels: Float32Array, start: number): void {
  const spots = spotsOf(tube);
  const flip = tube.isMirrored ? -1 : 1;
  let at = start;
  spots.forEach((ring, row) => {
    ring.forEach((spot, column) => {
      const [left, right] = [ring[(column + 1) % ring.length], ring[(column || ring.length) - 1]];
      const [above, below] = [(spots[row + 1] ?? ring)[column], (spots[row - 1] ?? ring)[column]];
      const [ax, ay, az] = [left[0] - right[0], left[1] - right[1], left[2] - right[2]];
      const [bx, by, bz] = [above[0] - below[0], above[1] - below[1], above[2] - below[2]];
      const [x, y, z] = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
      const length = Math.hypot(x, y, z) || 1;
      const share = tube.rings[row].bind(spot)[2];
      texels.set(
        [flip * spot[0], spot[1], spot[2], spot[3] ?? 0, (flip * x) / length, y / length, z / length, share],
        at,
      );
      at += 8;
    });
  });
}

function bindingsOf(tube: Tube): number[] {
  return spotsOf(tube).flatMap((ring, row) =>
    ring.flatMap((spot) => {
      const [first, second] = tube.rings[row].bind(spot);
      const side = tube.isMirrored || (tube.part === "hips" && spot[0] < 0) ? -1 : 1;
      return [boneIndex(first, side), boneIndex(second, side), PARTS.indexOf(tube.part)];
    }),
  );
}

function trianglesOf(tube: Tube, first: number, level: number): number[] {
  const [width, columns] = [widthOf(tube), tube.columns[level] ?? 0];
  const rows = tube.rings.flatMap((ring, row) => (ring.level >= level ? [first + row * width] : []));
  return rows.slice(1).flatMap((upper, index) =>
    Array.from({ length: columns }, (_, column) => {
      const [here, next] = [(column * width) / columns, (((column + 1) % columns) * width) / columns];
      const [a, b, c, d] = [rows[index] + here, rows[index] + next, upper + next, upper + here];
      // The diagonals mirror each other about the midline, so that a face is symmetric.
      const corners = 2 * column < columns ? [a, b, c, a, c, d] : [a, b, d, b, c, d];
      const inwards = [...corners].reverse();
      if (upper < first + width * (tube.linedRings ?? 0)) return [...corners, ...inwards];
      return tube.isMirrored ? inwards : corners;
    }).flat(),
  );
}

export function makeClothing(): Clothing {
  const pattern = tubesOf(CUTS[0]);
  const firsts = [0];
  for (const tube of pattern) firsts.push(firsts[firsts.length - 1] + widthOf(tube) * tube.rings.length);
  const vertexCount = firsts[pattern.length];
  const rows = Math.ceil((2 * vertexCount * CUTS.length) / CLOTHING_WIDTH);
  const texels = new Float32Array(4 * CLOTHING_WIDTH * rows);
  CUTS.forEach((cut, index) => {
    tubesOf(cut).forEach((tube, which) => {
      if (!tube.isAbsent) writeTube(tube, texels, 8 * (index * vertexCount + firsts[which]));
    });
  });
  const triangles = Array.from({ length: LEVELS }, (_, level) =>
    Uint16Array.from(pattern.flatMap((tube, which) => trianglesOf(tube, firsts[which], level))),
  );
  return { vertexCount, texels, bindings: Float32Array.from(pattern.flatMap(bindingsOf)), triangles };
}
