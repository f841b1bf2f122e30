// The finishes of everything that is not a person. They are painted by the shader, so a whole room is one draw call.

import { CanvasTexture, type ShaderMaterial, SRGBColorSpace, TextureLoader, Vector4 } from "three";
import type { Edge, Room } from "../protocol";
import { constants, litMaterial } from "../shading";
import type { Extent } from "./plan";

/** The last five give light: always, or on one of the circuits. */
export const FINISHES = [
  "plain",
  "glossy",
  "boards",
  "paving",
  "ground",
  "wall",
  "masonry",
  "facade",
  "ceiling",
  "curtain",
  "hazard",
  "pictured",
  "lobby",
  "sky",
  "glowing",
  "house",
  "stage",
  "emergency",
  "beacon",
] as const;
export type Finish = (typeof FINISHES)[number];

const PASSED = /* glsl */ `
varying vec3 place, facing, tint;
// Metres along the surface and up it, and its length and height.
varying vec2 spread;
flat varying vec2 span;
flat varying int finish;
`;

const VERTEX_SHADER = /* glsl */ `
${PASSED}
attribute vec4 extent, coat;

void main() {
  place = (modelMatrix * vec4(position, 1.)).xyz;
  facing = mat3(modelMatrix) * normal;
  spread = extent.xy, span = extent.zw, tint = coat.rgb, finish = int(coat.w);
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.);
}
`;

const FRAGMENT_SHADER = /* glsl */ `
${PASSED}
${constants("FINISH", FINISHES)}
uniform sampler2D nearWalls, picture;
uniform vec4 planFrame, pictureFrame;
vec3 colour, glow, normal;
float gloss, openness;
vec2 pixel;

// Thin lines at every multiple of the pitch, which fade out before they can shimmer.
float joints(float at, float pitch, float width, float blur) {
  float away = abs(fract(at / pitch + .5) - .5) * pitch;
  return mix(inside(away - width, blur) * min(2. * width / blur, 1.), 2. * width / pitch, ramp(.2, .5, blur / pitch));
}

// Pieces laid in staggered rows, each of its own tone.
float laid(vec2 at, vec2 size, float joint, float variety) {
  float row = floor(at.y / size.y), along = at.x + size.x * fract(row * .382);
  float tone = fract(sin(floor(along / size.x) * 12.7 + row * 31.3) * 375.5) - .5;
  float gaps = max(joints(at.y, size.y, joint, pixel.y), joints(along, size.x, joint, pixel.x));
  return (1. + variety * tone * ramp(.6, .1, pixel.y / size.y)) * (1. - .55 * gaps);
}

float oneAt(vec2 offset, vec2 half_) { return inside(abs(offset.x) - half_.x, pixel.x) * inside(abs(offset.y) - half_.y, pixel.y); }

void paintWall(vec4 fine) {
  float up = spread.y, bays = max(floor(span.x / 2.4), 1.), bay = span.x / bays;
  float across = (fract(spread.x / bay) - .5) * bay, toPier = .5 * bay - abs(across);
  colour *= 1. + .05 * fine.x;
  if (span.x > 2.6) {
    float top = min(span.y - .45, 3.9);
    vec2 fromPanel = vec2(across, up - .5 * (top + 1.4)), half_ = vec2(.5 * bay - .4, .5 * (top - 1.4));
    colour *= 1. - .35 * oneAt(fromPanel + vec2(0., .02), half_ + .015);
    colour = mix(colour, vec3(.13, .17, .2) * (1. + .2 * fine.y - .5 * joints(across, .56, .004, pixel.x)), oneAt(fromPanel, half_));
    // A lamp on each pier washes the wall above and below it.
    float rise = abs(up - 2.3), isInner = step(.5, min(spread.x, span.x - spread.x));
    float wash = ramp(.1 + .5 * rise, .02 + .1 * rise, toPier) / (1. + 5. * rise * rise);
    float lamp = oneAt(vec2(toPier, rise), vec2(.05, .14)) * isInner, lit = pow(circuits.x, .6);
    glow = vec3(1., .74, .45) * lit * (1.3 * colour * wash * isInner + 2.5 * lamp) * ramp(.9, .5, circuits.z);
    colour *= 1. - .6 * lamp;
  }
  float slats = 1. - .6 * joints(spread.x, .09, .005, pixel.x) * step(up, 1.04) + .3 * grain(spread * vec2(30., 1.5)).x;
  colour = mix(colour, vec3(.2, .105, .05) * slats, inside(up - 1.1, pixel.y));
  colour = mix(colour, vec3(.03), inside(up - .1, pixel.y));
  float corner = min(min(spread.x, span.x - spread.x) + .25, min(up + .1, span.y - up));
  openness = 1. - .5 * exp(-2.2 * corner);
}

void paintFacade() {
  vec2 fromWindow = (fract(spread / vec2(2.6, 3.2)) - .5) * vec2(2.6, 3.2);
  float glass = oneAt(fromWindow, vec2(spread.y < 3.2 ? 1.05 : .62, .85)) * step(spread.y, span.y - .9);
  colour *= 1. - .3 * joints(spread.y, 3.2, .08, pixel.y);
  colour = mix(colour, vec3(.05, .07, .1) * (1.5 + 2. * grain(floor(spread / vec2(2.6, 3.2))).x), glass);
}

vec3 skyColour() {
  vec3 toward = normalize(place - cameraPosition);
  vec2 overhead = toward.xz / (abs(toward.y) + .15);
  float cloud = grain(overhead * 1.3).x + .5 * grain(overhead * 3.1).y + .25 * grain(overhead * 8.3).z;
  vec3 sky = mix(vec3(.16, .34, .85), vec3(1.25), ramp(.05, .5, cloud)) * (.06 + .94 * circuits.x);
  return mix(haze, sky, ramp(0., .35, toward.y));
}

void main() {
  pixel = .6 * fwidth(spread) + 1e-5;
  colour = tint, glow = vec3(0.), normal = normalize(facing), gloss = .01, openness = 1.;
  vec4 fine = grain(spread * 70.), broad = grain(spread * .7);
  vec3 at = place, pictured = texture(picture, (spread - pictureFrame.xy) * pictureFrame.zw).rgb;

  if (finish == FINISH_GLOSSY) gloss = .25;
  else if (finish == FINISH_BOARDS) {
    colour *= laid(spread, vec2(1.3, .12), .0012, .32) * (1. + .3 * grain(spread * vec2(2.5, 70.)).x + .12 * broad.x);
    gloss = .07;
  } else if (finish == FINISH_PAVING) colour *= laid(spread, vec2(.9, .6), .005, .2) * (1. + .16 * fine.x + .2 * broad.x);
  else if (finish == FINISH_PICTURED) colour *= pictured * (1. + .3 * fine.x + .15 * grain(spread * 9.).y);
  else if (finish == FINISH_GROUND) colour *= 1. + .5 * fine.x + .4 * broad.x + .4 * grain(spread * 9.).y;
  else if (finish == FINISH_MASONRY) colour *= laid(spread, vec2(.5, .2), .005, .3) * (1. + .2 * fine.x);
  else if (finish == FINISH_WALL) paintWall(fine);
  else if (finish == FINISH_FACADE) paintFacade();
  else if (finish == FINISH_HAZARD) colour = mix(colour, vec3(.6), inside(sin(9. * (spread.x + spread.y)), 12. * pixel.x));
  else if (finish == FINISH_CEILING) {
    colour *= 1. - .4 * max(joints(spread.x, .6, .008, pixel.x), joints(spread.y, .6, .008, pixel.y));
    vec2 fitting = floor(spread / 3.);
    float lamp = oneAt((fract(spread / 3.) - .5) * 3., vec2(.27));
    float isBackedUp = step(mod(fitting.x, 2.) + mod(fitting.y, 2.), .5);
    glow = vec3(1., .93, .8) * lamp * mix(5. * pow(circuits.x, 1.3), 30. * circuits.x * isBackedUp, min(4. * circuits.z, 1.));
  } else if (finish == FINISH_CURTAIN) {
    float fold = spread.x * 24. + 7. * grain(vec2(spread.x * 2.2, spread.y * .15)).x;
    normal = normalize(normal + .8 * sin(fold) * cross(normal, vec3(0., 1., 0.)));
    openness = .7 + .3 * cos(fold), colour *= openness;
  } else if (finish == FINISH_LOBBY) {
    // Its lamps are on the hall's circuits, so that in a blackout no door looks brighter than its sign makes it.
    float isWall = inside(.75 - spread.y, .03), lit = circuits.x + .15 * circuits.y;
    colour = mix(vec3(.3, .17, .08) * (1.5 - .6 * spread.y), colour, isWall) * (1. - .8 * oneAt(vec2(0., spread.y - .78), vec2(1., .03)));
    glow = .8 * colour * lit;
    openness = .35;
  } else if (finish == FINISH_SKY) glow = skyColour(), colour *= 0., at = cameraPosition, gloss = 0.;
  else if (finish >= FINISH_GLOWING) {
    glow = 4. * tint * (finish == FINISH_GLOWING ? 1. : circuits[finish - FINISH_HOUSE]);
    colour *= .25;
  }

  if (abs(normal.y) > .99 && finish != FINISH_SKY) {
    openness *= 1. - .55 * texture(nearWalls, (place.xz - planFrame.xy) * planFrame.zw).a;
  }
  gl_FragColor = developed(shade(colour, place, normal, gloss, 0., openness) + glow, at);
}
`;

/** A plan that is more opaque the nearer a wall is, to darken the floor and the ceiling there. */
function nearWalls(walls: Edge[], { low, high }: Extent) {
  const margin_m = 2;
  const span_m = Math.max(high[0] - low[0], high[1] - low[1]) + 2 * margin_m;
  const side = Math.min(Math.ceil(48 * span_m), 1024);
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const scale = side / span_m;
  pen.setTransform(scale, 0, 0, -scale, (margin_m - low[0]) * scale, (high[1] + margin_m) * scale);
  for (const { from, to } of walls) {
    pen.moveTo(...from);
    pen.lineTo(...to);
  }
  Object.assign(pen, { lineCap: "round", strokeStyle: "rgb(0 0 0 / 7%)" });
  for (let width_m = 1.6; width_m > 0.05; width_m *= 0.78) {
    pen.lineWidth = width_m;
    pen.stroke();
  }
  return { canvas, frame: new Vector4(low[0] - margin_m, -high[1] - margin_m, 1 / span_m, 1 / span_m) };
}

export function surfaceMaterial(walls: Edge[], extent: Extent): ShaderMaterial {
  const { canvas, frame } = nearWalls(walls, extent);
  const texture = Object.assign(new CanvasTexture(canvas), { flipY: false });
  const uniforms = {
    nearWalls: { value: texture },
    planFrame: { value: frame },
    picture: { value: null },
    pictureFrame: { value: new Vector4() },
  };
  return litMaterial({ vertexShader: VERTEX_SHADER, fragmentShader: FRAGMENT_SHADER, uniforms });
}

/** Gives the finish "pictured" its picture. */
export async function layFloorPicture({ uniforms }: ShaderMaterial, picture: Room["floor_picture"]): Promise<void> {
  if (!picture) return;
  const { url, from, to } = picture;
  const texture = await new TextureLoader().loadAsync(url).catch(() => {
    throw new Error("This browser cannot show the picture of the floor.");
  });
  uniforms.picture.value = Object.assign(texture, { colorSpace: SRGBColorSpace, anisotropy: 8 });
  uniforms.pictureFrame.value.set(...from, 1 / (to[0] - from[0]), 1 / (to[1] - from[1]));
}
