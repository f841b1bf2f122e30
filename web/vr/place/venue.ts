// The place of one trial, with everything in it but the people.

import { type BufferGeometry, Group, Mesh, type ShaderMaterial, Texture, type Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { Circuits } from "../circuits";
import { between, DEGREE, distance, drawnAt, headingTo, nearestOn, stepFrom } from "../maths";
import type { Cue, Floor, Place, Point, Room } from "../protocol";
import { light } from "../shading";
import { beams, halos, smoke } from "./air";
import { Builder, standing } from "./builder";
import { addBarriers, addBuilding, horizonOf } from "./building";
import { addDebris, addScreen, addSigns, addSpotlights } from "./fittings";
import { Lamps } from "./lamps";
import { marker } from "./marker";
import { luminous, paintExitSign, painted, paintSlide } from "./pictures";
import { contains, type Plan, planOf } from "./plan";
import { Robot } from "./robot";
import { layFloorPicture, surfaceMaterial } from "./surfaces";

/** Where an explosion shows. One that is heard from outside a room comes in by the nearest wall. */
function blastPlace({ at }: Cue, room: Room, plan: Plan): Place {
  const middle = between(plan.low, plan.high, 0.5);
  if (!at) return [...middle, 2];
  if (room.height_m === null || contains(room.walkable, at)) return at;
  const heard: Point = [at[0], at[1]];
  const [breach] = [...plan.walls, ...plan.backdrops]
    .map(({ from, to }) => nearestOn(from, to, heard))
    .sort((a, b) => distance(a, heard) - distance(b, heard));
  return [...stepFrom(breach, headingTo(breach, middle), 0.8), Math.min(at[2], room.height_m)];
}

/** The height of the floor or the stage at a point. */
export const floorHeightAt = ({ stage }: Room, at: Point) =>
  stage && contains([stage.polygon], at) ? stage.height_m : 0;

export class Venue {
  readonly group = new Group();
  /** How far the eye must be able to see. */
  readonly depth_m: number;
  private readonly material: ShaderMaterial;
  private readonly circuits: Circuits;
  private readonly lamps: Lamps;
  private readonly barriers: Mesh;
  private readonly marker = marker();
  private readonly robot?: Robot;
  private readonly screen?: ReturnType<typeof luminous>;
  private readonly aftermath?: { time_s: number; group: Group; age_s: { value: number } };

  constructor(
    private readonly room: Room,
    private readonly cues: Cue[],
  ) {
    const plan = planOf(room);
    this.depth_m = 2 * horizonOf(plan);
    this.material = surfaceMaterial(room.is_unwalled ? { ...plan, walls: [] } : plan);
    this.circuits = new Circuits(cues);

    const builder = new Builder();
    addBuilding(builder, room, plan);
    const signs = addSigns(builder, room);
    const glows = [...addSpotlights(builder, room), ...signs.halos];
    const screenFace = addScreen(builder, room, plan);
    this.barriers = this.meshOf(new Builder());
    this.group.add(this.meshOf(builder), this.barriers, this.marker);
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
      this.robot = new Robot(this.material);
      this.robot.group.applyMatrix4(standing(at, floorHeightAt(room, at), heading_deg * DEGREE));
      this.group.add(this.robot.group);
    }

    const explosion = cues.find((cue) => cue.sound === "explosion");
    const blast = explosion ? blastPlace(explosion, room, plan) : null;
    this.lamps = new Lamps(room, blast);
    if (explosion && blast) {
      const debris = new Builder();
      addDebris(debris, room, blast);
      const middle = between(plan.low, plan.high, 0.5);
      const { mesh, age_s } = smoke(
        blast,
        [...middle, 0],
        Math.min(distance(plan.low, plan.high) / 2, 10),
        room.height_m ?? 9,
      );
      this.aftermath = { time_s: explosion.time_s, group: new Group().add(mesh, this.meshOf(debris)), age_s };
      this.group.add(this.aftermath.group);
    }
    this.showTarget(undefined);
  }

  layPicture(): Promise<void> {
    return layFloorPicture(this.material, this.room.floor_picture);
  }

  private meshOf(builder: Builder): Mesh<BufferGeometry> {
    return new Mesh(builder.geometry(), this.material);
  }

  showFloor(floor: Floor): void {
    const builder = new Builder();
    addBarriers(builder, this.room, floor);
    this.barriers.geometry.dispose();
    this.barriers.geometry = builder.geometry();
    this.barriers.visible = this.barriers.geometry.attributes.position.count > 0;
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
