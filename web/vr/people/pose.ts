// The shader that poses everyone at once. Each row of its output is a person, and each pair of texels one of their bones:
// a turn, as a quaternion, and a shift. The pose is worked out in the body's own frame and scale (skeleton.ts).

import { constants, RAMP } from "../shading";
import { GAIT } from "./gait";
import { LOOK } from "./looks";
import { BONES, HIP_M, JOINT, LIMB_BONES } from "./skeleton";

/** For every shader that reads people. */
export const PEOPLE_GLSL = /* glsl */ `
${RAMP}
${constants("GAIT", GAIT)}
${constants("LOOK", LOOK)}
uniform highp sampler2D gaits, looks;
vec4 gaitOf(int person, int texel) { return texelFetch(gaits, ivec2(texel, person), 0); }
float floorUnder(int person) { return gaitOf(person, GAIT_SWINGS).z; }
vec4 lookOf(int person, int texel) { return texelFetch(looks, ivec2(texel, person), 0); }
vec3 turned(vec4 q, vec3 v) { return v + 2. * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
`;

const SKELETON = /* glsl */ `
${constants("BONE", BONES)}
${Object.entries(JOINT)
  .map(([name, height]) => `const float ${name.toUpperCase()} = ${height};`)
  .join("\n")}
const float PI = 3.14159265;
const vec3 X = vec3(1, 0, 0), Y = vec3(0, 1, 0), Z = vec3(0, 0, 1);

// A bone: how it is turned, where its joint is, and where that joint is at rest.
struct Bone { vec4 turn; vec3 at; vec3 rest; };

vec4 about(vec3 axis, float angle) { return vec4(axis * sin(.5 * angle), cos(.5 * angle)); }
vec4 after(vec4 a, vec4 b) { return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz)); }
// Bowing forwards, turning to the left, and tilting to the right.
vec4 bent(vec3 by) { return after(about(Y, by.y), after(about(X, by.x), about(Z, by.z))); }
vec3 carried(Bone bone, vec3 rest) { return bone.at + turned(bone.turn, rest - bone.rest); }
Bone child(Bone parent, vec3 rest, vec3 by) { return Bone(after(parent.turn, bent(by)), carried(parent, rest), rest); }

// The turn that points a hanging bone along a direction, with its +x as near as can be to another.
vec4 aimed(vec3 along, vec3 across) {
  along = normalize(along);
  vec4 swing = normalize(vec4(cross(-Y, along), 1.0001 - along.y));
  vec3 x = turned(swing, X);
  return after(about(along, atan(dot(cross(x, across), along), dot(x, across))), swing);
}

// The elbow or knee of a limb, bent towards the pole. An end that is out of reach is drawn in.
vec3 middleJoint(vec3 root, inout vec3 end, float upper, float lower, vec3 pole) {
  vec3 along = normalize(end - root);
  float span = clamp(distance(end, root), .1, upper + lower - .0005);
  end = root + along * span;
  float part = (upper * upper - lower * lower + span * span) / (2. * span);
  return root + along * part + normalize(pole - along * dot(pole, along)) * sqrt(max(upper * upper - part * part, 0.));
}
`;

/** The person who is being posed. `own` is a number of theirs from 0 to 1, and `time` their own clock. */
const PERSON = /* glsl */ `
uniform float clock;
int person;
float scale, shoulder, weight, own, time, heading, pace, going, run, turning;
float applause, flinch, unease, hurry, glance, fall, lying, buckle;
int manner;

float roll(float which) { return fract(own * (17. + 31.7 * which)); }
// From -1 to 1, resting at each end: a glance, or a shift of weight.
float whim(float rate, float which) {
  float t = time * rate + 20. * roll(which);
  return clamp(1.2 * (sin(t) + sin(1.618 * t + which)), -1., 1.);
}

void readPerson() {
  vec4 body = lookOf(person, LOOK_BODY), root = gaitOf(person, GAIT_ROOT);
  vec4 motion = gaitOf(person, GAIT_MOTION), mood = gaitOf(person, GAIT_MOOD);
  scale = body.y, shoulder = body.z, weight = body.w;
  own = lookOf(person, LOOK_EXTRAS).w, manner = int(lookOf(person, LOOK_SHOES).w);
  time = clock + 100. * own;
  heading = root.z, fall = root.w;
  lying = fall * fall, buckle = sin(PI * fall);
  pace = motion.x, going = ramp(.1, .9, pace), run = ramp(0., 1., motion.y), turning = motion.z;
  applause = ramp(0., 1., mood.x), glance = mood.w;
  flinch = ramp(0., 1., mood.y) * (1. - lying) * ramp(2.2 + 2.5 * roll(1.), .9 + 1.5 * roll(1.), mood.z);
  unease = ramp(0., 1., motion.w) * (1. - lying) * (1. - going), hurry = motion.w * going;
}
`;

const LEGS = /* glsl */ `
// Where on the floor the foot is: to the left, up and ahead.
vec3 footing(float side) {
  vec4 foot = gaitOf(person, side > 0. ? GAIT_LEFT : GAIT_RIGHT);
  vec2 ahead = vec2(cos(heading), sin(heading));
  return vec3(dot(foot.xy, vec2(-ahead.y, ahead.x)) / scale, foot.w, dot(foot.xy, ahead) / scale);
}

// The foot lands on its heel and leaves from its ball, and whichever is down stays put.
Bone footOf(float side) {
  vec3 place = footing(side);
  float toeDown = .95 * ramp(-.1, -.55, place.z) - .3 * ramp(.08, .34, place.z) * (1. - .6 * run);
  toeDown += place.y * mix(2.5, 3., run) * ramp(.25, -.1, place.z);
  vec4 yaw = about(Y, gaitOf(person, side > 0. ? GAIT_LEFT : GAIT_RIGHT).z + side * (.08 + .1 * roll(2.)));
  vec3 pivot = Z * (toeDown > 0. ? .14 : -.055);
  vec3 ankle = place + turned(yaw, pivot + turned(about(X, toeDown), Y * ANKLE - pivot) - .03 * Z);
  vec3 sprawled = side * (roll(3.) - .5) > 0. ? vec3(side * .2, .24, 0.) : vec3(side * .12, .09, 0.);
  vec4 turn = normalize(mix(after(yaw, about(X, toeDown)), bent(vec3(.75, side * .8, 0.)), lying));
  return Bone(turn, mix(ankle, sprawled, lying), vec3(side * ${HIP_M}, ANKLE, 0.));
}

// Positive while the left foot is ahead.
float stride() { return footing(1.).z - footing(-1.).z; }

// As high as both legs can reach, over the foot that bears the weight.
Bone pelvisOf() {
  vec2 swings = gaitOf(person, GAIT_SWINGS).xy, aloft = sin(PI * swings);
  float bearing = aloft.y - aloft.x, resting = (1. - going) * (1. - lying) * whim(.13, 4.);
  vec3 at = vec3(.02 * bearing * (1. - .6 * run) + .028 * resting, HIP - .002, -.07 * flinch);
  at.y -= .012 * going + run * (.075 - .06 * min(aloft.x + aloft.y, 1.3) + .04 * abs(bearing));
  at.y -= (.07 + .13 * roll(5.)) * flinch + .02 * unease + .3 * buckle;
  vec4 turn = bent(vec3(.1 * run + .25 * flinch, -.16 * stride(), .035 * bearing * going + .045 * resting));
  for (float side = -1.; side < 2.; side += 2.) {
    vec3 reach = footOf(side).at - turned(turn, X * side * ${HIP_M}) - vec3(at.x, 0., at.z);
    float leg = HIP - ANKLE, most = reach.y + sqrt(max(leg * leg - dot(reach.xz, reach.xz), .3));
    float near = max(.02 * going - abs(at.y - most), 0.);
    at.y = min(at.y, most) - 12.5 * near * near;
  }
  return Bone(turn, at, Y * HIP);
}

Bone legBone(int bone, float side, Bone pelvis) {
  Bone foot = footOf(side);
  vec3 rest = vec3(side * ${HIP_M}, HIP, 0.), hip = carried(pelvis, rest);
  vec3 ahead = normalize(Z + cross(turned(foot.turn, X), Y) + X * side * 4. * lying);
  vec3 knee = middleJoint(hip, foot.at, HIP - KNEE, KNEE - ANKLE, ahead);
  vec3 hinge = cross(ahead, foot.at - hip);
  if (bone == BONE_THIGH) return Bone(aimed(knee - hip, hinge), hip, rest);
  if (bone == BONE_SHIN) return Bone(aimed(foot.at - knee, hinge), knee, vec3(rest.x, KNEE, 0.));
  return foot;
}
`;

const SPINE = /* glsl */ `
Bone spineBone(int bone, Bone pelvis) {
  float still = (1. - going) * (1. - lying), alarmed = unease * (1. - flinch);
  float breath = sin(time * 1.5) * .008 * (1. - lying), around = whim(1.1, 6.) * alarmed;
  vec3 bend = vec3(
    .02 * roll(7.) + .02 * going + .06 * max(run, hurry) + .2 * flinch + .06 * alarmed + .25 * buckle,
    stride() * mix(.15, .3, run) + .12 * glance + .2 * around + .04 * still * whim(.1, 8.),
    -.035 * still * whim(.13, 4.) - clamp(.025 * turning * pace, -.13, .13));
  Bone belly = child(pelvis, Y * WAIST, bend);
  if (bone == BONE_BELLY) return belly;
  Bone chest = child(belly, Y * RIBS, bend * vec3(1., 1., .6) + X * breath);
  if (bone == BONE_CHEST) return chest;
  vec3 look = vec3(
    .04 * still * whim(.21, 9.) - .03 - .08 * run - .08 * max(run, hurry) + .1 * flinch - .14 * alarmed + .1 * going * roll(10.),
    .75 * glance + .75 * around + .14 * (1. - lying) * whim(.17, 11.) * whim(.07, 12.) - stride() * mix(.14, .44, run),
    .05 * still * whim(.09, 13.));
  look.y += lying * (roll(3.) > .5 ? 1.1 : -1.1);
  Bone neck = child(chest, vec3(0., NECK, -.02), .4 * look);
  if (bone == BONE_NECK) return neck;
  Bone head = child(neck, vec3(0., SKULL, -.01), .6 * look);
  return head;
}
`;

const ARMS = /* glsl */ `
// A left arm's pose, as if the chest were at rest: the wrist, and where the elbow, the palm and the fingers point.
struct Arm { vec3 wrist; vec3 elbow; vec3 palm; vec3 fingers; };

Arm blend(Arm a, Arm b, float share) {
  // The hand goes round the front of the body, not through it.
  vec3 clear = vec3(.5 * step(a.wrist.z, -.1), 0., .25) * share * (1. - share) * distance(a.wrist, b.wrist) * 2.;
  return Arm(mix(a.wrist, b.wrist, share) + clear, mix(a.elbow, b.elbow, share), mix(a.palm, b.palm, share),
             mix(a.fingers, b.fingers, share));
}

Arm swung(float swing, float bend, float out_) {
  vec3 forearm = vec3(0., -cos(swing + bend), sin(swing + bend));
  vec3 wrist = vec3(shoulder + out_, SHOULDER, -.012) + (SHOULDER - ELBOW) * vec3(0., -cos(swing), sin(swing));
  return Arm(wrist + (ELBOW - WRIST) * forearm, vec3(.3, -.3 * bend, -1.), vec3(-1., 0., -.35), forearm);
}

Arm standing(float side) {
  float belly = .05 * weight, over = .018 * side;
  if (manner == 0) return Arm(vec3(-.075, 1.185 + 1.5 * over, .165 + belly + over), vec3(.8, -.7, .5), -Z, vec3(-1., .1 * side, -.45));
  if (manner == 1) return Arm(vec3(.055, .985, .145 + belly + .6 * over), vec3(1., 0., -.5), -Z, vec3(-.7, -.8, .1));
  if (manner == 2) return Arm(vec3(.06, .96, -.16 - .4 * belly + .5 * over), vec3(1., 0., -.7), -Z, vec3(-.7, -.8, 0.));
  if (manner == 3) return Arm(vec3(.158 + .4 * belly, .945, .07 + .5 * belly), vec3(.7, 0., -1.), vec3(-.5, 0., -1.), vec3(-.55, -1., -.35));
  if (manner == 4 && side < 0.) return Arm(vec3(.19 + .6 * belly, 1.04, 0.), vec3(1., 0., -.5), vec3(-1., -.4, 0.), vec3(-.25, -.6, .7));
  return swung(-.04, .24 + .1 * roll(14. + side), .045 + .4 * belly);
}

Arm clapping(float side) {
  float apart = abs(sin(time * (7.5 + 3. * roll(15.))));
  vec3 wrist = vec3(.024 + .075 * apart, 1.17 + .13 * roll(16.) + .012 * side, .23 + .04 * weight);
  return Arm(wrist, vec3(.7, -1., -.2), vec3(-1., .3 * side, 0.), vec3(.3 * apart - .06, .65 - .2 * side, .8));
}

Arm shielding(float side) {
  if (roll(17.) < .5) return Arm(vec3(.115, 1.56, .085), vec3(.5, -.6, 1.), -X, vec3(-.1, 1., -.55));
  return Arm(vec3(.06, 1.53 + .07 * side, .22), vec3(1., -.8, .4), vec3(-.5, 0., -1.), vec3(-.55, 1., -.1));
}

Arm uneasy(float side) {
  if (roll(18.) < .3 && side < 0.) return Arm(vec3(.045, 1.44, .155), vec3(.4, -1., .3), -Z, vec3(-.45, 1., -.1));
  if (roll(18.) > .93) return Arm(vec3(.11, 1.68, .03), vec3(1., .1, .6), vec3(-.7, -1., 0.), vec3(-1., .7, -.3));
  if (roll(18.) > .62) return Arm(vec3(.085, 1.24 + .03 * side, .19 + .03 * weight), vec3(.7, -1., 0.), -Z, vec3(-.8, .7, -.1));
  return swung(-.1, .7 + .9 * roll(19. + side), .05);
}

Arm sprawling(float side) {
  float down = roll(20.) < .5 ? .07 : -.06;
  if (side * (roll(3.) - .5) > 0.) return Arm(vec3(.36, 1.66, down), vec3(1., -.5, down), Z, vec3(-.2, 1., 0.));
  return Arm(vec3(.37, .95, down), vec3(1., .3, down), -Z * sign(down), vec3(.2, -1., 0.));
}

Bone armBone(int bone, float side, Bone chest) {
  float swing = -side * stride(), out_ = .05 + .02 * weight;
  Arm moving = swung(swing * mix(.3 + .2 * roll(21.), .58, run) - mix(.07, .22, run),
                     mix(.3 + .35 * max(swing, 0.) + hurry * (.5 + .6 * roll(22.)), 1.7 + .25 * swing, run), out_ - run * (.04 + .08 * swing));
  Arm arm = blend(standing(side), moving, ramp(.05, .45, pace));
  arm = blend(arm, clapping(side), applause);
  arm = blend(arm, uneasy(side), unease);
  arm = blend(arm, shielding(side), flinch);
  arm = blend(arm, sprawling(side), ramp(0., 1., fall));

  vec3 flip = vec3(side, 1., 1.), rest = vec3(side * shoulder, SHOULDER, -.012);
  vec3 top = carried(chest, rest + Y * .02 * unease), wrist = carried(chest, arm.wrist * flip);
  vec3 pole = turned(chest.turn, arm.elbow * flip);
  vec3 elbow = middleJoint(top, wrist, SHOULDER - ELBOW, ELBOW - WRIST, pole);
  vec3 hinge = normalize(cross(wrist - top, pole)), back = -side * normalize(turned(chest.turn, arm.palm * flip));
  if (bone == BONE_ARM) return Bone(aimed(elbow - top, hinge), top, rest);
  if (bone == BONE_FOREARM) return Bone(aimed(wrist - elbow, hinge + .6 * back), elbow, vec3(rest.x, ELBOW, rest.z));
  return Bone(aimed(turned(chest.turn, arm.fingers * flip), back), wrist, vec3(rest.x, WRIST, rest.z));
}
`;

export const POSE_SHADER = /* glsl */ `
${PEOPLE_GLSL}${SKELETON}${PERSON}${LEGS}${SPINE}${ARMS}
Bone posed(int index) {
  float side = index > BONE_FOOT ? -1. : 1.;
  int bone = index > BONE_FOOT ? index - ${LIMB_BONES} : index;
  Bone pelvis = pelvisOf();
  if (bone == BONE_PELVIS) return pelvis;
  if (bone >= BONE_THIGH) return legBone(bone, side, pelvis);
  Bone spine = spineBone(bone > BONE_HEAD ? BONE_CHEST : bone, pelvis);
  if (bone <= BONE_HEAD) return spine;
  return armBone(bone, side, spine);
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  person = texel.y;
  readPerson();
  Bone bone = posed(texel.x / 2);

  // The fallen topple on to their face or their back, about their middle. Those who run round a bend lean into it.
  vec4 topple = about(X, .5 * PI * lying * (roll(20.) < .5 ? 1. : -1.));
  vec3 middle = Y * .88, at = turned(topple, bone.at - middle) + mix(middle, Y * (.11 + .02 * weight), lying * lying);
  vec4 facing = about(Y, heading + .5 * PI), turn = after(facing, after(topple, bone.turn));
  vec2 ground = gaitOf(person, GAIT_ROOT).xy;
  vec3 shift = vec3(ground.x, 0., -ground.y) + scale * (turned(facing, at) - turned(turn, bone.rest));
  gl_FragColor = texel.x % 2 == 0 ? turn : vec4(shift, scale);
}
`;
