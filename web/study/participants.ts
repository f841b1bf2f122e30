// Each participant's trials. Their charts are made only when they are opened.

import { folded } from "../common/folded";
import { block, type Column, type Content, element, note, sideBySide, table } from "../report/dom";
import { fixed, UNKNOWN } from "../report/numbers";
import { trialCourses } from "./curves";
import { type Quantity, study, type Trial } from "./data";
import { ways } from "./plan";
import { figure, MEASURE_COLUMN } from "./pooled";

function label({ number, name, attempt, status }: Trial): Content {
  const mark = status !== "finished" && status !== name && [" ", element("span", "estimate", status)];
  return [`${number}.\u00a0${name}${attempt > 1 ? `, attempt\u00a0${attempt}` : ""}`, mark];
}

function doorOf({ door, door_used_before }: Trial): string {
  return (door ?? UNKNOWN) + (door_used_before ? " (again)" : "");
}

function figures(trials: Trial[]): HTMLElement {
  const rows = study.measures.filter(({ key }) => trials.some(({ measures }) => measures[key] !== null));
  const door: Quantity = { key: "", title: "Door", unit: "", decimals: 0, topic: "movement" };
  const column = (trial: Trial): Column<Quantity> => ({
    title: label(trial),
    cell: ({ key, decimals }) => (key ? figure(trial.measures[key], decimals) : doorOf(trial)),
  });
  return table([door, ...rows], [MEASURE_COLUMN, ...trials.map(column)]);
}

function participant(id: string): HTMLElement {
  const trials = study.trials.filter((trial) => trial.participant === id);
  const staged = trials.filter(({ status }) => status !== "training");
  const doors = staged.map((trial) => (trial.status === "finished" ? doorOf(trial) : trial.status)).join(" · ");
  const courses = (trial: Trial) =>
    block(label(trial), trialCourses(trial, staged), trial.remarks && note(`Note: ${trial.remarks}.`));
  const details = folded([id, element("span", "unit", doors)], () =>
    element("div", "stack", figures(trials), sideBySide(staged.map(courses), ways("Ways", staged))),
  );
  details.classList.add("participant");
  return details;
}

export function participants(): Content {
  return element("div", "", [...new Set(study.trials.map((trial) => trial.participant))].map(participant));
}

export function notes(): Content {
  const rows = study.trials.flatMap((trial) => trial.notes.map((noted) => ({ trial, ...noted })));
  return (
    rows.length > 0 &&
    table(rows, [
      { title: "Participant", isText: true, cell: ({ trial }) => trial.participant },
      { title: "Trial", isText: true, cell: ({ trial }) => label(trial) },
      { title: "Time, s", cell: ({ time_s }) => fixed(time_s, 1) },
      { title: "Kind", isText: true, cell: ({ kind }) => kind },
      { title: "Text", isText: true, cell: ({ text }) => text },
    ])
  );
}
