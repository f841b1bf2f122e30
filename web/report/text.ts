// Numbers and times as text.

import { type Period, report, type Value } from "./data";
import { type Content, element } from "./dom";
import { fixed, percent, UNKNOWN } from "./numbers";

const DAY_S = 86400;

/** Time into the input, or the time of day if the run has a clock. */
export function time(seconds: Value, withSeconds = true): string {
  if (seconds === null) return UNKNOWN;
  const hasClock = report.clock_s !== null;
  const total = Math.trunc((report.clock_s ?? 0) + seconds);
  const day = Math.floor(total / DAY_S);
  const whole = hasClock ? total - day * DAY_S : total;
  const part = (unit: number) => Math.floor(Math.abs(whole) / unit);
  const two = (value: number) => String(value).padStart(2, "0");
  const sign = whole < 0 ? "-" : "";
  const last = `:${two(part(1) % 60)}`;
  if (!hasClock && part(3600) === 0 && report.end_s < 3600) return `${sign}${part(60)}${last}`;
  if (!hasClock) return `${sign}${part(3600)}:${two(part(60) % 60)}${last}`;
  const date = day > 0 && report.end_s > DAY_S / 2 ? ` (day ${day + 1})` : "";
  return `${two(part(3600))}:${two(part(60) % 60)}${withSeconds ? last : ""}${date}`;
}

export function period({ start_s, end_s }: Period): string {
  return `${time(start_s)}–${time(end_s)}`;
}

export function place(at: [number, number] | null): string {
  return at ? `${fixed(at[0], 1)}, ${fixed(at[1], 1)}` : UNKNOWN;
}

/** The mark beside a figure that rests on an estimated scale. Its error doubles where metres are squared. */
export function estimated(power: 1 | 2 = 1): Content {
  const { estimate, length_error, area_error } = report.scale;
  if (!estimate) return null;
  const share = power === 1 ? length_error : area_error;
  const error = share === null ? "" : ` ±${percent(share)}`;
  return [" ", Object.assign(element("span", "estimate", `est.${error}`), { title: estimate })];
}

export function placeOn(at: [number, number] | null, level: string | null): string {
  return level === null ? place(at) : `${place(at)} on ${level}`;
}
