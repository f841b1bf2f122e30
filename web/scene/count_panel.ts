// The last step: counting the heads in a few frames.

import { button } from "../common/chrome";
import { type Content, element, note } from "../report/dom";
import { percent } from "../report/numbers";
import { numberField, refusal, remark, smallButton, toolRow } from "./controls";
import { changeCount, currentCount, currentHeads, peopleIn } from "./counts";
import { lastFrame, showFrame } from "./film";
import { isLooking } from "./found_heads";
import { change } from "./history";
import type { Count } from "./protocol";
import { isSaved } from "./server";
import { state } from "./state";
import { readPeople } from "./typed";

const SUGGESTED = 5;

const isOfThisVideo = (count: Count) => count.video === state.setting.video || count === currentCount();

/** The middle of the first fifth of the video that has no count. */
function suggestion(): number | undefined {
  const length = lastFrame() / SUGGESTED;
  const taken = state.scene.counts?.filter(isOfThisVideo).map(({ frame = 0 }) => Math.floor((frame - 1) / length));
  const free = [...Array(SUGGESTED).keys()].find((part) => !taken?.includes(part));
  return free === undefined ? undefined : Math.ceil((free + 0.5) * length);
}

function statusOf(count: Count): Content {
  if (count.unfinished) return element("span", "danger", "unfinished");
  if (state.learning?.learnt.includes(count.picture)) return "learnt";
  return state.learning?.is_busy ? "learning…" : isSaved() ? "not learnt" : "unsaved";
}

function countRow(count: Count, index: number): HTMLElement {
  const title = `Frame ${count.frame ?? "?"}${isOfThisVideo(count) ? "" : ` of ${count.video}`}`;
  const row = element(
    "li",
    count === currentCount() ? "selected" : "",
    element("span", "grow", title),
    element("b", "", `${peopleIn(count)}`),
    element("span", "size", statusOf(count)),
    smallButton("×", `Remove the count of frame ${count.frame}`, () =>
      change((scene) => scene.counts?.splice(index, 1)),
    ),
  );
  row.onclick = () => isOfThisVideo(count) && showFrame(count.frame ?? 1);
  return row;
}

function progress(): Content {
  const { learning } = state;
  if (learning?.is_busy)
    return remark(
      "good",
      `Learning from the counts, for the camera's other files… ${learning.done === null ? "" : percent(learning.done)}`,
    );
  if (learning?.fault) return remark("fault", learning.fault);
  const lacks = state.scene.counts?.some((count) => !count.unfinished && !learning?.learnt.includes(count.picture));
  return (
    lacks && isSaved() && note("A frame is learnt from while its own video is open here, and the scene has no fault.")
  );
}

/** Where the marks of a frame that has no count yet come from. */
function origin(): Content {
  if (isLooking()) return remark("good", "Looking for heads…");
  if (currentCount() || state.found?.picture !== state.frame?.picture) return null;
  return state.found?.fault
    ? remark("doubt", `No heads could be marked for you. ${state.found.fault}`)
    : remark("doubt", "A network made these marks, and can miss people or see too many. Correct them first.");
}

export function countPanel(): Content {
  const count = currentCount();
  const isDone = Boolean(count && !count.unfinished);
  const people = count ? peopleIn(count) : currentHeads().length;
  const next = suggestion();
  const finish = () => changeCount((finished) => delete finished.unfinished);
  const reopen = () => changeCount((finished) => Object.assign(finished, { unfinished: true }));
  const key = `count ${state.frame?.picture}`;
  const box = numberField({
    label: "People in this frame",
    key,
    value: people,
    read: readPeople,
    take: (typed) => changeCount((own) => Object.assign(own, { count: typed ?? undefined, unfinished: true }), key),
  });
  return [
    note(
      "Check the marks in about five frames, quiet and busy ones, until each head has one. That corrects the counts of all this camera's files.",
    ),
    element("label", "tally", box, "in this frame"),
    origin(),
    refusal(key, "Type a whole number of people, such as 40 or 1,200."),
    toolRow(
      Object.assign(
        button(
          isDone ? "Counted" : people ? "That is everyone" : "No one is here",
          finish,
          count && !isDone ? "primary" : "",
        ),
        { disabled: isDone || state.refused.has(key) },
      ),
      isDone && button("Change this count", reopen),
      next !== undefined &&
        !count?.unfinished &&
        next !== state.frame?.frame &&
        button("Suggest a frame", () => showFrame(next)),
    ),
    Object.assign(element("ul", "items", state.scene.counts?.map(countRow)), { id: "counts" }),
    progress(),
  ];
}
