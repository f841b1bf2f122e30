// The count of the frame on show.

import { change } from "./history";
import type { Count, Point } from "./protocol";
import { pointsOf, state } from "./state";

export function currentCount(): Count | undefined {
  return state.scene.counts?.find((count) => count.picture === state.frame?.picture);
}

export const headsOf = (count?: Count) => pointsOf(count?.heads_px);
/** Those of the frame's count or, until it has one, those that the reference found. */
export function currentHeads(): Point[] {
  const count = currentCount();
  return count || state.found?.picture !== state.frame?.picture ? headsOf(count) : (state.found?.heads ?? []);
}
export const peopleIn = (count?: Count) => count?.count ?? headsOf(count).length;

/** A finished count, or one that was typed, is safe from stray clicks. */
export function takesClicks(): boolean {
  const count = currentCount();
  return !count || (count.unfinished === true && count.count === undefined);
}

/** A new count starts from the reference's heads. It is unfinished, so that a stray click cannot pass for a count. */
export function changeCount(edit: (count: Count) => void, gesture?: unknown) {
  if (!state.frame?.has_arrived) return;
  const { frame, time_s, picture } = state.frame;
  change((scene) => {
    const count = currentCount() ?? {
      video: state.setting.video,
      frame,
      time_s,
      picture,
      heads_px: structuredClone(currentHeads()),
      unfinished: true,
    };
    scene.counts ??= [];
    if (!scene.counts.includes(count)) scene.counts.push(count);
    edit(count);
  }, gesture);
}
