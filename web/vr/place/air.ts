// What hangs in the air: the beams of spotlights, the halos of lamps, and smoke.

import {
  AdditiveBlending,
  BufferGeometry,
  Color,
  CylinderGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Mesh,
  Quaternion,
  type ShaderMaterialParameters,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { drawnAt, Random } from "../maths";
import type { Place, Room } from "../protocol";
import { litMaterial } from "../shading";

/** Half the angle of a spotlight's cone. */
export const SPOT_ANGLE = 0.3;

function airborne(geometry: BufferGeometry, parameters: ShaderMaterialParameters) {
  const material = litMaterial({ transparent: true, depthWrite: false, ...parameters });
  return Object.assign(new Mesh(geometry, material), { frustumCulled: false });
}

export function beams(spotlights: Room["spotlights"]): Mesh {
  const cones = spotlights.map(({ at, target, colour }) => {
    const [from, to] = [drawnAt(at, at[2]), drawnAt(target, target[2])];
    const length_m = 1.25 * from.distanceTo(to);
    const cone = new CylinderGeometry(0.07, 0.8 * SPOT_ANGLE * length_m, length_m, 20, 1, true).translate(
      0,
      -length_m / 2,
      0,
    );
    cone.applyQuaternion(new Quaternion().setFromUnitVectors(new Vector3(0, -1, 0), to.sub(from).normalize()));
    const tints = Array.from({ length: cone.attributes.position.count }, () => [...new Color(colour)]);
    return cone.translate(from.x, from.y, from.z).setAttribute("tint", new Float32BufferAttribute(tints.flat(), 3));
  });
  const passed = "varying vec3 place, facing, glow; varying float nearLamp;";
  return airborne(mergeGeometries(cones), {
    blending: AdditiveBlending,
    side: DoubleSide,
    forceSinglePass: true,
    vertexShader: /* glsl */ `
      ${passed}
      attribute vec3 tint;
      void main() {
        place = position, facing = normal, glow = tint, nearLamp = uv.y;
        gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.);
      }`,
    fragmentShader: /* glsl */ `
      ${passed}
      void main() {
        float depth = dot(normalize(facing), normalize(cameraPosition - place));
        float dust = 1. + .5 * grain(1.5 * place.xy + place.z + .1 * clock).x;
        gl_FragColor = vec4(glow, .17 * depth * depth * pow(max(nearLamp, 0.), 1.6) * dust * circuits.y * (1. - .8 * circuits.x));
      }`,
  });
}

/** Squares that face the eye, each with two attributes of four numbers: `centre`, which ends in its radius, and `own`. */
function sprites(items: { centre: number[]; own: number[] }[]): BufferGeometry {
  const corners = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0];
  const each = (name: "centre" | "own") =>
    new Float32BufferAttribute(
      items.flatMap((item) => Array(6).fill(item[name]).flat()),
      4,
    );
  return new BufferGeometry()
    .setAttribute(
      "position",
      new Float32BufferAttribute(
        items.flatMap(() => corners),
        3,
      ),
    )
    .setAttribute("centre", each("centre"))
    .setAttribute("own", each("own"));
}

const SPRITE = /* glsl */ `
attribute vec4 centre, own;
varying vec2 offset;
varying vec3 place;
varying vec4 look;

// It stays upright when the head rolls.
void face(vec3 at, float radius, float nearer) {
  vec3 toEye = normalize(cameraPosition - at), right = normalize(cross(vec3(0., 1., .001), toEye));
  offset = position.xy;
  place = at + radius * (offset.x * right + offset.y * cross(toEye, right)) + nearer * toEye;
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.);
}
`;

export interface Halo {
  at: Vector3;
  radius_m: number;
  colour: Color;
  /** Its place in `light.circuits`, or -1 if it is always on. */
  circuit: number;
}

export function halos(lamps: Halo[]): Mesh {
  const items = lamps.map(({ at, radius_m, colour, circuit }) => ({
    centre: [...at, radius_m],
    own: [...colour, circuit],
  }));
  return airborne(sprites(items), {
    blending: AdditiveBlending,
    vertexShader: /* glsl */ `
      ${SPRITE}
      uniform vec4 circuits;
      void main() {
        look = vec4(own.rgb, (own.w < 0. ? 1. : circuits[int(own.w)]) * (1. - .8 * circuits.x));
        face(centre.xyz, centre.w, .6 * centre.w);
      }`,
    fragmentShader: /* glsl */ `
      varying vec2 offset;
      varying vec4 look;
      void main() {
        float fade = max(1. - length(offset), 0.);
        gl_FragColor = vec4(look.rgb, look.a * fade * fade * fade);
      }`,
  });
}

/** Billows that roll out from `source` towards `middle`, rise to `top_m` and hang there. `age_s` is the caller's to set. */
export function smoke(source: Place, middle: Place, reach_m: number, top_m: number) {
  const random = new Random(9);
  const from = drawnAt(source, source[2]);
  const items = Array.from({ length: 14 }, (_, index) => {
    const radius_m = random.between(1.3, 2.2);
    const end = from.clone().lerp(drawnAt(middle, 0), 0.1 + index / 13);
    end.add(new Vector3(random.around(0, 0.4 * reach_m), 0, random.around(0, 0.15 * reach_m)));
    return { centre: [end.x, top_m - random.between(0.9, 2), end.z, radius_m], own: [...from, random.next()] };
  });
  const age_s = { value: 0 };
  const mesh = airborne(sprites(items), {
    uniforms: { age_s, top_m: { value: top_m } },
    vertexShader: /* glsl */ `
      ${SPRITE}
      uniform float age_s;
      void main() {
        float spread = 1. - exp(-age_s / (1. + .6 * distance(own.xyz, centre.xyz)));
        look = vec4(32. * own.w, spread, 0., min(3. * age_s, 1.));
        face(mix(own.xyz, centre.xyz, spread), centre.w * (.6 + .9 * spread), 0.);
      }`,
    fragmentShader: /* glsl */ `
      uniform float top_m;
      varying vec2 offset;
      varying vec3 place;
      varying vec4 look;
      void main() {
        vec2 drift = look.x + vec2(.05, -.12) * clock;
        float billow = grain(1.8 * offset + drift).x + .5 * grain(4.3 * offset - drift).y + .25 * grain(9. * offset + drift).z;
        float thick = ramp(0., 1., 1. - length(offset)) * (.6 + billow) * ramp(1., 3., distance(place, cameraPosition));
        thick *= ramp(0., .7, top_m - place.y);
        vec3 lit = haze * (1.7 + 1.2 * billow + .5 * offset.y);
        gl_FragColor = vec4(developed(lit, cameraPosition).rgb, .75 * look.a * max(thick, 0.));
      }`,
  });
  return { mesh, age_s };
}
