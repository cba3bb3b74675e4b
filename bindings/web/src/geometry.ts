import { call } from "./bridge.js";

/** A position, a direction or a size: metres, with Y up and right-handed axes, as in three.js. */
export type Vec3 = [x: number, y: number, z: number];
/** What a call accepts for a Vec3. A three.js Vector3 is one. */
export type Vec3Like = Readonly<Vec3> | Readonly<{ x: number; y: number; z: number }>;
/** A unit quaternion. */
export type Quaternion = [x: number, y: number, z: number, w: number];
/** A quaternion, or degrees about X, then Y, then Z. */
export type RotationLike = Readonly<Quaternion> | Readonly<Vec3>;
/** Red, green and blue in sRGB, 0 to 1. */
export type Colour = [red: number, green: number, blue: number];

export interface Transform {
  position: Vec3;
  rotation: Quaternion;
}

/** An axis-aligned box. */
export interface Bounds<Point = Vec3> {
  min: Point;
  max: Point;
}

export interface Sphere {
  centre: Vec3Like;
  radius: number;
}

/** All points within `radius` of a segment; also a character's body. */
export interface Capsule<Point = Vec3> {
  from: Point;
  to: Point;
  radius: number;
}

export interface TriangleMesh {
  /** X, Y and Z of each vertex. */
  positions: ArrayLike<number>;
  /** Three for each triangle. */
  indices: ArrayLike<number>;
}

/** A mesh, or one of the library's own, which are 1 m across. */
export type MeshSource = TriangleMesh | "box" | "ellipsoid";

/** What can be dug, built or painted. A box's `size` is its full edges. */
export type Shape =
  | { shape: "sphere"; centre: Vec3Like; radius: number }
  | { shape: "ellipsoid"; centre: Vec3Like; radii: Vec3Like; rotation?: RotationLike }
  | { shape: "box"; centre: Vec3Like; size: Vec3Like; rotation?: RotationLike }
  | { shape: "cylinder" | "capsule"; from: Vec3Like; to: Vec3Like; radius: number }
  | {
      shape: "stamp";
      mesh: MeshSource;
      position: Vec3Like;
      /** The mesh's axes in the world. */
      x?: Vec3Like;
      y?: Vec3Like;
      z?: Vec3Like;
    };

/** A counter-clockwise turn. Unlike `Math.sin`, it has the same bits on every machine. */
export function rotationAbout(axis: Vec3Like, degrees: number): Quaternion {
  return call("rotation_about", { axis, degrees });
}

/** Turns a vector, with the same bits as in C++. */
export function rotate(rotation: RotationLike, vector: Vec3Like): Vec3 {
  return call("rotate", { rotation, vector });
}
