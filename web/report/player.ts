// The plan view that plays: people as dots with trails or, where there are no tracks, the field as arrows.

import { type Key, type Playback, report, type Value } from "./data";
import { type Content, element, note } from "./dom";
import { fixed } from "./numbers";
import { legend, stage } from "./picture";
import { COLOURS } from "./plot";
import { estimated, time } from "./text";

const SHARPNESS = 2;
const TRAIL_S = 2.5;
const BODY_RADIUS_M = 0.17;
const RATES = [1, 4, 16, 64, 256];

function flowColour(id: number): string {
  return (report.flows.items[id - 1] ?? report.other_ways).colour;
}

/** How many people were drawn singly, and how many of them lie beyond the picture. */
interface Drawn {
  people: number;
  beyond: number;
}

/** Draws a moment, given in steps. */
type Painter = (pen: CanvasRenderingContext2D, step: number) => Drawn | null;

function dot(pen: CanvasRenderingContext2D, x: number, y: number, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function trackPainter({ tracks = [], grain, metre, step_s }: Playback): Painter {
  const paths = tracks.map(({ first, flow, grouped, moves }) => {
    const places = Float32Array.from(moves);
    for (let i = 2; i < places.length; i++) places[i] += places[i - 2];
    return { first, last: first + places.length / 2 - 1, places, grouped, colour: flowColour(flow) };
  });
  return (pen, step) => {
    pen.lineWidth = 1.5 * grain;
    const present = paths.filter(({ first, last }) => first <= step && Math.floor(step) <= last);
    const [width, height] = [pen.canvas.width, pen.canvas.height].map((side) => (side * grain) / SHARPNESS);
    let beyond = 0;
    for (const { first, last, places, grouped, colour } of present) {
      const now = Math.floor(step) - first;
      const next = Math.min(now + 1, last - first);
      const [x, y] = [0, 1].map((i) => places[2 * now + i] + (step % 1) * (places[2 * next + i] - places[2 * now + i]));
      if (x < 0 || y < 0 || x > width || y > height) beyond++;
      pen.beginPath();
      for (let i = Math.max(now - Math.round(TRAIL_S / step_s), 0); i <= now; i++)
        pen.lineTo(places[2 * i], places[2 * i + 1]);
      pen.lineTo(x, y);
      pen.strokeStyle = `${colour}59`;
      pen.stroke();
      pen.fillStyle = colour;
      dot(pen, x, y, Math.max(BODY_RADIUS_M * metre, 4.5 * grain));
      pen.strokeStyle = grouped ? COLOURS.slate : "#fff";
      pen.stroke();
    }
    return { people: present.length, beyond };
  };
}

function fieldPainter({ parcels = [], grain, metre, step_s, cell = 1 }: Playback): Painter {
  const arrowS = Math.min(1, (0.7 * cell) / metre);
  return (pen, step) => {
    const list = parcels[Math.floor(step)] ?? [];
    const elapsed = ((step % 1) - 0.5) * Math.min(step_s, 1);
    for (let i = 0; i < list.length; i += 6) {
      const [x0, y0, dx, dy, hundredths, flow] = list.slice(i, i + 6);
      const [x, y] = [x0 + dx * elapsed, y0 + dy * elapsed];
      const radius = Math.min(Math.max(BODY_RADIUS_M * metre, 2 * grain) * Math.sqrt(hundredths / 100), cell / 3);
      pen.fillStyle = pen.strokeStyle = flowColour(flow);
      pen.lineWidth = Math.min(radius, 1.5 * grain);
      pen.beginPath();
      pen.moveTo(x - dx * arrowS, y - dy * arrowS);
      pen.lineTo(x, y);
      pen.stroke();
      dot(pen, x, y, radius);
    }
    return null;
  };
}

function controls(playback: Playback, show: (step: number) => void): HTMLElement {
  const { start_s, step_s, steps } = playback;
  const last = steps - 1;
  const button = element("button", "", "Play");
  const slider = Object.assign(element("input", ""), { type: "range", max: `${last}`, step: "any", ariaLabel: "Time" });
  const clock = Object.assign(element("output", ""), { ariaLive: "off" });
  const rates = RATES.filter((rate) => rate === 1 || rate < (steps * step_s) / 3);
  const rate = Object.assign(element("select", ""), { ariaLabel: "Speed of playback" });
  rate.append(...rates.map((value) => new Option(`${value}×`, `${value}`, false, value <= 4 * step_s)));
  let request = 0;

  const goTo = (step: number) => {
    const seconds = start_s + step * step_s;
    const isUnobserved = report.timeline.gaps.some((gap) => gap.start_s <= seconds && seconds < gap.end_s);
    slider.valueAsNumber = step;
    clock.value = time(seconds) + (isUnobserved ? " unobserved" : "");
    slider.ariaValueText = clock.value;
    show(step);
  };
  const pause = () => {
    cancelAnimationFrame(request);
    request = 0;
    button.textContent = "Play";
  };
  const advance = (before: number) => {
    request = requestAnimationFrame(() => {
      const now = performance.now();
      const step = Math.min(slider.valueAsNumber + (((now - before) / 1000) * Number(rate.value)) / step_s, last);
      goTo(step);
      if (step < last) advance(now);
      else pause();
    });
  };
  button.onclick = () => {
    if (request) return pause();
    if (slider.valueAsNumber >= last) goTo(0);
    button.textContent = "Pause";
    advance(performance.now());
  };
  slider.oninput = () => goTo(slider.valueAsNumber);

  // At rest, and so on paper, it shows the busiest moment.
  goTo(Math.max(Math.min(Math.round(((report.summary.people_peak_time_s ?? start_s) - start_s) / step_s), last), 0));
  return element("div", "controls", button, slider, clock, rate);
}

function keysOf({ tracks }: Playback): Key[] {
  const keys = report.flows.items.map(({ id, colour }): Key => ({ mark: "dot", colour, label: `flow ${id}` }));
  keys.push({ mark: "dot", colour: report.other_ways.colour, label: "in no flow" });
  if (tracks && report.summary.groups) keys.push({ mark: "ring", colour: COLOURS.slate, label: "in a group" });
  return keys;
}

/** The count can differ from the dots: it also holds people whom no track follows. */
function presence(counted: Value, drawn: Drawn | null): string {
  const whole = (count: number) => `${fixed(count, 0)} ${count === 1 ? "person" : "people"}`;
  if (!drawn) return counted === null ? "" : `About ${whole(counted)}.`;
  const beyond = drawn.beyond > 0 ? `, ${drawn.beyond} beyond the edge of the plan` : "";
  if (counted === null || counted === drawn.people) return `${whole(drawn.people)}${beyond}.`;
  return `About ${whole(counted)} counted, and ${fixed(drawn.people, 0)} followed${beyond}.`;
}

export function player(): Content {
  const { playback } = report;
  const plan = report.pictures.plan;
  const canvas = element("canvas", "");
  const pen = canvas.getContext("2d");
  if (!playback || !plan || !pen) return null;
  canvas.width = SHARPNESS * plan.width;
  canvas.height = SHARPNESS * plan.height;
  pen.scale(SHARPNESS / playback.grain, SHARPNESS / playback.grain);
  pen.lineCap = pen.lineJoin = "round";
  const paint = playback.tracks ? trackPainter(playback) : fieldPainter(playback);
  const present = element("strong", "present");
  const show = (step: number) => {
    pen.clearRect(0, 0, plan.width * playback.grain, plan.height * playback.grain);
    present.textContent = presence(playback.people[Math.floor(step)] ?? null, paint(pen, step));
  };
  const caption = note(
    present,
    " ",
    playback.tracks ? "Each person, seen from above." : "The crowd, seen from above; larger dots are more people.",
    !playback.is_whole && " The run is too long to play whole, so this is the period around its peak.",
    estimated(),
  );
  const below = element("figcaption", "", controls(playback, show), legend(keysOf(playback)), caption);
  return element("figure", "player", stage(plan, canvas), below);
}
