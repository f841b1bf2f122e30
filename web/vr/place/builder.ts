// Gathers walls, floors and solids, each with its finish, into one geometry.

import {
  BoxGeometry,
  BufferGeometry,
  Color,
  type ColorRepresentation,
  Float32BufferAttribute,
  Matrix4,
  ShapeUtils,
  Vector2,
  Vector3,
} from "three";
import { drawnAt, headingTo } from "../maths";
import type { Edge, Place, Point } from "../protocol";
import { lengthOf, middleOf } from "./plan";
import { FINISHES, type Finish } from "./surfaces";

export type Coat = [finish: Finish, colour: ColorRepresentation];

/** Puts a thing that was modelled facing +z at a place, facing a heading. */
export const standing = (at: readonly number[], height_m: number, heading: number) =>
  new Matrix4().makeRotationY(heading + Math.PI / 2).setPosition(drawnAt(at, height_m));

export class Builder {
  private readonly columns = {
    position: [] as number[],
    normal: [] as number[],
    extent: [] as number[],
    coat: [] as number[],
  };

  private corner(at: Vector3, normal: Vector3, extent: number[], [finish, colour]: Coat): void {
    this.columns.position.push(...at);
    this.columns.normal.push(...normal);
    this.columns.extent.push(...extent);
    this.columns.coat.push(...new Color(colour), FINISHES.indexOf(finish));
  }

  /** An upright face, seen from the edge's left. */
  wall(edge: Edge, low_m: number, high_m: number, coat: Coat): void {
    const length_m = lengthOf(edge);
    const along = drawnAt(edge.to, 0).sub(drawnAt(edge.from, 0)).normalize();
    const normal = new Vector3(along.z, 0, -along.x);
    for (const [isEnd, isTop] of [
      [0, 0],
      [0, 1],
      [1, 1],
      [0, 0],
      [1, 1],
      [1, 0],
    ]) {
      const height_m = isTop ? high_m : low_m;
      this.corner(
        drawnAt(isEnd ? edge.to : edge.from, height_m),
        normal,
        [isEnd * length_m, height_m, length_m, high_m],
        coat,
      );
    }
  }

  /** A flat face with four corners, which run anticlockwise as it is seen. */
  slope(corners: Place[], coat: Coat): void {
    const [a, b, c] = corners.map((corner) => drawnAt(corner, corner[2]));
    const normal = b.clone().sub(a).cross(c.sub(a)).normalize();
    for (const [x, y, z] of [0, 1, 2, 0, 2, 3].map((index) => corners[index])) {
      const extent = Math.abs(normal.y) > 0.1 ? [x, y] : [x * normal.z + y * normal.x, z];
      this.corner(drawnAt([x, y], z), normal, [...extent, 0, 0], coat);
    }
  }

  /** A level face: an outline and its holes, seen from above, or from below if `facing` is -1. */
  level(rings: Point[][], height_m: number, coat: Coat, facing = 1): void {
    const [outline, ...holes] = rings.map((ring) => ring.map((point) => new Vector2(...point)));
    const triangles = ShapeUtils.triangulateShape(outline, holes);
    const points = [outline, ...holes].flat();
    for (const index of triangles.flatMap((corners) => (facing > 0 ? corners : corners.reverse()))) {
      const { x, y } = points[index];
      this.corner(drawnAt([x, y], height_m), new Vector3(0, facing, 0), [x, y, 0, 0], coat);
    }
  }

  solid(shape: BufferGeometry, coat: Coat, placing = new Matrix4()): void {
    const { position, normal } = (shape.index ? shape.toNonIndexed() : shape.clone()).applyMatrix4(placing).attributes;
    for (let index = 0; index < position.count; index++) {
      const [at, facing] = [position, normal].map((column) => new Vector3().fromBufferAttribute(column, index));
      const extent = Math.abs(facing.y) > 0.9 ? [at.x, at.z] : [at.x * facing.z - at.z * facing.x, at.y];
      this.corner(at, facing, [...extent, 0, 0], coat);
    }
  }

  /** A box along an edge. */
  beam(edge: Edge, low_m: number, high_m: number, thickness_m: number, coat: Coat): void {
    const box = new BoxGeometry(thickness_m, high_m - low_m, lengthOf(edge));
    this.solid(box, coat, standing(middleOf(edge), (low_m + high_m) / 2, headingTo(edge.from, edge.to)));
  }

  geometry(): BufferGeometry {
    const geometry = new BufferGeometry();
    for (const [name, values] of Object.entries(this.columns)) {
      geometry.setAttribute(name, new Float32BufferAttribute(values, name === "position" || name === "normal" ? 3 : 4));
    }
    return geometry;
  }
}
