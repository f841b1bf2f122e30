// The one model of light that people and rooms share. It is cheap enough for a standalone headset: no shadow maps.

import {
  Color,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
  ShaderMaterial,
  type ShaderMaterialParameters,
  Vector3,
  Vector4,
} from "three";
import { mix, Random, ramp } from "./maths";

export const LAMPS = 8;

/** Smooth noise that tiles, with 32 cells a side, and another pattern in each channel. */
function noiseTexture(): DataTexture {
  const [cells, side] = [32, 256];
  const random = new Random(1);
  const knots = Float32Array.from({ length: cells * cells * 4 }, () => random.next());
  const data = new Uint8Array(side * side * 4).map((_, index) => {
    const [x, y] = [(((index >> 2) % side) * cells) / side, (Math.floor(index / 4 / side) * cells) / side];
    const knot = (dx: number, dy: number) => knots[(((y + dy) & 31) * cells + ((x + dx) & 31)) * 4 + (index & 3)];
    const row = (dy: number) => mix(knot(0, dy), knot(1, dy), ramp(0, 1, x % 1));
    return 255 * mix(row(0), row(1), ramp(0, 1, y % 1));
  });
  return Object.assign(new DataTexture(data, side, side), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

const several = <Item>(make: () => Item) => ({ value: Array.from({ length: LAMPS }, make) });

/** Uniforms of every material. Colours are linear. */
export const light = {
  clock: { value: 0 },
  noise: { value: noiseTexture() },
  /** Under the participant. */
  floorHeight: { value: 0 },
  /** Scattered light from above and below, and the one direction that most of it comes from. */
  fromAbove: { value: new Color() },
  fromBelow: { value: new Color() },
  key: { value: new Color() },
  toKey: { value: new Vector3(0.35, 0.85, 0.4).normalize() },
  lampCount: { value: 0 },
  /** With the square of the distance at which the light has halved. */
  lampPlace: several(() => new Vector4()),
  /** With the cosine of the angle at which the cone ends. */
  lampAim: several(() => new Vector4()),
  lampColour: several(() => new Color()),
  haze: { value: new Color() },
  hazePerMetre: { value: 0 },
  /** How far on each circuit is: the house lights, the stage, the emergency lamps and the alarm's beacons. */
  circuits: { value: new Vector4() },
};

/** As smoothstep, which is undefined if its edges are in falling order. */
export const RAMP = /* glsl */ `
float ramp(float from, float to, float value) { return smoothstep(0., 1., (value - from) / (to - from)); }
`;

const SHADING = /* glsl */ `
${RAMP}
uniform float clock, floorHeight, hazePerMetre;
uniform sampler2D noise;
uniform vec3 fromAbove, fromBelow, key, toKey, haze, lampColour[${LAMPS}];
uniform vec4 circuits, lampPlace[${LAMPS}], lampAim[${LAMPS}];
uniform int lampCount;

// Four patterns from -0.5 to 0.5, which change once in a unit.
vec4 grain(vec2 at) { return texture(noise, at / 32.) - .5; }

// 1 where the distance is negative, with an edge as soft as asked, or else one pixel wide.
float inside(float away, float soft) { return ramp(soft, -soft, away); }

float received(vec3 normal, vec3 toLight, float wrap) { return max(dot(normal, toLight) + wrap, 0.) / (1. + wrap); }

// Wrap lets light reach round a soft body, and gloss adds highlights and a sheen on edges that are lit from behind.
vec3 shade(vec3 albedo, vec3 at, vec3 normal, float gloss, float wrap, float openness) {
  vec3 toEye = normalize(cameraPosition - at), mirrored = reflect(-toEye, normal);
  float edge = pow(1. - min(abs(dot(normal, toEye)), 1.), 3.);
  vec3 diffuse = mix(fromBelow, fromAbove, .5 + .5 * normal.y) * openness;
  vec3 shine = diffuse * edge * .3 + key * pow(max(dot(mirrored, toKey), 0.), 14.);
  // On emergency power only a ceiling lamp every 6 m is alight, and each makes a pool.
  vec3 toBackup = vec3(3. - mod(at.x + 1.5, 6.), 2.5, 3. - mod(at.z + 4.5, 6.));
  float pool = 7. * ramp(9., 0., dot(toBackup.xz, toBackup.xz)) * received(normal, normalize(toBackup), wrap);
  diffuse += key * mix(received(normal, toKey, wrap), pool * ramp(4., 2., at.y - floorHeight), min(1.5 * circuits.z, 1.)) * openness;
  for (int i = 0; i < lampCount; i++) {
    vec3 toLamp = lampPlace[i].xyz - at;
    float square = dot(toLamp, toLamp), rim = lampAim[i].w;
    toLamp *= inversesqrt(square);
    float cone = ramp(rim, mix(rim, 1., .45), -dot(toLamp, lampAim[i].xyz));
    vec3 arriving = lampColour[i] * cone * lampPlace[i].w / (lampPlace[i].w + square);
    float facing = received(normal, toLamp, wrap);
    diffuse += arriving * facing * mix(openness, 1., .35);
    shine += arriving * min(4. * facing, 1.) * (pow(max(dot(mirrored, toLamp), 0.), 14.) + edge);
  }
  return albedo * diffuse + shine * gloss * openness;
}

float clearness(vec3 at) { return exp(-hazePerMetre * distance(at, cameraPosition)); }

// Haze, a film's response, and a dither that keeps dark walls from showing bands.
vec4 developed(vec3 colour, vec3 at) {
  colour = mix(haze, colour, clearness(at));
  colour = mix(1. - exp(-1.35 * colour), smoothstep(0., 1., 1. - exp(-1.9 * colour)), .22);
  float dither = fract(dot(gl_FragCoord.xy, vec2(.7549, .5698))) - .5;
  return linearToOutputTexel(vec4(colour, 1.)) + vec4(vec3(dither / 255.), 0.);
}
`;

/** A material whose fragment shader can call the functions above. */
export function litMaterial(parameters: ShaderMaterialParameters): ShaderMaterial {
  return new ShaderMaterial({
    ...parameters,
    uniforms: { ...light, ...parameters.uniforms },
    fragmentShader: SHADING + parameters.fragmentShader,
  });
}

/** Names for numbers, in a shader: `constants("BONE", ["head"])` defines BONE_HEAD as 0. */
export function constants(prefix: string, names: readonly string[]): string {
  return names.map((name, index) => `const int ${prefix}_${name.toUpperCase()} = ${index};`).join("\n");
}
