// The place of one trial, with everything in it but the people.

import { type BufferGeometry, Group, Mesh, type ShaderMaterial, Texture, type Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { Circuits } from "../circuits";
import { between, DEGREE, distance, drawnAt, headingTo, nearestOn, stepFrom } from "../maths";
import type { Person } from "../people/cast";
import type { Cue, Floor, Place, Point, Room, Storey } from "../protocol";
import { light } from "../shading";
import { beams, halos, smoke } from "./air";
import { addBarriers, openGates } from "./barriers";
import { Builder, standing } from "./builder";
import { addFlight, addStorey, horizonOf } from "./building";
import { addDebris, addScreen, addSigns, addSpotlights } from "./fittings";
import { Lamps } from "./lamps";
import { marker } from "./marker";
import { luminous, paintExitSign, painted, paintSlide } from "./pictures";
import { contains, extentOf, storeyAt } from "./plan";
import { Robot } from "./robot";
import { layFloorPicture, surfaceMaterial } from "./surfaces";

/** Where an explosion shows. One that is heard from outside a room comes in by the nearest wall. */
function blastPlace({ at }: Cue, storey: Storey): Place {
  const { low, high } = extentOf([storey]);
  const middle = between(low, high, 0.5);
  if (!at) return [...middle, storey.z_m + 2];
  if (storey.height_m === null || contains(storey.walkable, at)) return at;
  const heard: Point = [at[0], at[1]];
  const [breach] = [...storey.walls, ...storey.openings, ...storey.backdrops]
    .map(({ from, to }) => nearestOn(from, to, heard))
    .sort((a, b) => distance(a, heard) - distance(b, heard));
  return [...stepFrom(breach, headingTo(breach, middle), 0.8), Math.min(at[2], storey.z_m + storey.height_m)];
}

/** The height of the floor or the stage at a point. */
export const floorHeightAt = ({ stage }: Room, at: Point) =>
  stage && contains([stage.polygon], at) ? stage.height_m : 0;

export class Venue {
  readonly group = new Group();
  /** How far the eye must be able to see. */
  readonly depth_m: number;
  /** For each storey. The first one's also serves whatever belongs to none. */
  private readonly materials: ShaderMaterial[];
  private readonly circuits: Circuits;
  private readonly lamps: Lamps;
  /** For each storey, with what it shows. */
  private readonly barriers: { mesh: Mesh; shown: string }[];
  private floor?: Floor;
  private readonly marker = marker();
  private readonly robot?: Robot;
  private readonly screen?: ReturnType<typeof luminous>;
  private readonly aftermath?: { time_s: number; group: Group; age_s: { value: number } };

  constructor(
    private readonly room: Room,
    private readonly cues: Cue[],
  ) {
    this.depth_m = 2 * horizonOf(extentOf(room.storeys));
    this.materials = room.storeys.map((storey) => {
      const walls = room.is_unwalled ? [] : [...storey.walls, ...storey.openings];
      return surfaceMaterial([...walls, ...storey.risers], extentOf([storey]));
    });
    this.circuits = new Circuits(cues);

    const builders = room.storeys.map(() => new Builder());
    room.storeys.forEach((storey, index) => {
      addStorey(builders[index], room, storey);
    });
    // A hall is one draw call with its fittings. In a building, those and the stairs are on no one storey.
    const fittings = room.storeys[0].z_m === 0 ? builders[0] : new Builder();
    for (const flight of room.flights) addFlight(fittings, flight);
    const signs = addSigns(fittings, room);
    const glows = [...addSpotlights(fittings, room), ...signs.halos];
    const screenFace = addScreen(fittings, room);
    if (fittings !== builders[0]) this.group.add(this.meshOf(fittings));
    this.barriers = room.storeys.map((_, index) => ({ mesh: this.meshOf(new Builder(), index), shown: "" }));
    this.group.add(...builders.map((builder, index) => this.meshOf(builder, index)));
    this.group.add(...this.barriers.map(({ mesh }) => mesh), this.marker);
    if (glows.length > 0) this.group.add(halos(glows));
    if (room.spotlights.length > 0) this.group.add(beams(room.spotlights));
    if (signs.faces.length > 0) {
      const { mesh, brightness } = luminous(mergeGeometries(signs.faces), painted(512, 192, paintExitSign));
      brightness.setScalar(1.7);
      this.group.add(mesh);
    }
    if (screenFace) {
      this.screen = luminous(screenFace, painted(1024, 576, paintSlide));
      this.group.add(this.screen.mesh);
    }
    if (room.robot) {
      const { at, heading_deg } = room.robot;
      this.robot = new Robot(this.materials[0]);
      this.robot.group.applyMatrix4(standing(at, floorHeightAt(room, at), heading_deg * DEGREE));
      this.group.add(this.robot.group);
    }

    const explosion = cues.find((cue) => cue.sound === "explosion");
    const storey = explosion?.at ? storeyAt(room, explosion.at[2]) : room.storeys[0];
    const blast = explosion ? blastPlace(explosion, storey) : null;
    this.lamps = new Lamps(room, blast);
    if (explosion && blast) {
      const debris = new Builder();
      addDebris(debris, room, blast);
      const { low, high } = extentOf([storey]);
      const middle: Place = [...between(low, high, 0.5), 0];
      const { mesh, age_s } = smoke(
        blast,
        middle,
        Math.min(distance(low, high) / 2, 10),
        storey.z_m + (storey.height_m ?? 9),
      );
      this.aftermath = { time_s: explosion.time_s, group: new Group().add(mesh, this.meshOf(debris)), age_s };
      this.group.add(this.aftermath.group);
    }
    this.showTarget(undefined);
  }

  layPicture(): Promise<void> {
    return layFloorPicture(this.materials[0], this.room.floor_picture);
  }

  /** What was built for a storey is raised to its floor. */
  private meshOf(builder: Builder, storey?: number): Mesh<BufferGeometry> {
    const mesh = new Mesh(builder.geometry(), this.materials[storey ?? 0]);
    mesh.position.y = storey === undefined ? 0 : this.room.storeys[storey].z_m;
    return mesh;
  }

  showFloor(floor: Floor): void {
    this.floor = floor;
    for (const barriers of this.barriers) barriers.shown = "";
    this.swingGates([]);
  }

  swingGates(people: readonly Person[]): void {
    const { floor } = this;
    if (!floor) return;
    this.room.storeys.forEach((storey, index) => {
      const [barriers, open] = [this.barriers[index], openGates(storey, floor, people)];
      if (barriers.shown === JSON.stringify(open)) return;
      barriers.shown = JSON.stringify(open);
      const [builder, { mesh }] = [new Builder(), barriers];
      addBarriers(builder, storey, floor.pieces[index], floor.shut_doors, open);
      mesh.geometry.dispose();
      mesh.geometry = builder.geometry();
      mesh.visible = mesh.geometry.attributes.position.count > 0;
    });
  }

  showTarget(at: Point | undefined): void {
    this.marker.visible = at !== undefined;
    if (at) this.marker.position.copy(drawnAt(at, 0));
  }

  /** `time_s` is the trial's clock, and `voice` the loudness of the talk. */
  update(time_s: number, elapsed_s: number, eye: Vector3, voice: number): void {
    const levels = this.circuits.at(time_s);
    this.lamps.shine(levels, eye);
    this.screen?.brightness.setScalar(1.1 * Math.min(2.5 * levels.stage, 1));
    const isTalking = this.cues.some(
      (cue) => cue.sound === "talk" && cue.time_s < time_s && time_s < (cue.until_s ?? time_s + 1),
    );
    this.robot?.update(light.clock.value, elapsed_s, isTalking, levels.stage > 0.1, voice);
    if (this.aftermath) {
      this.aftermath.age_s.value = time_s - this.aftermath.time_s;
      this.aftermath.group.visible = time_s > this.aftermath.time_s;
    }
  }

  dispose(): void {
    this.group.traverse((object) => {
      if (!(object instanceof Mesh)) return;
      const material = object.material as ShaderMaterial;
      object.geometry.dispose();
      material.dispose();
      for (const { value } of Object.values(material.uniforms)) {
        if (value instanceof Texture && value !== light.noise.value) value.dispose();
      }
    });
  }
}
