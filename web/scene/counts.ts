// The count of the frame on show.

import { change } from "./history";
import type { Count } from "./protocol";
import { pointsOf, state } from "./state";

export function currentCount(): Count | undefined {
  return state.scene.counts?.find((count) => count.picture === state.frame?.picture);
}

export const headsOf = (count?: Count) => pointsOf(count?.heads_px);
export const peopleIn = (count?: Count) => count?.count ?? headsOf(count).length;

/** A finished count, or one that was typed, is safe from stray clicks. */
export function takesClicks(): boolean {
  const count = currentCount();
  return !count || (count.unfinished === true && count.count === undefined);
}

/** A new count is unfinished, so that a stray click cannot pass for a frame with one person in it. */
export function changeCount(edit: (count: Count) => void, gesture?: unknown) {
  if (!state.frame?.has_arrived) return;
  const { frame, time_s, picture } = state.frame;
  change((scene) => {
    const count = currentCount() ?? {
      video: state.setting.video,
      frame,
      time_s,
      picture,
      heads_px: [],
      unfinished: true,
    };
    scene.counts ??= [];
    if (!scene.counts.includes(count)) scene.counts.push(count);
    edit(count);
  }, gesture);
}
