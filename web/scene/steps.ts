// The sidebar: the steps, of which one is open, and whether the scene is fit to be used.

import { button } from "../common/chrome";
import { type Content, element } from "../report/dom";
import { remark } from "./controls";
import { countPanel } from "./count_panel";
import { currentCount, takesClicks } from "./counts";
import { allMarks, hasOwnAxes, unpaired } from "./marks";
import { scalePanel, unfinishedScale } from "./scale_panel";
import { exitsPanel, ignorePanel, measurePanel, wallsPanel } from "./shape_panels";
import { KINDS, LISTS, nameOf } from "./shapes";
import { type Step, state, type Tool } from "./state";
import { choose } from "./tools";
import { inScreenWords } from "./wording";

const STEPS: Record<Step, { title: string; panel: () => Content; tool: Tool }> = {
  scale: { title: "Scale", panel: scalePanel, tool: "rectangle" },
  walls: { title: "Floor and walls", panel: wallsPanel, tool: "floor" },
  exits: { title: "Exits", panel: exitsPanel, tool: "exits" },
  measure: { title: "Lines and zones", panel: measurePanel, tool: "lines" },
  ignore: { title: "Areas to ignore", panel: ignorePanel, tool: "ignore" },
  count: { title: "Head counts", panel: countPanel, tool: "heads" },
};

const CORNERS = "Click the first corner again, or press Enter, to finish.";
const HINTS: Record<Tool, string> = {
  rectangle: "Click the rectangle's four corners, in order round it. The larger it is, the better.",
  tape: "Click a spot on the floor. From the second on, type how far it is from points 1 and 2.",
  pair: "Click a spot on the floor, in the footage or on the plan.",
  floor: `Click round the floor. ${CORNERS}`,
  obstacles: `Click round the base of a pillar, kiosk or bench. ${CORNERS}`,
  walls: "Click along the foot of a wall or barrier. Double-click, or press Enter, to finish.",
  rooms: "Click a room on the plan to add it to the floor, or to take it out.",
  exits: "Click the foot of each door post.",
  lines: "Click the line's two ends.",
  zones: `Click round the zone. ${CORNERS}`,
  ignore: `Click round the area, in the footage. ${CORNERS}`,
  heads: "Click each head that has no mark. A right click removes a wrong mark.",
};

export function hint(): string {
  if (state.tool === "pair" && unpaired("m")) return "Now click the same spot on the plan.";
  if (state.tool === "pair" && unpaired("px")) return "Now click the same spot in the footage.";
  if (state.tool === "heads" && !takesClicks())
    return currentCount()?.unfinished
      ? "This frame has a typed number. Empty its box to click heads instead."
      : "This frame is counted. Press “Change this count” to go on with it.";
  if (state.tool) return HINTS[state.tool];
  return (
    (state.step === "scale" && unfinishedScale()) ||
    "Drag a point to move it; a right click removes it. Scroll to zoom, and drag the picture to pan."
  );
}

function itemsIn(step: Step): number {
  if (step === "scale") return allMarks().length;
  if (step === "count") return state.scene.counts?.length ?? 0;
  const given = step === "walls" && state.scene.walkable ? 1 : 0;
  return LISTS.reduce((sum, list) => sum + (KINDS[list].step === step ? (state.scene[list]?.length ?? 0) : 0), given);
}

/** An empty step opens with its first tool in hand. */
export function openStep(step: Step) {
  const { plan, has_camera_file } = state.setting;
  if (step === "scale" && plan) choose(step, hasOwnAxes() ? null : "pair");
  else if (step === "scale" && has_camera_file) choose(step, null);
  else choose(step, step === "count" || itemsIn(step) === 0 ? STEPS[step].tool : null);
}

function verdict(): Content {
  const { appraisal } = state;
  const unfinished = unfinishedScale();
  if (appraisal?.walkable && !appraisal.fault && !appraisal.ground.fit)
    return remark("doubt", "The floor is in metres, but no ground points tie it to the footage yet.");
  if (!appraisal?.fault)
    return appraisal?.warnings
      .filter((text) => !/^(Four ground|Counting was)/.test(text))
      .map((text) => remark("doubt", text));
  if (unfinished) return remark("doubt", `Not ready for analysis. ${unfinished}`);
  const [list] = LISTS.filter((kind) => appraisal.shapes[kind].some((shape) => shape.fault));
  const culprit =
    list &&
    nameOf(
      list,
      appraisal.shapes[list].findIndex((shape) => shape.fault),
    );
  const cause = culprit
    ? `Correct or remove “${culprit}”, under ${STEPS[KINDS[list].step].title}.`
    : appraisal.ground.fault
      ? "Correct the ground points, under Scale."
      : inScreenWords(appraisal.fault);
  return remark("fault", `Not ready for analysis. ${cause}`);
}

export function sidebar(): HTMLElement {
  const steps = (Object.keys(STEPS) as Step[]).map((step, index) => {
    const isOpen = step === state.step;
    const label = [
      element("span", "badge", `${index + 1}`),
      element("span", "grow", STEPS[step].title),
      element("span", "size", `${itemsIn(step) || ""}`),
    ];
    const heading = Object.assign(
      button(label, () => openStep(step), "heading"),
      { ariaExpanded: String(isOpen) },
    );
    return element("div", "step", heading, isOpen && element("div", "panel", STEPS[step].panel()));
  });
  return element("aside", "", steps, Object.assign(element("div", "panel", verdict()), { id: "verdict" }));
}
