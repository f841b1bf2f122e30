// Notices on the monitor, with what only the researcher uses: entering the headset, notes, and stopping a trial.

import { banner, button } from "../common/chrome";
import { element } from "../report/dom";
import type { Notice, Situation } from "./notices";

const LONGEST_NOTE = 1000;

export interface ScreenHandlers {
  proceed(): void;
  enterHeadset(): void;
  feelsSick(): void;
  note(text: string): void;
  draft(text: string): void;
  stop(): void;
  repeat(): void;
  welcomeNext(): void;
}

export class Screens {
  readonly warning = banner();
  offersHeadset = false;
  private readonly holder = element("main", "");
  private readonly notes = Object.assign(element("textarea", ""), { maxLength: LONGEST_NOTE, rows: 3 });

  constructor(private readonly handlers: ScreenHandlers) {
    this.notes.oninput = () => handlers.draft(this.notes.value.trim());
    this.notes.onchange = () => this.sendNote();
    document.body.append(this.warning.element, this.holder);
  }

  /** A note is sent as soon as it is finished, and its box is then free for another. */
  sendNote(): void {
    const text = this.notes.value.trim();
    this.notes.value = "";
    this.notes.placeholder = text ? `Saved: ${text}` : this.notes.placeholder;
    if (text) this.handlers.note(text);
  }

  show(notice: Notice | null, { phase, trial, end, feltSick, inHeadset, finished, hasNext }: Situation): void {
    const { handlers } = this;
    document.body.dataset.phase = phase;
    // The server has the draft, which must not pass for a note on a later trial.
    if (phase !== "ended") Object.assign(this.notes, { value: "", placeholder: "" });
    const participant = phase === "done" ? finished : trial?.participant;
    if (phase === "running" || !notice) {
      const hint = notice && element("p", "hint", element("b", "", notice.title), ". ", notice.text);
      const advice = !inHeadset && element("span", "", "Click the scene to look with the mouse.");
      this.holder.replaceChildren(
        ...(hint ? [hint] : []),
        element("p", "tools", advice, button("Stop this trial", handlers.stop)),
      );
      return;
    }
    const controls = notice.controls.map(([control, does]) => [element("dt", "", control), element("dd", "", does)]);
    const mayEnter = this.offersHeadset && !inHeadset && (phase === "waiting" || phase === "ended");
    const card = element(
      "div",
      "card",
      element("p", "brand", participant ? `Participant ${participant}` : "Throng"),
      element("h1", "", notice.title),
      element("p", "", notice.text),
      controls.length > 0 && element("dl", "", controls),
      phase === "ended" && element("label", "", "Notes on this trial", this.notes),
      element(
        "p",
        "actions",
        notice.action && button(notice.action, handlers.proceed, "primary"),
        mayEnter && Object.assign(button("Enter the headset", handlers.enterHeadset), { id: "enter" }),
        phase === "ended" && !feltSick && button("I felt motion sick", handlers.feelsSick),
        phase === "ended" && end?.may_repeat && button("Repeat this trial", handlers.repeat),
        phase === "done" && hasNext && button("Next participant", handlers.welcomeNext),
      ),
    );
    this.holder.replaceChildren(Object.assign(card, { role: "dialog", ariaLabel: notice.title }));
  }
}
