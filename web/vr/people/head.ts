// The head of a cut: skull and face, ears, hair and glasses. Eyes, brows and lips are painted on (paint.ts).

import { Vector3 } from "three";
import human from "../../../data/human.json";
import { bell, mix, ramp } from "../maths";
import type { Cut, Hair } from "./cuts";
import { type Bead, type Binding, bothSides, oval, pipe, rigid, rowAt, type Spot, type Tube } from "./tube";

const CROWN_M = 1.748;
const WIDEST_M = 1.657;

/** Height, how far the nose stands out there, and half its width. */
const NOSE = [
  [1.585, 0, 0.014],
  [1.592, 0.014, 0.016],
  [1.6, 0.021, 0.0145],
  [1.612, 0.017, 0.011],
  [1.625, 0.011, 0.009],
  [1.64, 0.003, 0.008],
  [1.657, 0, 0.01],
];

/** The angle from the front, and the height at which the hair begins. */
const HAIRLINE = [
  [0, 1.708],
  [0.55, 1.711],
  [0.85, 1.694],
  [1.1, 1.655],
  [1.3, 1.622],
  [1.42, 1.648],
  [1.75, 1.648],
  [2.05, 1.6],
  [2.5, 1.572],
  [Math.PI, 1.565],
];

/** How far the hair stands off the top and the sides, and the height that it hangs to. */
const STYLES: Record<Hair, { top_m: number; sides_m: number; hangs_m?: number }> = {
  bald: { top_m: -0.01, sides_m: -0.01 },
  cropped: { top_m: 0.005, sides_m: 0.003 },
  short: { top_m: 0.016, sides_m: 0.007 },
  swept: { top_m: 0.023, sides_m: 0.012 },
  curly: { top_m: 0.032, sides_m: 0.026 },
  bob: { top_m: 0.013, sides_m: 0.017, hangs_m: 1.535 },
  long: { top_m: 0.012, sides_m: 0.015, hangs_m: 1.4 },
  ponytail: { top_m: 0.009, sides_m: 0.006 },
  bun: { top_m: 0.009, sides_m: 0.006 },
};

function skullAt(y: number, angle: number): [x: number, z: number] {
  const [, half, front, back] = rowAt(human.skull, y);
  return oval(angle, half, front, back, 2.25);
}

/** How far the face stands before the bare skull. */
function relief({ face, isWoman }: Cut, x: number, y: number): number {
  const [, nose, noseWidth] = rowAt(NOSE, y);
  const side = Math.abs(x);
  return (
    nose * face.nose * bell(x, noseWidth * face.noseWidth) +
    (isWoman ? 0.001 : 0.003) * bell(y - 1.657, 0.008) * bell(side - 0.028, 0.028) -
    0.007 * bell(y - 1.639, 0.012) * bell(side - 0.027, 0.02) +
    0.004 * bell(y - 1.608, 0.016) * bell(side - 0.045, 0.018) +
    0.0045 * face.lips * (bell(y - 1.574, 0.006) + bell(y - 1.56, 0.005)) * bell(x, 0.021) -
    0.002 * bell(y - 1.549, 0.006) * bell(x, 0.02)
  );
}

function skull(cut: Cut): Tube {
  const at = (y: number, even: number): Spot => {
    // Points crowd towards the face, which needs them.
    const angle = even - 0.6 * Math.sin(even);
    const [x, z] = skullAt(y, angle);
    const jaw = mix(cut.face.jaw, 1, ramp(1.55, 1.64, y));
    const aboveHairline = y - rowAt(HAIRLINE, Math.abs(angle))[1];
    const belowBaldPatch = cut.hair === "bald" ? Math.min(1.675 - y, 0.03 * (Math.abs(angle) - 1.15)) : 1;
    const jawLine = 0.03 * ramp(0.07, -0.01, z) * ramp(1.6, 1.52, y);
    return [x * jaw, y + jawLine, z + (z > 0 ? relief(cut, x, y) : 0), Math.min(aboveHairline, belowBaldPatch)];
  };
  const rings = human.skull.map(([y, , , , level]) => ({
    level,
    at: (angle: number) => at(y, angle),
    bind: rigid("head"),
  }));
  return { part: "head", columns: [32, 16, 8, 4], rings };
}

/** Where the hair ends, at an angle from the front. */
function hemOf(cut: Cut, angle: number): number {
  const { hangs_m } = STYLES[cut.hair];
  const round = Math.abs(angle);
  const isLoose = hangs_m !== undefined || cut.hair === "swept";
  const fringe = cut.hasFringe && isLoose ? 0.025 + 0.022 * cut.parting * angle : 0;
  const hairline = rowAt(HAIRLINE, round)[1] - fringe * ramp(1.1, 0.6, round);
  if (hangs_m === undefined) return hairline;
  const curtain = 0.035 * ramp(0, 0.9, Math.abs(angle - 0.3 * cut.parting)) * (cut.hasFringe ? 0.2 : 1);
  const behindShoulders = mix(Math.max(hangs_m, 1.495), hangs_m, ramp(1.7, 2.4, round)) + 0.018 * cut.fullness;
  return mix(
    hairline - curtain,
    behindShoulders + 0.006 * Math.sin(11 * angle + 5 * cut.parting),
    ramp(0.75, 1.2, round),
  );
}

/** `down` runs from 0 at the crown to 1 at the hem. */
function hairAt(cut: Cut, down: number, angle: number, isHem: boolean): Spot {
  const { top_m, sides_m, hangs_m } = STYLES[cut.hair];
  const hem = hemOf(cut, angle);
  // Even steps along the outline: round the dome, and then straight down.
  const dome = CROWN_M - WIDEST_M;
  const arc = down * (hem > WIDEST_M ? Math.acos((hem - WIDEST_M) / dome) : Math.PI / 2 + (WIDEST_M - hem) / dome);
  const y = WIDEST_M + dome * (arc < Math.PI / 2 ? Math.cos(arc) : Math.PI / 2 - arc);
  const hangs = hangs_m !== undefined;
  const [x, z] = skullAt(hangs ? Math.max(y, WIDEST_M) : y, angle);
  const up = Math.max(Math.cos(arc), 0);
  const ripple = Math.sin(7 * angle + 5 * arc + 9 * cut.parting) * Math.sin(6 * arc - 2 * angle) * Math.min(arc, 1);
  const lumps =
    1 + (cut.hair === "curly" ? 0.16 : 0.14) * ripple + 0.2 * cut.parting * Math.sin(angle) * Math.min(arc, 1);
  const quiff = cut.hair === "swept" && !cut.hasFringe ? 0.01 * bell(angle, 0.8) * bell(down - 0.8, 0.25) : 0;
  const thinning = hangs
    ? 1 - 0.6 * ramp(0.6, 1, down) * ramp(1.2, 0.7, Math.abs(angle))
    : 1 - 0.6 * ramp(0.65, 1, down);
  const full = (mix(sides_m, top_m, up) * (1 + 0.2 * cut.fullness) * lumps + quiff) * thinning;
  const off = isHem ? Math.min(full, -0.001) : full;
  const out = off * Math.sin(Math.min(arc, Math.PI / 2));
  const [taper, overBack] = hangs
    ? [
        1 - 0.1 * bell(y - 1.51, 0.06) - 0.14 * ramp(0.7, 1.05, down) * bell(y - 1.53, 0.07),
        0.045 * ramp(1.56, 1.42, y),
      ]
    : [1, 0];
  return [(x + out * Math.sin(angle)) * taper, y + off * up, (z + out * Math.cos(angle)) * taper - overBack, 1 - down];
}

const hanging = ([, y]: Spot): Binding => ["head", "chest", 0.85 * ramp(1.6, 1.44, y)];

function hair(cut: Cut): Tube {
  const downs = [1, 0.96, 0.86, 0.74, 0.62, 0.5, 0.39, 0.28, 0.18, 0.09, 0];
  const levels = [3, 1, 0, 2, 0, 1, 3, 0, 2, 0, 3];
  const rings = downs.map((down, index) => ({
    level: levels[index],
    at: (angle: number) => hairAt(cut, down, angle, index === 0),
    bind: hanging,
  }));
  return { part: "hair", columns: [32, 16, 8, 4], rings, linedRings: 6, isAbsent: cut.hair === "bald" };
}

const PONYTAIL: Bead[] = [
  [0, 1.47, -0.128, 0.002, 2],
  [0, 1.52, -0.132, 0.017, 0],
  [0, 1.59, -0.142, 0.025, 2],
  [0, 1.65, -0.14, 0.023, 1],
  [0, 1.68, -0.12, 0.014, 2],
  [0, 1.678, -0.09, 0.02, 2],
];
const BUN: Bead[] = [
  [0, 1.668, -0.108, 0.002, 2],
  [0, 1.675, -0.108, 0.026, 0],
  [0, 1.695, -0.108, 0.039, 2],
  [0, 1.718, -0.106, 0.036, 1],
  [0, 1.734, -0.104, 0.021, 2],
  [0, 1.739, -0.103, 0.001, 2],
];

function tiedHair({ hair: style }: Cut): Tube {
  const rings = pipe(style === "bun" ? BUN : PONYTAIL, hanging);
  return { part: "hair", columns: [8, 4, 4], rings, isAbsent: style !== "bun" && style !== "ponytail" };
}

function ear(cut: Cut): Tube {
  const rows = [
    [1.59, 0.001, 0.003, 1],
    [1.596, 0.008, 0.001, 0],
    [1.615, 0.013, -0.004, 1],
    [1.635, 0.015, -0.008, 1],
    [1.646, 0.01, -0.009, 0],
    [1.65, 0.001, -0.008, 1],
  ];
  const rings = rows.map(([y, half, z, level]) => ({
    level,
    at: (angle: number): Spot => {
      const [across, along] = oval(angle, half * 0.22, half, -half);
      return [0.075 + 0.08 * (y - 1.61) + across - 0.45 * along, y, z + along - 0.004];
    },
    bind: rigid("head"),
  }));
  return { part: "ear", columns: [8, 4, 0], rings, isAbsent: STYLES[cut.hair].hangs_m !== undefined };
}

function glasses({ hasGlasses }: Cut): Tube[] {
  const wire_m = 0.0017;
  const rim = Array.from({ length: 13 }, (_, index): Bead => {
    const [x, y] = oval((index * Math.PI) / 6, 0.024, 0.015, -0.019, 3);
    return [0.033 + x, 1.637 + y, 0.102 - 0.2 * x, wire_m, index % 3 === 0 ? 0 : 1];
  });
  [rim[0][4], rim[12][4]] = [1, 1];
  const bridge: Bead[] = [
    [0, 1.644, 0.107, wire_m, 1],
    [0.01, 1.642, 0.106, wire_m, 1],
  ];
  const temple: Bead[] = [
    [0.056, 1.644, 0.098, wire_m, 1],
    [0.072, 1.645, 0.088, wire_m, 1],
    [0.08, 1.646, -0.005, wire_m, 1],
  ];
  const up = new Vector3(0, 1, 0);
  const paths = [
    pipe(rim, rigid("head"), new Vector3(0, 0, 1)),
    pipe(bridge, rigid("head"), up),
    pipe(temple, rigid("head"), up),
  ];
  return paths.map((rings) => ({ part: "frame", columns: [3, 3, 0], rings, isAbsent: !hasGlasses }));
}

export function headTubes(cut: Cut): Tube[] {
  return [skull(cut), hair(cut), tiedHair(cut), ...bothSides([ear(cut), ...glasses(cut)])];
}
