// What the participant is told at each moment, whether on the monitor or in the headset.

import type { End, Trial } from "./protocol";

export type Phase = "loading" | "waiting" | "running" | "ended" | "done" | "lost" | "busy" | "fault";

export interface Notice {
  title: string;
  text: string;
  /** Each a control, and what it does. */
  controls: [string, string][];
  /** What the main button, Enter or the trigger does. */
  action: string | null;
}

export interface Situation {
  phase: Phase;
  trial?: Trial;
  end?: End;
  /** Training markers that have been reached. */
  reached: number;
  feltSick: boolean;
  /** In the phase "done": who has finished, and whether someone else can follow. */
  finished?: string;
  hasNext: boolean;
  inHeadset: boolean;
  /** Why it is lost, busy or at fault. */
  trouble: string;
}

const KEYBOARD: Notice["controls"] = [
  ["W A S D", "walk"],
  ["Mouse or ← →", "turn and look"],
  ["Shift", "run"],
  ["Esc", "free the mouse, to stop the trial"],
];
const CONTROLLERS: Notice["controls"] = [
  ["Left stick", "walk"],
  ["Right stick", "turn"],
  ["Grip", "run"],
  ["B or Y", "I feel sick; hold to stop"],
];
const ENDINGS: Record<End["reason"], string> = {
  exit: "You have left.",
  targets: "You have reached every marker.",
  time: "The time is up.",
  stopped: "It was stopped.",
};

/** A trial's name is never shown: it would warn of an emergency. */
export function noticeOf({ phase, trial, end, reached, feltSick, inHeadset, trouble }: Situation): Notice | null {
  const plain = (title: string, text: string): Notice => ({ title, text, controls: [], action: null });
  const name = trial?.training ? "Practice" : `Trial ${trial?.number} of ${trial?.count}`;
  switch (phase) {
    case "loading":
      return plain("One moment", "The scene is being prepared.");
    case "waiting":
      return {
        title: name,
        text: trial?.instructions ?? "",
        controls: inHeadset ? CONTROLLERS : KEYBOARD,
        action: "Begin",
      };
    case "running":
      return trial?.targets[reached]
        ? plain(`Marker ${reached + 1} of ${trial.targets.length}`, trial.instructions)
        : null;
    case "ended":
      return {
        title: `${name} is over`,
        text: `${end ? ENDINGS[end.reason] : ""} Rest for as long as you like.${feltSick ? " It is noted that you felt sick." : ""}`,
        controls: inHeadset && !feltSick ? [["B or Y", "I felt sick"]] : [],
        action: "Continue",
      };
    case "done":
      return plain("Thank you", `That was the last trial.${inHeadset ? " You can take the headset off." : ""}`);
    case "lost":
      return plain("The connection is lost", trouble);
    case "busy":
      return plain("The study is open elsewhere", trouble);
    case "fault":
      return plain("The trial cannot go on", trouble);
  }
}
