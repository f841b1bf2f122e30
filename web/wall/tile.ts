// One camera on the wall.

import { type Content, element } from "../report/dom";
import { fixed, people, percent } from "../report/numbers";
import { dayParts } from "./day";
import { alertFacts } from "./history";
import { drawCamera } from "./marks";
import { fetchPicture } from "./picture";
import { type Camera, type Day, type Pixel, type State, timeOfDay } from "./status";
import { fill } from "./update";

const PICTURE_MS = 1000;
const MOST_FLOWS = 3;
const ARROWS = "→↘↓↙←↖↑↗";

const HEADLINES: Record<State, string> = {
  live: "Live",
  connecting: "Connecting",
  learning: "Learning",
  blind: "Not measured",
  down: "No signal",
  failed: "Failed",
  ended: "Ended",
};

function figure(className: string, value: string, label: string): HTMLElement {
  return element("div", className, element("b", "", value), element("span", "", label));
}

function figures(camera: Camera): Content {
  const range = camera.count === null ? "" : ` (${fixed(camera.low, 0)}–${fixed(camera.high, 0)})`;
  return [
    element(
      "div",
      "readings",
      figure("count", fixed(camera.count, 0), `people${range}`),
      figure("density", fixed(camera.density_per_m2, 1), "/m² at the densest"),
      figure("speed", fixed(camera.speed_m_s, 1), "m/s"),
    ),
    camera.level_of_service &&
      element("p", "service", `Densest spot: ${camera.level_meaning} (level ${camera.level_of_service} of A to F)`),
  ];
}

/** As it points in the picture; `turn` is 4 for the opposite way. */
function arrow([from, to]: [Pixel, Pixel], turn = 0): string {
  if (!from || !to) return "";
  return ARROWS[(Math.round((4 * Math.atan2(to[1] - from[1], to[0] - from[0])) / Math.PI) + 8 + turn) % 8];
}

function flows(camera: Camera): Content {
  if (camera.density_per_m2 === null) return null;
  if (!camera.sees_motion) {
    const blocked = camera.blocked_alerts.join(", ").toLowerCase();
    return element(
      "p",
      "caution",
      `Motion is unknown: too few frames are analysed. No alert can be raised for ${blocked}.`,
    );
  }
  const largest = [...camera.flows].sort((one, other) => other.people - one.people).slice(0, MOST_FLOWS);
  const words = largest.map(
    (flow) => `${arrow(flow.arrow_px)} ${fixed(flow.people, 0)} at ${fixed(flow.speed_m_s, 1)} m/s`,
  );
  return element("p", "flows", words.length > 0 ? words.join("\u2003") : "No flow");
}

function details(camera: Camera): Content {
  const scale = camera.scale;
  return [
    figures(camera),
    flows(camera),
    camera.zones.map((zone) =>
      element("p", "", `${zone.name}: ${people(zone.people)} people, ${fixed(zone.density_per_m2, 1)} /m²`),
    ),
    camera.lines.map(({ name, arrow_px, forward_per_min, backward_per_min }) => {
      const forward = `${arrow(arrow_px)} ${fixed(forward_per_min, 0)} forward`;
      return element("p", "", `${name}: ${forward}, ${arrow(arrow_px, 4)} ${fixed(backward_per_min, 0)} back a minute`);
    }),
    camera.overloaded &&
      element("p", "caution", `Dropping frames: ${percent(camera.frames_dropped / camera.frames)} so far`),
    scale?.estimated &&
      element("p", "note", `No ground points: the scale is an estimate, ±${percent(scale.uncertainty)}.`),
    camera.caveat && element("p", "note", camera.caveat),
  ];
}

function alerts(camera: Camera): Content {
  const isLost = camera.alerts.length > 0 && camera.state !== "live";
  return [
    isLost && element("p", "alarm lost", "Signal lost during an alert. The danger may go on."),
    camera.alerts.map((alert) =>
      element(
        "div",
        "alarm",
        element("b", "", `${alert.title} since ${timeOfDay(alert.start_time)}`),
        alertFacts(alert),
      ),
    ),
  ];
}

export function cameraTile(name: string) {
  const canvas = Object.assign(element("canvas", ""), { width: 4, height: 3, role: "img", ariaLabel: name });
  const heading = element("h2", "", name);
  const [cover, alarms, body, curve, links] = ["cover", "alarms", "details", "curve", "links"].map((className) =>
    element("div", className),
  );
  const reports = element("details", "reports", element("summary", "", "Reports"), links);
  const view = element("div", "view", canvas, cover);
  const tile = element(
    "article",
    "",
    heading,
    view,
    element("div", "side", alarms, body),
    element("div", "day", curve, reports),
  );
  tile.dataset.name = name;
  let picture: ImageBitmap | null = null;
  let askedMs = -Infinity;
  let latest: Camera;

  async function renewPicture() {
    askedMs = Infinity;
    const fresh = await fetchPicture({ camera: name });
    askedMs = performance.now();
    if (!fresh) return;
    picture?.close();
    picture = fresh;
  }

  async function show(camera: Camera, day: Day | undefined) {
    latest = camera;
    tile.className = `camera ${camera.state}${camera.alerts.length > 0 ? " alerting" : ""}`;
    heading.title = camera.source;
    cover.hidden = camera.state === "live";
    fill(cover, element("b", "", `${HEADLINES[camera.state]} since ${timeOfDay(camera.since)}`), camera.reason);
    fill(alarms, alerts(camera));
    fill(body, details(camera));
    const parts = dayParts(name, day);
    fill(curve, parts.curve);
    fill(links, parts.reports);
    reports.hidden = parts.reports.length === 0;
    const isNew = !picture || ["live", "learning", "blind"].includes(camera.state);
    if (camera.image_size && isNew && performance.now() - askedMs > 0.8 * PICTURE_MS) await renewPicture();
    if (picture) drawCamera(canvas, picture, latest);
  }

  return { element: tile, show };
}
