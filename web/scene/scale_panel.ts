// The first step: ground points, and how far the scale that they give can be trusted.

import { button } from "../common/chrome";
import { type Content, element, note } from "../report/dom";
import { fixed, percent } from "../report/numbers";
import { numberField, refusal, remark, smallButton, toolButton, toolRow } from "./controls";
import { change } from "./history";
import { allMarks, corners, forgetPlaces, hasOwnAxes, marks, removeMark } from "./marks";
import { DOUBTFUL_MISS_M } from "./paint";
import type { Fit, Mark } from "./protocol";
import { state } from "./state";
import { readLength } from "./typed";
import { inScreenWords } from "./wording";

const DOUBTFUL_SLIP = 0.05;

const centimetres = (metres: number) => `${fixed(100 * metres, 0)}\u00a0cm`;

function lengthField(label: string, name: string, lengths: (number | null)[], index: number, take: () => void) {
  const keep = (value: number | null) =>
    change(() => {
      lengths[index] = value;
      take();
    }, name);
  const field = numberField({ label: name, key: name, value: lengths[index], read: readLength, take: keep });
  return [element("label", "", label, field, "m"), refusal(name, "Type a length, such as 8.65 or 865 cm.")];
}

function rectangleRow(): Content {
  const rectangle = state.scene.camera?.rectangle;
  if (!rectangle) return null;
  const size = Array.isArray(rectangle.size_m) ? rectangle.size_m : [null, null];
  const side = (index: number, label: string) =>
    lengthField(`Side ${label}`, `Side ${label}`, size, index, () => {
      rectangle.size_m = size;
    });
  const remove = smallButton("×", "Remove the rectangle", () => removeMark(0));
  return Object.assign(
    element("ul", "items", element("li", "", element("span", "grow", side(0, "1–2"), side(1, "2–3")), remove)),
    { id: "rectangle" },
  );
}

function placeOf(mark: Mark, number: number): Content {
  const { distances_m: tape, m, px } = mark;
  if (Array.isArray(tape) && tape.length === 0) return "the origin";
  if (Array.isArray(tape))
    return tape.map((_, base) => lengthField(`to ${base + 1}`, `Point ${number} to ${base + 1}`, tape, base, () => {}));
  if (!px || !m) return element("span", "danger", `click it ${m ? "in the footage" : "on the plan"}`);
  return `${fixed(Number(m[0]), 2)}, ${fixed(Number(m[1]), 2)} m`;
}

function markRow(mark: Mark, index: number): HTMLElement {
  const { fit, marks: fitted = [] } = state.appraisal?.ground ?? {};
  const miss = fit?.residual_m === null ? null : (fitted[index]?.miss_m ?? null);
  return element(
    "li",
    "",
    element("span", "badge", `${index + 1}`),
    element("span", "grow", placeOf(mark, index + 1)),
    miss !== null && element("span", miss > DOUBTFUL_MISS_M ? "size danger" : "size", centimetres(miss)),
    smallButton("×", `Remove point ${index + 1}`, () => removeMark(index)),
  );
}

function judgement({ residual_m, slip, height_m, step_m }: Fit): Content {
  const residual =
    residual_m === null
      ? allMarks().length > 0 &&
        remark("doubt", "No residual yet: four points always fit. A fifth and a sixth would show a mistake.")
      : remark(residual_m > DOUBTFUL_MISS_M ? "doubt" : "good", `Residual ${centimetres(residual_m)}`);
  return [
    residual,
    slip !== null &&
      slip > DOUBTFUL_SLIP &&
      remark(
        "doubt",
        `Clicks that are one pixel off would change lengths by ${percent(slip)}. Spread the points wider.`,
      ),
    note(
      step_m === null
        ? "No grid can be drawn, so the scale is probably wrong. "
        : `The grid has ${step_m}\u00a0m squares and should lie flat on the floor. `,
      height_m !== null &&
        `Drag the figure by its feet next to someone, to compare. The camera would be ${fixed(height_m, 1)}\u00a0m up.`,
    ),
  ];
}

/** What is still to do before the points can give a scale, or null. */
export function unfinishedScale(): string | null {
  const fitted = state.appraisal?.ground.marks ?? [];
  const unplaced = fitted.findIndex((mark) => !mark.m);
  if (unplaced >= 0 && unplaced < corners().length) return "Give the lengths of the rectangle's sides.";
  const tape = allMarks()[unplaced]?.distances_m;
  if (Array.isArray(tape) && tape.every(Boolean)) return null;
  if (unplaced >= 0) return `Point ${unplaced + 1} ${tape ? "needs its distances" : "is not paired yet"}.`;
  const lacking = 4 - fitted.length;
  return lacking > 0 && lacking < 4 ? `Add at least ${lacking} more ground ${lacking > 1 ? "points" : "point"}.` : null;
}

function ways(): Content {
  const { plan, has_camera_file } = state.setting;
  if (plan)
    return [
      note("Click a spot on the floor in the footage, then the same spot on the plan. Six pairs, far apart, are best."),
      plan.notes.map((text) => note(text)),
      hasOwnAxes()
        ? [
            remark("doubt", "These points were measured without the plan, so they do not share its coordinates."),
            toolRow(button("Pair them with the plan", forgetPlaces)),
          ]
        : toolRow(toolButton("pair", "Pair points")),
    ];
  return [
    note(
      has_camera_file && allMarks().length === 0 && state.appraisal?.ground.fit
        ? "The camera file gives the scale."
        : "Mark a rectangle on the floor whose size you know, or points between which you have measured. Without either, the scale is estimated from people's heights.",
    ),
    toolRow(allMarks().length === 0 && toolButton("rectangle", "Rectangle"), toolButton("tape", "Measured point")),
  ];
}

export function scalePanel(): Content {
  const { fit, fault } = state.appraisal?.ground ?? {};
  const placed = state.appraisal?.ground.marks.filter((mark) => mark.m).length ?? 0;
  const isTold = placed >= 4 || !unfinishedScale();
  const rows = marks().map((mark, index) => markRow(mark, corners().length + index));
  return [
    element("div", "", ways()),
    element("div", "", rectangleRow()),
    Object.assign(element("ul", "items", rows), { id: "marks" }),
    element("div", "", fit ? judgement(fit) : fault && isTold && remark("fault", inScreenWords(fault))),
  ];
}
