// Everything that is drawn: the venue and the crowd, through one camera.

import { Group, Mesh, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import { Frames } from "./frames";
import { DEGREE } from "./maths";
import type { Person, Viewpoint } from "./people/cast";
import { Figures } from "./people/figures";
import { Venue } from "./place/venue";
import type { Point, Trial } from "./protocol";
import { light } from "./shading";

/** A frame's triangles, over both eyes of a headset. The crowd gets what the rest leaves. */
const TRIANGLES = 290_000;
/** The GPU of a laptop cannot fill a large, fine screen. */
const MOST_PIXELS = 2560 * 1440;
/** Of a monitor, from top to bottom. */
const FIELD_OF_VIEW_DEG = 62;
/** From the middle of the view to its corner, in the widest headsets. */
const HEADSET_REACH = 66 * DEGREE;

function trianglesOf(group: Group): number {
  let corners = 0;
  group.traverse((object) => {
    if (object instanceof Mesh) corners += (object.geometry.index ?? object.geometry.attributes.position).count;
  });
  return corners / 3;
}

export class World {
  readonly renderer = new WebGLRenderer({ antialias: true, powerPreference: "high-performance" });
  readonly scene = new Scene();
  /** Carries the camera. A headset moves the camera within it. */
  readonly rig = new Group();
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW_DEG, 1, 0.08, 100);
  readonly figures = new Figures();
  venue?: Venue;
  frames = new Frames([0, 0]);
  people: readonly Person[] = [];
  private venueTriangles = 0;

  constructor() {
    if (!this.renderer.extensions.has("EXT_color_buffer_float")) throw new Error("it cannot draw into float textures");
    this.renderer.xr.enabled = true;
    this.renderer.info.autoReset = false;
    this.scene.add(this.rig.add(this.camera), this.figures.group);
  }

  /** The trial's places are given from `origin`, and the frames' are not. It settles once all pictures are there. */
  show(trial: Trial, origin: Point): Promise<void> {
    const former = this.venue;
    former?.group.removeFromParent();
    this.venue = new Venue(trial.room, trial.cues);
    this.venue.showFloor(trial.floor);
    this.venue.showTarget(trial.targets[0]);
    this.venueTriangles = trianglesOf(this.venue.group);
    this.scene.add(this.venue.group);
    this.frames = new Frames(origin);
    this.figures.reset(trial.seed, trial.people);
    this.camera.far = this.venue.depth_m;
    this.camera.updateProjectionMatrix();
    // Also what is not yet to be seen, so that the explosion does not wait for a shader.
    this.renderer.compile(this.scene, this.camera);
    // Only now, so that the shaders that both use are kept.
    former?.dispose();
    return this.venue.layPicture();
  }

  resize(width: number, height: number): void {
    if (this.renderer.xr.isPresenting) return;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height))));
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
  }

  /** `time_s` is the trial's clock, which stands still outside a trial; people breathe and fidget all the same. */
  advance(time_s: number, elapsed_s: number, voice: number): void {
    light.clock.value += elapsed_s;
    this.people = this.frames.at(time_s);
    this.figures.cast.advance(this.people, elapsed_s);
    light.floorHeight.value = this.rig.position.y;
    this.venue?.swingGates(this.people);
    this.venue?.update(time_s, elapsed_s, this.camera.getWorldPosition(new Vector3()), voice);
  }

  private viewpoint(): Viewpoint {
    const [at, ahead] = [this.camera.getWorldPosition(new Vector3()), this.camera.getWorldDirection(new Vector3())];
    const corner = Math.tan((this.camera.fov * DEGREE) / 2) * Math.hypot(1, this.camera.aspect);
    const reach = this.renderer.xr.isPresenting ? HEADSET_REACH : Math.atan(corner);
    // A cone that is tilted covers more of the compass, and all of it once it takes in the feet.
    const spread = Math.sin(reach) / Math.hypot(ahead.x, ahead.z);
    return {
      x: at.x,
      y: -at.z,
      z: this.rig.position.y,
      heading: Math.atan2(-ahead.z, ahead.x),
      halfAngle: spread < 1 ? Math.asin(spread) : Math.PI,
    };
  }

  draw(): void {
    const eyes = this.renderer.xr.isPresenting ? 2 : 1;
    this.renderer.info.reset();
    this.figures.prepare(this.renderer, this.people, this.viewpoint(), TRIANGLES / eyes - this.venueTriangles);
    this.renderer.render(this.scene, this.camera);
  }
}
