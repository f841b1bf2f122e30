// Draws the crowd: one pass poses every skeleton, and one call draws each level of detail.

import {
  BufferAttribute,
  type BufferGeometry,
  Camera,
  DataTexture,
  FloatType,
  Group,
  InstancedBufferGeometry,
  type Material,
  Mesh,
  NearestFilter,
  PlaneGeometry,
  RGBAFormat,
  ShaderMaterial,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { light, litMaterial } from "../shading";
import { Cast, type Person, type Viewpoint } from "./cast";
import { CLOTHING_WIDTH, makeClothing } from "./clothing";
import { levelEnds } from "./detail";
import { GAIT } from "./gait";
import { LOOK } from "./looks";
import { FIGURE_FRAGMENT_SHADER, FIGURE_VERTEX_SHADER, SHADOW_FRAGMENT_SHADER, SHADOW_VERTEX_SHADER } from "./paint";
import { POSE_SHADER } from "./pose";
import { BONE_COUNT } from "./skeleton";

/** The most that are drawn at once, the nearest first. Every GPU allows a texture this high. */
const MOST_DRAWN = 2048;
const SHADOW_TRIANGLES = 2;

function floatTexture(data: Float32Array, width: number): DataTexture {
  const texture = new DataTexture(data, width, data.length / 4 / width, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  return texture;
}

/** The shaders place the vertices, so three.js cannot know where they are. */
function unculled<Shape extends BufferGeometry>(geometry: Shape, material: Material) {
  return Object.assign(new Mesh(geometry, material), { frustumCulled: false });
}

export class Figures {
  readonly group = new Group();
  cast = new Cast(0);
  /** A row for each person who is drawn. */
  private rows = 0;
  private readonly gaits = { value: floatTexture(new Float32Array(4), 1) };
  private readonly looks = { value: floatTexture(new Float32Array(4), 1) };
  private readonly bones = new WebGLRenderTarget(2 * BONE_COUNT, 1, {
    type: FloatType,
    minFilter: NearestFilter,
    magFilter: NearestFilter,
    depthBuffer: false,
  });
  private readonly levels: { mesh: Mesh<InstancedBufferGeometry>; firstRow: { value: number }; triangles: number }[];
  private readonly shadows: Mesh<InstancedBufferGeometry>;
  private readonly poser: Mesh;
  private readonly camera = new Camera();

  constructor() {
    const clothing = makeClothing();
    const people = { gaits: this.gaits, looks: this.looks, clock: light.clock };
    const worn = {
      clothing: { value: floatTexture(clothing.texels, CLOTHING_WIDTH) },
      bones: { value: this.bones.texture },
      vertexCount: { value: clothing.vertexCount },
    };
    const binding = new BufferAttribute(clothing.bindings, 3);
    this.levels = clothing.triangles.map((corners, level) => {
      const geometry = new InstancedBufferGeometry();
      geometry.setIndex(new BufferAttribute(corners, 1)).setAttribute("position", binding);
      const firstRow = { value: 0 };
      const material = litMaterial({
        vertexShader: FIGURE_VERTEX_SHADER,
        fragmentShader: FIGURE_FRAGMENT_SHADER,

        uniforms: { ...people, ...worn, firstRow },
      });
      // The nearest come first, so that what they hide is never shaded.
      const mesh = Object.assign(unculled(geometry, material), { renderOrder: level - clothing.triangles.length });
      return { mesh, firstRow, triangles: corners.length / 3 };
    });

    const square = new PlaneGeometry(2, 2);
    const patches = new InstancedBufferGeometry();
    patches.setIndex(square.index).setAttribute("position", square.attributes.position);
    const shading = { vertexShader: SHADOW_VERTEX_SHADER, fragmentShader: SHADOW_FRAGMENT_SHADER, uniforms: people };
    const onFloor = { transparent: true, depthWrite: false, polygonOffset: true, polygonOffsetUnits: -4 };
    this.shadows = unculled(patches, new ShaderMaterial({ ...shading, ...onFloor }));
    this.shadows.renderOrder = -1;
    this.group.add(...this.levels.map((level) => level.mesh), this.shadows);

    const vertexShader = "void main() { gl_Position = vec4(position, 1.); }";
    this.poser = unculled(square, new ShaderMaterial({ vertexShader, fragmentShader: POSE_SHADER, uniforms: people }));
  }

  /** Begins a new crowd, of which at most `people` are there at once. */
  reset(seed: number, people: number): void {
    this.cast = new Cast(seed);
    this.rows = Math.min(Math.max(people, 1), MOST_DRAWN);
    this.gaits.value.dispose();
    this.looks.value.dispose();
    this.gaits.value = floatTexture(new Float32Array(4 * GAIT.length * this.rows), GAIT.length);
    this.looks.value = floatTexture(new Float32Array(4 * LOOK.length * this.rows), LOOK.length);
    this.bones.setSize(2 * BONE_COUNT, this.rows);
  }

  /** Makes ready to draw those in sight, within `budget` triangles for each eye if it can be done. */
  prepare(renderer: WebGLRenderer, people: readonly Person[], from: Viewpoint, budget: number): void {
    const [gaits, looks] = [this.gaits.value, this.looks.value];
    const seen = this.cast.nearestInSight(people, from, this.rows);
    seen.forEach((figure, row) => {
      figure.gait.write(gaits.image.data as Float32Array, 4 * GAIT.length * row);
      (looks.image.data as Float32Array).set(figure.look, 4 * LOOK.length * row);
    });
    gaits.needsUpdate = true;
    looks.needsUpdate = true;

    const ends = levelEnds(
      seen,
      this.levels.map((level) => level.triangles),
      budget - SHADOW_TRIANGLES * seen.length,
    );
    this.levels.forEach(({ mesh, firstRow }, level) => {
      firstRow.value = ends[level - 1] ?? 0;
      mesh.geometry.instanceCount = ends[level] - firstRow.value;
      mesh.visible = mesh.geometry.instanceCount > 0;
    });
    this.shadows.geometry.instanceCount = seen.length;
    this.pose(renderer);
  }

  private pose(renderer: WebGLRenderer): void {
    const target = renderer.getRenderTarget();
    renderer.xr.enabled = false;
    renderer.setRenderTarget(this.bones);
    renderer.render(this.poser, this.camera);
    renderer.setRenderTarget(target);
    renderer.xr.enabled = true;
  }
}
