// Keeping in step with the server: loading and saving the scene, and asking what it comes to.

import { button } from "../common/chrome";
import { getJson, postJson, type RequestError } from "../common/requests";
import { element } from "../report/dom";
import { change } from "./history";
import { complain, notices } from "./notices";
import type { Appraisal, Learning, Stored } from "./protocol";
import { refresh, state } from "./state";
import { finishSketch } from "./tools";

const CONFLICT = 409;
const LEARNING_POLL_MS = 500;

let revision = "";
let loadings = 0;
/** The lineage of the scene in the file. */
let savedLineage = 0;
let savedText = "";
let saving = Promise.resolve();
let appraisedText = "";
let isAppraising = false;
let learningTimer = 0;

export const isSaved = () => JSON.stringify(state.scene) === savedText && !state.sketch;

export async function load() {
  const stored = await getJson<Stored>("/scene");
  stored.scene.image_size ??= state.setting.size;
  revision = stored.revision;
  savedText = JSON.stringify(stored.scene);
  followLearning();
  return stored.scene;
}

/** It can be undone, which brings this page's version back. */
async function reload() {
  const scene = await load();
  notices.hide();
  state.selected = null;
  savedLineage = ++loadings;
  change(() => Object.assign(state, { scene, lineage: savedLineage }));
}

function download() {
  const file = new Blob([`${JSON.stringify(state.scene, null, 1)}\n`], { type: "application/json" });
  Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: "scene.json" }).click();
}

async function store() {
  const [text, lineage] = [JSON.stringify(state.scene), state.lineage];
  try {
    ({ revision } = await postJson<Stored>("/scene", { scene: state.scene, revision }));
    [savedText, savedLineage] = [text, lineage];
    notices.hide();
    await followLearning();
  } catch (error) {
    const isConflict = (error as RequestError).status === CONFLICT;
    const loader = isConflict && button("Load that file", () => reload().catch(complain));
    complain(error as Error, loader, button("Download my version", download));
  }
  refresh();
}

function overwrite() {
  saving = saving.then(store);
}

export function save() {
  finishSketch();
  if (state.lineage === savedLineage) return overwrite();
  const warning =
    "Not saved: Undo or Redo has led to a version that lacks the changes made elsewhere. Saving it erases those.";
  complain(new Error(warning), button("Erase them and save", overwrite), button("Download my version", download));
}

async function followLearning() {
  state.learning = await getJson<Learning>("/learning").catch(() => null);
  clearTimeout(learningTimer);
  if (state.learning?.is_busy) learningTimer = window.setTimeout(followLearning, LEARNING_POLL_MS);
  refresh();
}

/** One request at a time, so that a drag never queues them up. */
export async function appraise() {
  const question = { scene: state.scene, figure_px: state.figure };
  const text = JSON.stringify(question);
  if (isAppraising || text === appraisedText) return;
  [isAppraising, appraisedText] = [true, text];
  document.body.ariaBusy = "true";
  try {
    state.appraisal = await postJson<Appraisal>("/appraisal", question);
  } catch (error) {
    complain(error as Error, button("Download my version", download));
  }
  isAppraising = false;
  document.body.ariaBusy = "false";
  refresh();
}
