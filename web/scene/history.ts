// Changes to the scene, which can be undone and redone.

import type { Scene } from "./protocol";
import { refresh, state } from "./state";

/** A sketch belongs to its step and tool, which come back with it. */
type Snapshot = { text: string; lineage: number } & Partial<Pick<typeof state, "sketch" | "step" | "tool">>;

const past: Snapshot[] = [];
const future: Snapshot[] = [];
let lastGesture: unknown;

function snapshot(): Snapshot {
  const { scene, lineage, sketch, step, tool } = state;
  return { text: JSON.stringify(scene), lineage, ...(sketch && { sketch, step, tool }) };
}

/** Changes of one `gesture`, such as a drag or the typing of a name, are undone together. */
export function change(edit: (scene: Scene) => void, gesture?: unknown) {
  const before = { ...snapshot(), sketch: null };
  edit(state.scene);
  if (JSON.stringify(state.scene) !== before.text) {
    if (gesture === undefined || gesture !== lastGesture) past.push(before);
    future.length = 0;
    lastGesture = gesture;
  }
  refresh();
}

/** Drops the shape that is being drawn, in such a way that Undo brings it back. */
export function abandonSketch() {
  if (!state.sketch) return;
  past.push(snapshot());
  lastGesture = undefined;
  state.sketch = null;
}

function travel(from: Snapshot[], to: Snapshot[]) {
  const wanted = from.pop();
  if (!wanted) return;
  to.push(snapshot());
  const { text, ...rest } = wanted;
  Object.assign(state, { scene: JSON.parse(text), selected: null, sketch: null }, rest);
  state.refused.clear();
  lastGesture = undefined;
  refresh();
}

export function undo() {
  if (!state.sketch) return travel(past, future);
  state.sketch.points.pop();
  if (state.sketch.points.length === 0) state.sketch = null;
  refresh();
}

export const redo = () => travel(future, past);
export const canUndo = () => past.length > 0 || state.sketch !== null;
export const canRedo = () => future.length > 0;
