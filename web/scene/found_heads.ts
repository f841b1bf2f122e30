// Asking the server for the heads that the reference finds in the frame on show.

import { postJson } from "../common/requests";
import { currentCount } from "./counts";
import type { FoundHeads, Point } from "./protocol";
import { pictureSize, refresh, state } from "./state";

/** A look takes seconds, so a frame must be on show for this long first. It is also the time between questions. */
const PAUSE_MS = 400;

let isAsking = false;
let ignoredText = "";

/** Whether the frame on show has neither a count nor the reference's heads yet. */
export function isLooking(): boolean {
  const { step, frame, found } = state;
  return step === "count" && Boolean(frame?.has_arrived) && !currentCount() && found?.picture !== frame?.picture;
}

async function ask({ frame, picture }: { frame: number; picture: string }) {
  const { is_busy, heads_px, fault } = await postJson<FoundHeads>("/heads", { scene: state.scene, frame }).catch(
    (error): FoundHeads => ({ is_busy: false, heads_px: null, fault: error.message }),
  );
  const factor = pictureSize()[0] / state.setting.size[0];
  const heads = (heads_px ?? []).map((head) => head.map((value) => +(factor * value).toFixed(1)) as Point);
  if (!is_busy) state.found = { picture, heads, fault };
}

export async function findHeads() {
  if (JSON.stringify(state.scene.ignore ?? []) !== ignoredText) state.found = null;
  ignoredText = JSON.stringify(state.scene.ignore ?? []);
  if (isAsking || !isLooking()) return;
  isAsking = true;
  const { frame } = state;
  await new Promise((done) => setTimeout(done, PAUSE_MS));
  if (frame && frame === state.frame && isLooking()) await ask(frame);
  isAsking = false;
  refresh();
}
