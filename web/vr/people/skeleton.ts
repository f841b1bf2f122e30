// The body at rest, which every figure is modelled on and then scaled from. It faces +z, with its left hand at +x.

import human from "../../../data/human.json";

export const STATURE_M = human.stature_m;
export const JOINT = human.joint_heights_m;

/** From the midline to each hip joint. The shoulders' distance differs between figures. */
export const HIP_M = human.hip_aside_m;

/** The left limbs' bones. Those of the right follow in the same order. */
export const BONES = [
  "pelvis",
  "belly",
  "chest",
  "neck",
  "head",
  "arm",
  "forearm",
  "hand",
  "thigh",
  "shin",
  "foot",
] as const;
export type Bone = (typeof BONES)[number];
export const LIMB_BONES = 6;
export const BONE_COUNT = BONES.length + LIMB_BONES;

/** 1 is the figure's left. */
export type Side = 1 | -1;

export function boneIndex(bone: Bone, side: number): number {
  const index = BONES.indexOf(bone);
  return side < 0 && index >= BONES.length - LIMB_BONES ? index + LIMB_BONES : index;
}
