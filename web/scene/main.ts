// The scene editor. It takes clicks and draws; src/editor works out all that they come to.

import "../common/style.css";
import "./style.css";

import { button, topBar } from "../common/chrome";
import { getJson } from "../common/requests";
import { element } from "../report/dom";
import { patch } from "./controls";
import { film, showFrame, stepFrames } from "./film";
import { findHeads } from "./found_heads";
import { abandonSketch, canRedo, canUndo, redo, undo } from "./history";
import { allMarks } from "./marks";
import { complain, notices } from "./notices";
import { extentOf, paintFootage, paintPlan } from "./paint";
import { Pane } from "./pane";
import type { Appraised, Point, Setting } from "./protocol";
import { appraise, isSaved, load, save } from "./server";
import { adoptPlan, removeShape } from "./shapes";
import { onRefresh, pictureSize, refresh, type Space, state } from "./state";
import { hint, openStep, sidebar } from "./steps";
import { choose, click, finishSketch, handles, magnets } from "./tools";

/** Round the shapes and ground points, the plan view leaves this much room to draw more. */
const ROOM_M = 3;

/** The corners of the box round all that has been marked; none if nothing has a place on the ground. */
function markedGround(): Point[][] {
  const { shapes = {}, ground, walkable } = state.appraisal ?? {};
  const paths = [
    ...Object.values<Appraised[]>(shapes).flatMap((list) => list.flatMap(({ m }) => m)),
    ...(state.scene.walkable ? (walkable?.m ?? []) : []),
    ground?.marks.flatMap(({ m }) => (m ? [m] : [])) ?? [],
  ];
  const [low, high] = extentOf(paths);
  return low[0] <= high[0] ? [[low.map((at) => at - ROOM_M), high.map((at) => at + ROOM_M)] as Point[]] : [];
}

/** The plan, or else what has been marked, or else the ground in view. */
function planExtent(): [Point, Point] {
  const { plan } = state.setting;
  const drawn = plan && [...plan.rooms.flatMap(({ rings }) => rings), ...plan.solid];
  const paths = [drawn, markedGround(), state.appraisal?.view_m].find((found) => found?.length);
  return extentOf(
    paths ?? [
      [
        [0, 0],
        [10, 10],
      ],
    ],
  );
}

function paneOf(space: Space): Pane {
  const isPlan = space === "m";
  return new Pane(space, isPlan ? (state.setting.plan?.name ?? "From above") : "", {
    extent: isPlan ? planExtent : () => [[0, 0], pictureSize()],
    isUpwards: () => isPlan && (state.setting.plan !== null || !state.appraisal?.ground.is_left_handed),
    handles: () => handles(space),
    magnets: () => magnets(space),
    click: (at, isRepeated) => click(space, at, isRepeated),
    paint: isPlan ? paintPlan : paintFootage,
  });
}

function header(): HTMLElement {
  return topBar(
    "scene editor",
    state.setting.video,
    Object.assign(element("span", "status", isSaved() ? "" : "unsaved changes · ", state.setting.path), {
      role: "status",
    }),
    Object.assign(button("Undo", undo), { disabled: !canUndo(), title: "Ctrl+Z" }),
    Object.assign(button("Redo", redo), { disabled: !canRedo(), title: "Ctrl+Shift+Z" }),
    Object.assign(button("Save", save, isSaved() ? "" : "primary"), { title: "Ctrl+S" }),
  );
}

const hasPlanView = () => Boolean(state.setting.plan || state.appraisal?.ground.fit || state.appraisal?.walkable);

function guidance(): HTMLElement {
  const toggle = (label: string, key: "showsGrid" | "showsPlan", disabled: boolean) => {
    const oninput = () => {
      state[key] = !state[key];
      refresh();
    };
    return element(
      "label",
      "",
      Object.assign(element("input", ""), { type: "checkbox", checked: state[key], disabled, oninput }),
      label,
    );
  };
  return element(
    "div",
    "guidance",
    element("p", "grow", hint()),
    toggle("Grid", "showsGrid", !state.appraisal?.ground.fit),
    toggle("Plan", "showsPlan", !hasPlanView()),
  );
}

function cancel() {
  const tool = state.sketch || state.step === "count" ? state.tool : null;
  abandonSketch();
  choose(state.step, tool);
}

function remove() {
  if (state.sketch) undo();
  else if (state.selected) removeShape(state.selected.list, state.selected.index);
}

function takeKey(event: KeyboardEvent) {
  const name = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key.toLowerCase()}`;
  const { target } = event;
  const frames = event.shiftKey ? Math.ceil(state.setting.fps) : 1;
  const whileTyping = { "ctrl+s": save, enter: () => (target as HTMLElement).blur() };
  const actions: Record<string, (() => void) | undefined> =
    target instanceof HTMLInputElement && target.type === "text"
      ? whileTyping
      : {
          "ctrl+s": save,
          "ctrl+z": event.shiftKey ? redo : undo,
          "ctrl+y": redo,
          enter: state.sketch ? finishSketch : undefined,
          escape: cancel,
          delete: remove,
          backspace: remove,
          arrowleft: () => stepFrames(-frames),
          arrowright: () => stepFrames(frames),
        };
  if (actions[name]) event.preventDefault();
  actions[name]?.();
}

async function start() {
  state.setting = await getJson<Setting>("/setting");
  state.scene = await load();
  const { plan, video } = state.setting;
  document.title = `${video}: scene editor`;
  state.figure = [pictureSize()[0] / 2, pictureSize()[1] * 0.75];
  state.showsPlan = plan !== null;

  const [footage, above] = [paneOf("px"), paneOf("m")];
  const live = [header, sidebar, guidance].map((make) => ({ make, shown: make() }));
  const [top, side, guide] = live.map(({ shown }) => shown);
  const desk = element("div", "desk", guide, element("div", "panes", footage.element, above.element), film());
  document.body.append(top, notices.element, element("div", "editor", side, desk));
  onRefresh(() => {
    findHeads();
    for (const { make, shown } of live) patch(shown, make());
    above.element.hidden = !state.showsPlan || !hasPlanView() || state.step === "count";
    document.body.classList.toggle("armed", state.tool !== null);
    footage.repaint();
    above.repaint();
    appraise();
  });
  addEventListener("keydown", takeKey);
  addEventListener("beforeunload", (event) => isSaved() || event.preventDefault());

  if (plan && allMarks().length === 0 && !state.scene.walkable && !state.scene.floor?.length) adoptPlan(plan);
  openStep("scale");
  await showFrame(1);
}

document.body.append(notices.element);
start().catch(complain);
