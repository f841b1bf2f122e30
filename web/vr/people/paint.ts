// The shaders that draw figures. Faces, hair and cloth are painted by where a point lies on the body at rest, so they
// need no pictures and stay sharp from close by.

import { constants } from "../shading";
import { CLOTHING_WIDTH } from "./clothing";
import { TOPS } from "./cuts";
import { PEOPLE_GLSL } from "./pose";
import { JOINT } from "./skeleton";
import { PARTS } from "./tube";

const PASSED = /* glsl */ `
varying float overFloor;
${constants("PART", PARTS)}
varying vec3 place, facing;
varying vec4 rest;
flat varying int part;
// The cloth is that of this part. The face is how shut the eyes are, how open the mouth, the smile and the fright.
flat varying vec4 skin, hair, cloth, inner, cut, extras, face;
`;

export const FIGURE_VERTEX_SHADER = /* glsl */ `
${PEOPLE_GLSL}${PASSED}
uniform highp sampler2D clothing, bones;
uniform int vertexCount, firstRow;
uniform float clock;
// The only attribute. three.js wants it called position.
#define binding position

vec4 worn(int texel) { return texelFetch(clothing, ivec2(texel % ${CLOTHING_WIDTH}, texel / ${CLOTHING_WIDTH}), 0); }

void follow(float bone, float share, vec3 at, vec3 normal) {
  ivec2 texel = ivec2(2. * bone, firstRow + gl_InstanceID);
  vec4 turn = texelFetch(bones, texel, 0), shift = texelFetch(bones, texel + ivec2(1, 0), 0);
  place += share * (shift.xyz + shift.w * turned(turn, at));
  facing += share * turned(turn, normal);
}

vec4 expression(int person) {
  vec4 mood = gaitOf(person, GAIT_MOOD);
  float fall = gaitOf(person, GAIT_ROOT).w;
  float blink = step(fract(clock / (3. + 2. * extras.w) + 9. * extras.w), .035);
  float wince = mood.y * step(mood.z, .6), fear = max(mood.y, .8 * gaitOf(person, GAIT_MOTION).w) * (1. - fall);
  return vec4(max(max(blink, wince), fall), max(fear * fract(7. * extras.w), .3 * fall), mood.x, fear);
}

void main() {
  int person = firstRow + gl_InstanceID;
  vec4 body = lookOf(person, LOOK_BODY);
  int first = 2 * (int(body.x) * vertexCount + gl_VertexID);
  vec4 normal = worn(first + 1);
  rest = worn(first);
  part = int(binding.z);
  skin = lookOf(person, LOOK_SKIN), hair = lookOf(person, LOOK_HAIR), inner = lookOf(person, LOOK_INNER);
  cut = lookOf(person, LOOK_CUT), extras = lookOf(person, LOOK_EXTRAS);
  cloth = lookOf(person, part == PART_HIPS || part == PART_LEG ? LOOK_LEGS : part >= PART_SHOE ? LOOK_SHOES : LOOK_TOP);
  face = part == PART_HEAD ? expression(person) : vec4(0.);

  // Runners close their hands: the fingers roll up towards the palm.
  if (part == PART_HAND) {
    float side = sign(rest.x), radius = .025 / (.08 + gaitOf(person, GAIT_MOTION).y), turn = max(${JOINT.wrist - 0.08} - rest.y, 0.) / radius;
    float arm = radius + side * rest.x - body.z;
    rest.xy += vec2(side * arm * (cos(turn) - 1.), radius * turn - arm * sin(turn));
  }
  // Heads differ less in size than bodies do, and each has its own breadth.
  vec3 size = vec3(.97 + .08 * fract(13. * extras.w), 1., 1.) * (1.03 + .55 * (1. - body.y) - .03 * extras.x);
  bool isOnHead = part <= PART_HAIR || part == PART_FRAME || part == PART_EAR;
  vec3 chin = vec3(0., 1.55, 0.), at = isOnHead ? chin + (rest.xyz - chin) * size - vec3(0., .008, 0.) : rest.xyz;
  place = facing = vec3(0.);
  follow(binding.x, 1. - normal.w, at, normal.xyz);
  if (normal.w > 0.) follow(binding.y, normal.w, at, normal.xyz);
  overFloor = max(place.y, .002);
  place.y = overFloor + floorUnder(firstRow + gl_InstanceID);
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.);
}
`;

const BRUSHES = /* glsl */ `
// What is being painted: its colour, its gloss, and how open it is to the light. A pixel is this long on it.
vec3 colour;
float gloss, openness, creases, pixel;
vec4 coarse, fine;
float finest;

float within(float away) { return inside(away, pixel); }
float line(float away, float width) { return within(abs(away) - width) * min(2. * width / pixel, 1.); }
float spot(vec2 offset, vec2 size) { offset /= size; return exp(-dot(offset, offset)); }
void paint(vec3 with, float share) { colour = mix(colour, with, share); }
vec3 bare() { return skin.rgb * (1. + .08 * coarse.x); }
vec3 strands() { return hair.rgb * (1. + .8 * fine.x + .45 * coarse.x + .5 * finest); }
`;

const FACE = /* glsl */ `
void paintEye(vec2 at) {
  vec2 eye = vec2(abs(at.x) - .0305 - .002 * fract(29. * extras.w), at.y - 1.637);
  colour *= 1. - vec3(.26, .33, .3) * spot(eye - vec2(-.003, .002), vec2(.02, .011));
  float across = eye.x / .0138, arch = max(1. - across * across, 0.), tilt = eye.y - .05 * eye.x;
  float lower = -.0036 * arch, upper = mix((.0046 + .0006 * extras.x + .0016 * face.w) * pow(arch, .75), lower, face.x);
  float open = within(max(tilt - upper, lower - tilt)) * step(abs(across), 1.) * (1. - face.x);
  vec2 iris = eye - vec2(-.0005, .0012);
  vec3 ball = mix(vec3(.44, .41, .38), skin.rgb, .15) * (.55 + .45 * arch);
  vec3 tint = mix(vec3(.05, .022, .01), vec3(.1, .16, .2), ramp(.5, .8, extras.z));
  ball = mix(ball, tint * (1.5 - 160. * length(iris)), within(length(iris) - .0059));
  ball = mix(ball, vec3(.004), within(length(iris) - .0024));
  ball *= .5 + .5 * ramp(0., .003, upper - tilt);
  ball += within(length(vec2(iris.x * sign(at.x) - .0018, iris.y - .0014)) - .0007) * min(.001 / pixel, 1.);
  paint(ball, open);
  float span = inside(abs(across - .06) - 1.05, .12);
  paint(vec3(.015, .01, .008), .9 * span * line(tilt - upper - .0004, .0006 + .0005 * extras.x));
  colour *= 1. - .25 * span * (line(tilt - .0082 * pow(arch, .6) - .001, .0005) + .6 * line(tilt - lower + .0005, .0005));

  float along = eye.x + .003, browAt = .0185 - 13. * (along - .005) * (along - .005) + face.w * (.003 - .16 * along);
  float thick = mix(.0034, .0022, extras.x) * (1. - 18. * along);
  float brow = inside(abs(eye.y - browAt) - thick, pixel + .0012) * inside(abs(along - .003) - .021, .004);
  paint(min(hair.rgb, .45 * skin.rgb) * (.8 + fine.x), .88 * brow);
}

void paintMouth(vec2 at) {
  float across = at.x / (.0235 + .003 * face.z - .004 * face.y), arch = max(1. - across * across, 0.);
  float up = at.y - 1.567 - (.0007 + .004 * face.z - .002 * face.w) * across * across;
  float gap = (.0045 * face.y + .0016 * face.z) * sqrt(arch), span = inside(abs(across) - 1., .1);
  float upper = cut.w * .0058 * arch * (1. - .25 * spot(vec2(at.x, 0.), vec2(.004))), lower = cut.w * .008 * pow(arch, .7);
  float lips = inside(max(up - upper - .3 * gap, -up - lower - gap), pixel + .0007) * span;
  vec3 red = mix(vec3(.8, .56, .56), vec3(.76, .36, .42), extras.x * fract(3. * extras.w));
  paint(skin.rgb * red * (up > 0. ? .8 : 1.05), lips);
  paint(skin.rgb * vec3(.2, .09, .08), span * line(up + .35 * gap, .0006 + .65 * gap));
  paint(vec3(.55, .52, .46), line(up - .3 * gap + .0012, .0011) * ramp(.0008, .0015, gap));
  colour *= 1. - .18 * spot(vec2(at.x, up + .013 + gap), vec2(.016, .004));
}

// The mark is 0 at the hem. Above the forehead the hair thins out.
void paintHair() {
  colour = strands() * mix(1., .7, ramp(1.6, 1.45, rest.y));
  gloss = .035 * (1. + 1.6 * fine.x) * (1. - .7 * hair.w);
  paint(.7 * bare(), .7 * inside(rest.w - .01 - .05 * fine.x, .03) * ramp(1.69, 1.705, rest.y));
}

void paintHead() {
  vec2 at = rest.xy, side = vec2(abs(at.x), at.y);
  colour = bare();
  gloss = .035;
  colour *= 1. - vec3(0., .16, .14) * (spot(side - vec2(.044, 1.6), vec2(.022)) + spot(at - vec2(0., 1.6), vec2(.012)));
  float cheekLine = 1.584 + .03 * ramp(.045, .075, side.x) - .012 * spot(vec2(side.x - .04, 0.), vec2(.014));
  float beard = inside(at.y - cheekLine, .01) * ramp(-.005, .015, rest.z);
  beard *= 1. - .8 * spot(at - vec2(0., 1.56), vec2(.022, .009));
  paint(mix(vec3(.04, .038, .04), strands(), skin.w), .85 * skin.w * beard * (1. + .3 * fine.y));
  if (rest.z > .04) {
    paintEye(at);
    paintMouth(at);
    colour *= 1. - .72 * spot(side - vec2(.0085, 1.5905), vec2(.0048, .0024));
    colour *= 1. - vec3(.16, .22, .22) * spot(side - vec2(.018, 1.595), vec2(.0035, .008));
    colour *= 1. - (.07 + .12 * face.z) * spot(vec2(side.x - .021 - .45 * (1.592 - at.y), at.y - 1.58), vec2(.003, .014));
  }
  paint(strands(), inside(.002 - rest.w + .008 * fine.x, .007 + pixel));
  openness = mix(.8, 1., ramp(1.515, 1.55, at.y));
}
`;

const CLOTHES = /* glsl */ `
${constants("TOP", TOPS)}
int top() { return int(inner.w); }

vec3 fabric(float round_) {
  vec3 plain = cloth.rgb * (1. + .14 * fine.y + .16 * coarse.w);
  float blur = min(pixel * 160., 1.) + .1;
  if (cloth.w == 1.) return mix(plain, inner.rgb, .75 * inside(sin(rest.y * 140.) + .4, blur));
  if (cloth.w != 2.) return plain;
  return mix(plain, .35 * inner.rgb, .35 * (inside(sin(rest.y * 130.) + .2, blur) + inside(cos(round_ * 130.) + .2, blur)));
}

void paintTop() {
  float side = abs(rest.x), y = rest.y, front = step(0., rest.z);
  colour = fabric(rest.x);
  if (cloth.w == 3.) {
    float badge = length(vec2(rest.x, y - 1.29));
    paint(inner.rgb, .8 * front * (line(badge - .055, .005) + within(badge - .04) * step(0., coarse.y)));
  }
  if (top() == TOP_JACKET) {
    float opening = side - .018 - .13 * max(y - 1.12, 0.) - .2 * max(1. - y, 0.);
    float lapel = opening - .2 * clamp(y - 1.15, 0., .22);
    colour *= 1. + front * (.25 * within(lapel) - .5 * line(lapel, .0015) * step(1.15, y));
    colour *= 1. - .5 * front * line(y - 1., .002) * within(abs(side - .11) - .04) - .3 * (1. - front) * line(side, .001);
    paint(inner.rgb * (.45 + .55 * ramp(0., -.018, opening)), front * within(opening));
  } else if (top() == TOP_SHIRT) {
    colour *= 1. - .25 * front * line(side - .012, .001);
    paint(inner.rgb, front * within(length(vec2(side, mod(y, .085) - .04)) - .004));
  } else if (top() == TOP_HOODIE) {
    float pocket = max(abs(y - 1.06) - .06, side - .11 + .4 * (y - 1.06));
    colour *= 1. - .35 * front * line(pocket, .0015);
    paint(vec3(.6), front * line(side - .03, .0022) * step(1.31, y));
  }
  bool isKnit = top() == TOP_JUMPER || top() == TOP_HOODIE, isOpen = top() == TOP_SHIRT;
  colour *= 1. - (isKnit ? .22 : .08) * within(y - cut.y - (isKnit ? .05 : .02));
  float scoop = isOpen ? .075 * max(1. - side / .04, 0.) : (cut.z + .02) * sqrt(max(1. - side * side / .0046, 0.));
  // Under a collar, cloth reaches up to it.
  float collared = top() == TOP_TEE || top() == TOP_JUMPER ? 0. : .02 * ramp(.03, .01, rest.z);
  float neckline = 1.487 + collared - .009 * extras.x - scoop * ramp(-.03, .02, rest.z) - y;
  colour *= 1. - .2 * within(neckline - .012);
  paint(mix(.88, 1., ramp(1.45, 1.52, y)) * bare(), within(neckline));
  creases *= 1. - within(neckline);
  paint(vec3(.02), extras.y * line(side - .1 - 2.2 * pow(max(1.36 - y, 0.), 2.), .017) * step(1.17, y));
  openness = 1. - .45 * ramp(.1, .17, side) * ramp(1.42, 1.33, y) * ramp(.09, .03, abs(rest.z));
  openness *= 1. - .36 * ramp(1.49, 1.56, y + .25 * rest.z);
}

void paintLegs() {
  bool hasSkirt = cloth.w > 0.;
  colour = cloth.rgb * (1. + .2 * fine.y + .12 * coarse.w);
  // Trousers crease at the knee and the ankle.
  if (part == PART_LEG) creases = .15 + .4 * (spot(vec2(rest.y - .49, 0.), vec2(.07)) + ramp(.22, .1, rest.y));
  if (hasSkirt) {
    vec3 tights = fract(5. * extras.w) < .5 ? bare() : .1 * skin.rgb;
    if (part == PART_LEG) paint(tights * (.55 + .45 * ramp(0., .12, cloth.w - rest.y)), step(rest.y, cloth.w + .03));
    if (part == PART_LEG) creases = 0.;
  } else {
    colour *= 1. + .3 * spot(vec2(abs(rest.x) - .088, rest.y - .65), vec2(.04, .2)) - .3 * line(rest.z, .0012);
    vec2 pocket = abs(vec2(abs(rest.x) - .08, rest.y - .89)) - vec2(.045, .05);
    colour *= 1. - .35 * step(rest.z, 0.) * line(max(pocket.x, pocket.y), .0012);
    paint(vec3(.025, .016, .01), within(abs(rest.y - .995) - .016));
  }
  openness = 1. - .45 * ramp(.05, 0., abs(rest.y - cut.y));
}
`;

export const FIGURE_FRAGMENT_SHADER = /* glsl */ `
${PASSED}${BRUSHES}${FACE}${CLOTHES}
void main() {
  pixel = max(.45 * length(fwidth(rest.xyz)), .0002);
  bool isHairy = part <= PART_HAIR;
  // Straight hair runs down from the crown. Folds in cloth lie aslant.
  float parted = rest.x - .06 * (fract(19. * extras.w) - .5) * ramp(1.66, 1.72, rest.y);
  float round_ = atan(abs(parted), rest.z + .04) - 9. * min(abs(parted), .06) * ramp(-.04, .09, rest.z);
  float curl = part == PART_HEAD && rest.w < -.01 ? 1. : hair.w;
  vec2 strand = vec2(round_ * 15., rest.y * mix(9., 130., curl)) * (part == PART_HEAD ? 2. : 1.);
  vec2 weave = vec2(rest.x + .7 * rest.z, rest.y);
  vec2 fold = vec2(weave.x * 17., weave.y * (part == PART_TOP || part == PART_HIPS ? 7. : 26.) + 14. * rest.z);
  coarse = grain((isHairy ? strand : fold) + 32. * extras.w);
  fine = grain(isHairy ? strand * 5.3 : weave * 330.);
  finest = grain(strand * vec2(17., 7.)).z;
  gloss = .012, openness = 1.;
  creases = part == PART_HEAD ? 0. : .5;

  if (part == PART_HEAD) paintHead();
  else if (part == PART_HAIR) paintHair();
  else if (part == PART_TOP) paintTop();
  else if (part == PART_COLLAR) colour = fabric(rest.x) * 1.1;
  else if (part == PART_HIPS || part == PART_LEG) paintLegs();
  else if (part == PART_FRAME) colour = vec3(.015), gloss = .1;
  else if (part == PART_BAG) colour = cloth.rgb * (.7 - .4 * line(rest.y - 1.22, .003) + .2 * fine.y);
  else if (part == PART_SHOE) {
    colour = mix(cloth.rgb, fract(11. * extras.w) < .5 ? vec3(.55) : vec3(.015), within(rest.y - .02));
    gloss = .04, creases = 0.;
  } else if (part == PART_ARM && rest.y > cut.x) {
    colour = fabric(rest.z) * (1. - .18 * within(rest.y - cut.x - .03));
    creases = .4 + .6 * spot(vec2(rest.y - 1.12, 0.), vec2(.08));
  } else {
    colour = bare(), gloss = .03, creases = 0.;
    if (part == PART_EAR) colour *= vec3(.95, .8, .78) * (1. - .5 * spot(rest.yz - vec2(1.619, -.005), vec2(.013, .007)));
  }

  // People shade each other, the more so the lower down.
  openness *= mix(.55, 1., ramp(0., 1.45, max(overFloor, .75 * rest.y)));
  if (part == PART_HAIR && dot(facing, cameraPosition - place) < -.3 * distance(cameraPosition, place)) openness *= .45;
  vec3 normal = normalize(normalize(facing) + creases * coarse.xyz);
  gl_FragColor = developed(shade(colour, place, normal, gloss, .3, openness), place);
}
`;

/** A soft patch under each person, darker where a foot is down. */
export const SHADOW_VERTEX_SHADER = /* glsl */ `
${PEOPLE_GLSL}
varying vec2 offset;
flat varying vec4 left, right, root;

void main() {
  int person = gl_InstanceID;
  root = gaitOf(person, GAIT_ROOT), left = gaitOf(person, GAIT_LEFT), right = gaitOf(person, GAIT_RIGHT);
  offset = position.xy * (.8 + .5 * root.w);
  vec2 ground = root.xy + offset;
  gl_Position = projectionMatrix * viewMatrix * vec4(ground.x, floorUnder(person) + .004, -ground.y, 1.);
}
`;

export const SHADOW_FRAGMENT_SHADER = /* glsl */ `
varying vec2 offset;
flat varying vec4 left, right, root;

float blot(vec2 from, float heading, vec2 size) {
  vec2 ahead = vec2(cos(heading), sin(heading));
  vec2 away = vec2(dot(from, ahead), dot(from, vec2(-ahead.y, ahead.x))) / size;
  return exp(-dot(away, away));
}

float underFoot(vec4 foot) {
  float heading = root.z + foot.z;
  return blot(offset - foot.xy - .04 * vec2(cos(heading), sin(heading)), heading, vec2(.17, .085)) / (1. + 30. * foot.w);
}

void main() {
  float body = mix(.5, .85, root.w) * blot(offset, root.z, mix(vec2(.38), vec2(.75, .36), root.w));
  float feet = .7 * max(underFoot(left), underFoot(right)) * (1. - root.w);
  gl_FragColor = vec4(0., 0., 0., max(body + feet - body * feet - .01, 0.));
}
`;
