// What is drawn over a camera's picture: zones, lines, flows and the places of alerts.

import type { Alert, Camera, Flow, Pixel } from "./status";

type Point = [number, number];

const FLOW_COLOUR = "#ffd23f";
const SITE_COLOUR = "#7fd4ff";
const ALERT_COLOUR = "#ff3b30";

function stroke(pen: CanvasRenderingContext2D, points: Pixel[], colour: string, width: number, isClosed = false) {
  if (points.includes(null)) return;
  pen.beginPath();
  for (const point of points as Point[]) pen.lineTo(...point);
  if (isClosed) pen.closePath();
  pen.lineJoin = pen.lineCap = "round";
  for (const [style, lineWidth] of [
    ["#000a", 1.7 * width],
    [colour, width],
  ] as const) {
    Object.assign(pen, { strokeStyle: style, lineWidth }).stroke();
  }
}

/** The arrow ends at `to`, and is made long enough to be read. */
function drawArrow(pen: CanvasRenderingContext2D, [from, to]: [Pixel, Pixel], colour: string, width: number) {
  if (!from || !to) return;
  const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const along = (turn: number, length: number): Point => [
    to[0] + length * Math.cos(heading + turn),
    to[1] + length * Math.sin(heading + turn),
  ];
  const tail = along(Math.PI, Math.max(Math.hypot(to[0] - from[0], to[1] - from[1]), 7 * width));
  stroke(pen, [tail, to, along(2.6, 3.5 * width), to, along(-2.6, 3.5 * width)], colour, width);
}

function flowWidth({ people }: Flow): number {
  return Math.min(1 + Math.log10(1 + people), 3);
}

/** Above the shape's highest point, and within the picture. */
function drawName(pen: CanvasRenderingContext2D, name: string, outline: Pixel[], [width, height]: Point) {
  const [top] = outline.filter((point) => point !== null).sort((one, other) => one[1] - other[1]);
  if (!top) return;
  const size = width / 32;
  pen.font = `600 ${size}px system-ui, sans-serif`;
  const length = Math.min(pen.measureText(name).width, width / 2);
  const x = Math.max(Math.min(top[0], width - length - size / 4), size / 4);
  const y = Math.max(Math.min(top[1] - size / 2, height - size / 3), size);
  Object.assign(pen, { strokeStyle: "#000c", fillStyle: SITE_COLOUR, lineWidth: size / 4 });
  pen.strokeText(name, x, y, width / 2);
  pen.fillText(name, x, y, width / 2);
}

/** Replaces what the canvas shows. Returns a pen whose units are the video's pixels, and a line's width in those. */
function paint(canvas: HTMLCanvasElement, picture: ImageBitmap, [width]: Point) {
  const pen = Object.assign(canvas, { width: picture.width, height: picture.height }).getContext("2d");
  pen?.drawImage(picture, 0, 0);
  pen?.scale(picture.width / width, picture.width / width);
  return { pen, unit: width / 220 };
}

export function drawCamera(canvas: HTMLCanvasElement, picture: ImageBitmap, camera: Camera) {
  const size = camera.image_size ?? [picture.width, picture.height];
  const { pen, unit } = paint(canvas, picture, size);
  if (!pen) return;
  for (const zone of camera.zones) stroke(pen, zone.outline_px, SITE_COLOUR, 0.6 * unit, true);
  for (const line of camera.lines) {
    stroke(pen, line.outline_px, SITE_COLOUR, unit);
    drawArrow(pen, line.arrow_px, SITE_COLOUR, 0.8 * unit);
  }
  for (const { shown } of camera.alerts) stroke(pen, shown?.outline_px ?? [], ALERT_COLOUR, 1.2 * unit, true);
  for (const flow of camera.flows) drawArrow(pen, flow.arrow_px, FLOW_COLOUR, unit * flowWidth(flow));
  for (const { name, outline_px } of [...camera.zones, ...camera.lines]) drawName(pen, name, outline_px, size);
}

export function drawAlert(canvas: HTMLCanvasElement, picture: ImageBitmap, { shown }: Alert) {
  const { pen, unit } = paint(canvas, picture, shown?.image_size ?? [picture.width, picture.height]);
  if (pen && shown) stroke(pen, shown.outline_px, ALERT_COLOUR, 1.5 * unit, true);
}
