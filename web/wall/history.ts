// The list of recent alerts, each with its picture and a button to acknowledge it.

import { button } from "../common/chrome";
import { postJson } from "../common/requests";
import { type Content, element } from "../report/dom";
import { drawAlert } from "./marks";
import { fetchPicture } from "./picture";
import { type Alert, type Day, type PastAlert, reportAddress, timeOfDay } from "./status";
import { arrange, fill } from "./update";

/** The place, the worst value and the threshold. */
export function alertFacts({ shown }: Alert): Content {
  return [
    shown?.place && element("p", "place", shown.place),
    shown && element("p", "", `Up to ${shown.worst} (alert from ${shown.threshold})`),
  ];
}

/** An alert that is over was seen to be safe. One that was cut short was not, and calls for someone until then. */
export function needsOperator(alert: PastAlert): boolean {
  return !alert.acknowledged && (alert.end_time === null || alert.cut_short);
}

function course(alert: PastAlert, today: string): Content {
  const day = alert.start_time.startsWith(today) ? "" : `${alert.start_time.slice(0, 10)} `;
  const start = day + timeOfDay(alert.start_time);
  const end = alert.end_time && timeOfDay(alert.end_time);
  return [
    element("p", "period", end ? `${start} to ${end}${alert.cut_short ? "" : ", over"}` : `Since ${start}, still open`),
    alert.cut_short && element("p", "lost", "Cut short: the place was not seen to be safe."),
    alert.signal_lost && element("p", "lost", `Signal lost during the alert, at ${timeOfDay(alert.signal_lost)}.`),
  ];
}

function entry(id: string, changed: () => void) {
  const canvas = Object.assign(element("canvas", "thumbnail"), {
    role: "img",
    ariaLabel: "When it was raised",
    hidden: true,
  });
  const [words, receipt] = [element("div", "words"), element("p", "receipt")];
  // If this fails, the button stays, and the page says what is wrong with the watch.
  const acknowledge = button("Acknowledge", () => postJson("acknowledge", { id }).then(changed, changed), "primary");
  const item = element("li", "", canvas, words, element("div", "actions", acknowledge, receipt));
  canvas.onclick = () => item.toggleAttribute("data-enlarged");
  let picture: Promise<ImageBitmap | null> | null = null;
  let drawn = "";

  async function show(alert: PastAlert, today: string, hasReport: boolean) {
    item.className = `${alert.end_time ? "ended" : "open"}${alert.cut_short ? " cut" : ""}${alert.acknowledged ? "" : " new"}`;
    fill(words, element("h3", "", `${alert.camera}: ${alert.title}`), course(alert, today), alertFacts(alert));
    acknowledge.hidden = Boolean(alert.acknowledged);
    const report = Object.assign(element("a", "", "Report"), {
      href: reportAddress(alert.camera, alert.run),
      target: "_blank",
    });
    fill(receipt, alert.acknowledged && `Acknowledged at ${timeOfDay(alert.acknowledged)} `, hasReport && report);
    const outline = JSON.stringify(alert.shown?.outline_px);
    if (!alert.has_picture || outline === drawn) return;
    picture ??= fetchPicture({ alert: id });
    const bitmap = await picture;
    if (bitmap) drawAlert(canvas, bitmap, alert);
    [canvas.hidden, drawn, picture] = bitmap ? [false, outline, picture] : [true, "", null];
  }

  return { element: item, show };
}

/** `changed` is called when the operator has acknowledged one. */
export function alertHistory(changed: () => void) {
  let entries = new Map<string, ReturnType<typeof entry>>();
  const list = element("ol", "");
  const none = element("p", "note", "None so far.");
  const panel = element("aside", "history", element("h2", "history-title", "Recent alerts"), none, list);

  /** `now` is the server's time. */
  function show(alerts: PastAlert[], now: string, days: Record<string, Day>) {
    const order = [...alerts].sort((one, other) => Number(needsOperator(other)) - Number(needsOperator(one)));
    entries = new Map(order.map(({ id }) => [id, entries.get(id) ?? entry(id, changed)]));
    for (const alert of order) {
      void entries.get(alert.id)?.show(alert, now.slice(0, 10), days[alert.camera]?.runs?.includes(alert.run) ?? false);
    }
    arrange(
      list,
      [...entries.values()].map((item) => item.element),
    );
    none.hidden = alerts.length > 0;
  }

  return { element: panel, show };
}
