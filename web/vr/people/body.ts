// The clothed body of a cut, from the neck down.

import { Vector3 } from "three";
import human from "../../../data/human.json";
import { bell, mix, ramp } from "../maths";
import type { Cut } from "./cuts";
import { type Bone, HIP_M, JOINT } from "./skeleton";
import { type Bead, type Binding, bothSides, oval, pipe, type Ring, rigid, rowAt, type Spot, type Tube } from "./tube";

function trunkAt(cut: Cut, y: number, angle: number, ease_m: number): Spot {
  const [, half, front, back] = rowAt(cut.isWoman ? human.womans_trunk : human.mans_trunk, y);
  const fat = cut.weight * ramp(1.51, 1.44, y);
  const belly = bell(y - 1.08, 0.16);
  // Loose cloth hangs past the waist.
  const drape = ease_m * (1 + bell(y - 1.1, 0.1));
  const [x, z] = oval(
    angle,
    half + drape + fat * (0.018 + 0.022 * belly),
    front + drape + fat * (0.014 + 0.045 * belly),
    back - drape - fat * 0.016,
    2.45,
  );
  const bust = cut.isWoman && z > 0 ? (0.036 + 0.014 * cut.weight) * bell(y - 1.275, 0.062) : 0;
  return [x, y, z + bust * bell(Math.max(Math.abs(x) - 0.06, 0), 0.055)];
}

/** Passes from the bone below a joint to the one above, over a band of heights. */
const across =
  (lower: Bone, upper: Bone, joint_m: number, band_m: number) =>
  (spot: Spot): Binding => [lower, upper, ramp(joint_m - band_m, joint_m + band_m, spot[1])];

const neckRadius = (cut: Cut) => (cut.isWoman ? 0.045 : 0.053) + 0.007 * cut.weight;

/** The neck is the upper end of the trunk's tube, so that no seam lies between the two. */
function neck(cut: Cut): Ring[] {
  const base_m = cut.isWoman ? 1.488 : 1.495;
  const rows: [y: number, z: number, wider_m: number, level: number, bind: Ring["bind"]][] = [
    [base_m, -0.017, 0.008, 3, rigid("chest")],
    [base_m + 0.017, -0.013, 0, 0, across("chest", "neck", 1.495, 0.04)],
    [1.54, -0.008, -0.001, 1, across("neck", "head", 1.54, 0.04)],
    [1.59, -0.006, 0.007, 3, rigid("head")],
  ];
  return rows.map(([y, z, wider_m, level, bind]) => {
    const radius = neckRadius(cut) + wider_m;
    const at = (angle: number): Spot => [
      radius * Math.sin(angle),
      y,
      z + (radius - 0.5 * Math.max(wider_m, 0)) * Math.cos(angle),
    ];
    return { level, at, bind };
  });
}

function top(cut: Cut): Tube {
  const { hem_m, topEase_m } = cut;
  const low = across("pelvis", "belly", JOINT.waist, 0.08);
  const high = across("belly", "chest", JOINT.ribs + 0.02, 0.07);
  const ring = (y: number, level: number, bind: Ring["bind"], ease_m = topEase_m): Ring => ({
    level,
    at: (angle) => trunkAt(cut, y, angle, ease_m * ramp(1.53, 1.4, y)),
    bind,
  });
  const shoulders = (cut.isWoman ? human.womans_trunk : human.mans_trunk).slice(-4, -1).map(([y]) => y);
  const rings = [
    ring(hem_m + 0.002, 0, low, -0.012),
    ring(hem_m, 3, low, topEase_m + 0.006),
    ring(mix(hem_m, 1.1, 0.33), 0, low, topEase_m + 0.005),
    ring(mix(hem_m, 1.1, 0.66), 1, low, topEase_m + 0.003),
    ring(1.1, 2, low),
    ...[1.16, 1.21, 1.245, 1.28, 1.325, 1.37].map((y, index) => ring(y, [0, 1, 0, 3, 0, 1][index], high)),
    ...shoulders.map((y, index) => ring(y, [1, 3, 0][index], high)),
    ...neck(cut),
  ];
  return { part: "top", columns: [24, 12, 6, 4], rings };
}

/** The seat of the trousers, or a skirt. */
function hips(cut: Cut): Tube {
  const { skirt_m } = cut;
  const lowest = skirt_m ?? 0.8;
  const heights = [lowest, mix(lowest, 0.86, 0.35), mix(lowest, 0.86, 0.7), 0.88, 0.93, 0.98, 1.03];
  const rings = heights.map(
    (y, index): Ring => ({
      level: [3, 0, 1, 2, 0, 1, 3][index],
      at: (angle) => {
        const [x, , z] = trunkAt(cut, y, angle, -0.002);
        const below = Math.max(0.88 - y, 0);
        if (skirt_m === null) return [x * (1 - 0.4 * ramp(0, 0.09, below)), y, z * (1 - 0.75 * ramp(0, 0.1, below))];
        const pleats = 1 + 0.1 * below * Math.cos(6 * angle);
        return [x * (1 + 0.3 * below) * pleats, y, z * (1 + 0.9 * below) * pleats];
      },
      bind: ([x]) => ["pelvis", "thigh", 0.85 * ramp(0.95, 0.62, y) * ramp(0, 0.07, Math.abs(x))],
    }),
  );
  return { part: "hips", columns: [24, 12, 6, 4], rings, linedRings: 3 };
}

/** A shirt's or a jacket's collar, or a hood that lies on the back. */
function collar(cut: Cut): Tube {
  const isHood = cut.top === "hoodie";
  const radius = neckRadius(cut) + 0.01;
  // How far out from the neck, and how high. It begins inside the shoulders, and ends inside the neck.
  const outline = isHood
    ? [
        [0.03, 1.455],
        [0.046, 1.485],
        [0.028, 1.522],
        [-0.025, 1.505],
      ]
    : [
        [0.027, 1.462],
        [0.014, 1.498],
        [0.005, 1.522],
        [-0.025, 1.514],
      ];
  const rings = outline.map(([out, y], index) => ({
    level: 1,
    at: (angle: number): Spot => {
      const [front, back] = [bell(angle, 1), isHood ? bell(Math.abs(angle) - Math.PI, 1) : 0];
      // At the throat it dips into the body, and so stands open.
      const open = ramp(1, 0.5, Math.abs(angle) / (cut.top === "jacket" ? 1.1 : 0.4));
      const reach = radius + out * (1 + 1.3 * back - 0.3 * front) - 0.045 * open;
      const drop = 0.03 * front + 0.01 * open * index + back * (1.52 - y) * 1.6;
      return [reach * Math.sin(angle), y - drop, reach * Math.cos(angle) - 0.014 + 0.012 * front];
    },
    bind: rigid("chest"),
  }));
  return { part: "collar", columns: [16, 8, 0], rings, isAbsent: cut.top === "tee" || cut.top === "jumper" };
}

function arm(cut: Cut): Tube {
  const girth = (cut.isWoman ? 0.86 : 1) * (1 + 0.2 * cut.weight);
  const radiusAt = (y: number) => rowAt(human.arm, y)[1] * girth + (y > cut.cuff_m ? 0.005 + 0.6 * cut.topEase_m : 0);
  const elbow = across("forearm", "arm", JOINT.elbow, 0.05);
  const ring = (y: number, level: number, bind: Ring["bind"], radius = radiusAt(y), inward = 0): Ring => ({
    level,
    at: (angle) => [cut.shoulder_m - inward + 0.92 * radius * Math.sin(angle), y, radius * Math.cos(angle) - 0.012],
    bind,
  });
  // Two rings lie close on either side of the cuff, wherever that is.
  const heights = [0.86, 0.93, 1, 1.05, 1.09, 1.125, 1.16, 1.21, 1.27, 1.33];
  const above = heights.findIndex((y) => y > cut.cuff_m);
  const [first, second] = above === 1 ? [1, 2] : [above - 1, above];
  [heights[first], heights[second]] = [cut.cuff_m - 0.001, cut.cuff_m + 0.001];
  const widest = radiusAt(1.38);
  const shoulder = (share: number) => (): Binding => ["arm", "chest", share];
  const rings = [
    ...heights.map((y, index) => ring(y, [3, 0, 1, 1, 0, 3, 0, 1, 1, 0][index], elbow)),
    ring(1.385, 1, shoulder(0.05), widest, 0.002),
    ring(1.413, 3, shoulder(0.2), 0.95 * widest, 0.007),
    ring(1.436, 0, shoulder(0.45), 0.8 * widest, 0.018),
    ring(1.451, 2, shoulder(0.8), 0.3 * widest, 0.042),
  ];
  return { part: "arm", columns: [12, 6, 4, 3], rings };
}

/** The palm faces the thigh, with the thumb in front. From afar the fingers are one piece with it. */
function hand(cut: Cut): Tube[] {
  const size = cut.isWoman ? 0.92 : 1;
  const placed = (beads: Bead[]) =>
    beads.map(
      ([x, y, z, radius, level]): Bead => [
        cut.shoulder_m + x * size,
        JOINT.wrist + y * size,
        z * size - 0.012,
        radius * size,
        level,
      ],
    );
  const forwards = new Vector3(0, 0, 1);
  const wrist = across("hand", "forearm", JOINT.wrist + 0.005, 0.02);
  const palm: Bead[] = [
    [-0.002, -0.102, 0, 0.006, 2],
    [0, -0.088, 0, 0.0165, 0],
    [0, -0.04, 0.001, 0.0175, 2],
    [0, -0.012, 0, 0.0125, 0],
    [0, 0.012, 0, 0.009, 2],
  ];
  const mitten: Bead[] = [
    [-0.024, -0.172, 0, 0.008, 2],
    [-0.009, -0.135, 0, 0.015, 1],
    [0, -0.08, 0, 0.017, 2],
    [0, 0.012, 0, 0.011, 2],
  ];
  const finger = (z: number, length: number, curl: number): Bead[] => [
    [-0.03 * curl, -0.088 - length, z * 0.9, 0.002, 0],
    [-0.026 * curl, -0.082 - length, z * 0.9, 0.0075, 0],
    [-0.007 * curl, -0.088 - 0.5 * length, z, 0.0092, 0],
    [0, -0.08, z, 0.0105, 0],
  ];
  const thumb: Bead[] = [
    [-0.022, -0.112, 0.052, 0.002, 1],
    [-0.021, -0.104, 0.052, 0.009, 0],
    [-0.014, -0.068, 0.046, 0.0115, 1],
    [-0.005, -0.02, 0.016, 0.016, 1],
  ];
  const fingers = [
    finger(0.028, 0.078, 0.7),
    finger(0.009, 0.085, 0.9),
    finger(-0.01, 0.078, 1.05),
    finger(-0.028, 0.06, 1),
  ];
  const tube = (columns: Tube["columns"], rings: Ring[]): Tube => ({ part: "hand", columns, rings });
  return [
    tube([8, 0, 0], pipe(placed(palm), wrist, forwards, 2.45)),
    tube([0, 4, 4], pipe(placed(mitten), wrist, forwards, 2.5)),
    tube([6, 3, 0], pipe(placed(thumb), rigid("hand"))),
    ...fingers.map((beads) => tube([5, 0, 0], pipe(placed(beads), rigid("hand"), forwards))),
  ];
}

function leg(cut: Cut): Tube {
  const rings = human.leg.map(([y, bare, z, level]): Ring => {
    const flesh = bare * (1 + 0.16 * cut.weight) * (cut.skirt_m === null ? 1 : mix(0.94, 0.8, ramp(0.55, 0.8, y)));
    const straight = Math.max(flesh, 0.032 + 1.6 * cut.legEase_m);
    const radius = cut.skirt_m === null ? straight + 0.5 * cut.legEase_m * ramp(0.85, 0.6, y) : flesh;
    return {
      level,
      at: (angle) => [HIP_M - 0.003 + 0.97 * radius * Math.sin(angle), y, z + 1.08 * radius * Math.cos(angle)],
      bind:
        y > 0.7
          ? across("thigh", "pelvis", JOINT.hip, 0.1)
          : y > 0.1
            ? across("shin", "thigh", JOINT.knee, 0.07)
            : across("foot", "shin", y, 1),
    };
  });
  return { part: "leg", columns: [12, 6, 4, 3], rings };
}

function shoe(cut: Cut): Tube {
  const size = cut.isWoman ? 0.9 : 1;
  const rings = human.shoe.map(([y, half, toe, heel, level]) => ({
    level,
    at: (angle: number): Spot => {
      const [x, z] = oval(angle, half * size, toe * size, heel, 2.6);
      return [HIP_M + x * (0.9 + 0.2 * ramp(-0.02, 0.11, z)), y, z];
    },
    bind: rigid("foot"),
  }));
  return { part: "shoe", columns: [12, 6, 4], rings };
}

function backpack(cut: Cut): Tube {
  const back = trunkAt(cut, 1.3, Math.PI, cut.topEase_m)[2] + 0.02;
  const rows = [
    [1.03, 0.05, 2],
    [1.04, 0.9, 2],
    [1.12, 1, 0],
    [1.3, 0.93, 2],
    [1.39, 0.7, 1],
    [1.42, 0.05, 2],
  ];
  const rings = rows.map(([y, size, level]) => ({
    level,
    at: (angle: number): Spot => {
      const [x, z] = oval(angle, 0.135 * size, 0.075 * size, -0.075 * size, 3.2);
      return [x, y, back - 0.06 + z];
    },
    bind: rigid("chest"),
  }));
  return { part: "bag", columns: [12, 6, 4], rings, isAbsent: !cut.hasBackpack };
}

export function bodyTubes(cut: Cut): Tube[] {
  const limbs = bothSides([arm(cut), ...hand(cut), leg(cut), shoe(cut)]);
  return [top(cut), hips(cut), collar(cut), backpack(cut), ...limbs];
}
