// The wall: every camera, worst first, beside the recent alerts. It asks the server twice a second, and shows nothing
// as current that is not.

import "../common/style.css";
import "./style.css";
import { banner, topBar } from "../common/chrome";
import { RequestError, request } from "../common/requests";
import { element } from "../report/dom";
import { alertHistory, needsOperator } from "./history";
import { alarmSound } from "./sound";
import { type Day, type Output, type PastAlert, type Status, timeOfDay } from "./status";
import { cameraTile } from "./tile";
import { arrange } from "./update";

const POLL_MS = 500;
const ALERTS_MS = 2000;
const DAY_MS = 10_000;
const PATIENCE_MS = 4000;
const UNAUTHORIZED = 401;

/** A slower answer of the server's, which is asked for again once it is old. */
function cached<Answer>(path: string, lifeMs: number, answer: Answer) {
  let askedMs = -Infinity;
  return {
    expire() {
      askedMs = -Infinity;
    },
    async get(): Promise<Answer> {
      if (performance.now() - askedMs < lifeMs) return answer;
      askedMs = performance.now();
      answer = await ask<Answer>(path);
      return answer;
    },
  };
}

const pastAlerts = cached<PastAlert[]>("alerts", ALERTS_MS, []);
const pastDays = cached<Record<string, Day>>("day", DAY_MS, {});
const tiles = new Map<string, ReturnType<typeof cameraTile>>();
const wall = element("div", "wall");
const history = alertHistory(pastAlerts.expire);
const desk = element("div", "desk", wall, history.element);
const clock = element("p", "clock");
const sound = alarmSound();
const faults = banner();
const bar = topBar("wall", "", sound.element, clock);
let lastTime = "";
let lastAlerts = "";

async function ask<Answer>(path: string): Promise<Answer> {
  return (await request(path, { signal: AbortSignal.timeout(PATIENCE_MS) })).json();
}

function counted(count: number, one: string, many: string): string[] {
  return count > 0 ? [`${count} ${count === 1 ? one : many}`] : [];
}

function headline({ cameras }: Status, alerts: PastAlert[]): string {
  const open = cameras.reduce((sum, camera) => sum + camera.alerts.length, 0);
  const missed = alerts.filter((alert) => alert.end_time && !alert.acknowledged).length;
  const live = cameras.filter((camera) => camera.state === "live").length;
  return [
    ...counted(open, "alert", "alerts"),
    ...counted(missed, "earlier alert to acknowledge", "earlier alerts to acknowledge"),
    `${live} of ${cameras.length} cameras measured`,
  ].join(", ");
}

function showHeadline(words: string) {
  bar.querySelector("h1")?.replaceChildren(words);
  document.title = `${words} – Throng`;
}

function trouble(output: Output, name: string): string[] {
  const lost = counted(output.lost, "was given up", "were given up").map((words) => `${name}: ${words}.`);
  return output.fault ? [`${output.fault} (${output.waiting} waiting).`, ...lost] : lost;
}

function showTroubles(status: Status) {
  const troubles = [
    ...status.outputs.flatMap((output) => trouble(output, output.name)),
    ...status.cameras.flatMap((camera) => trouble(camera.runs, `Runs of ${camera.name}`)),
    ...status.cameras.flatMap((camera) => trouble({ ...camera.run_log, lost: 0 }, camera.name)),
  ];
  if (troubles.length > 0) faults.show(troubles.map((words) => element("p", "", words)));
  else faults.hide();
}

function showCameras({ cameras }: Status, days: Record<string, Day>) {
  const order = cameras.map((camera) => {
    const tile = tiles.get(camera.name) ?? cameraTile(camera.name);
    tiles.set(camera.name, tile);
    void tile.show(camera, days[camera.name]);
    return tile.element;
  });
  arrange(wall, order);
  const places = cameras.length + cameras.filter((camera) => camera.alerts.length > 0).length;
  const columns = Math.max(Math.round(Math.sqrt(1.4 * places)), 2);
  wall.style.setProperty("--columns", String(columns));
  wall.style.setProperty("--rows", String(Math.ceil(places / columns)));
}

async function refresh() {
  const status = await ask<Status>("status");
  const open = status.cameras.flatMap((camera) => camera.alerts.map((alert) => alert.id + camera.state)).join();
  if (open !== lastAlerts) pastAlerts.expire();
  lastAlerts = open;
  const [alerts, days] = await Promise.all([pastAlerts.get(), pastDays.get()]);
  showCameras(status, days);
  history.show(alerts, status.time, days);
  showHeadline(headline(status, alerts));
  showTroubles(status);
  lastTime = clock.textContent = timeOfDay(status.time);
  desk.classList.remove("stale");
  sound.update(alerts.some(needsOperator));
}

function showFailure(error: unknown) {
  const isLockedOut = error instanceof RequestError && error.status === UNAUTHORIZED;
  const cause = isLockedOut
    ? "The watch is running, but with a new token since its restart. Open the address that it printed; with --token-file the address stays the same."
    : "The watch does not answer.";
  showHeadline(isLockedOut ? "Open the new address" : "Not watching");
  faults.show(`${cause} Nothing here is current${lastTime && `: it is as of ${lastTime}`}.`);
  desk.classList.add("stale");
  pastAlerts.expire();
  pastDays.expire();
  sound.update(true);
}

async function poll() {
  await refresh().catch(showFailure);
  window.setTimeout(poll, POLL_MS);
}

document.body.append(bar, faults.element, desk);
void poll();
