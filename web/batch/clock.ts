// Times on the site's clock as text. They never pass through the reader's own zone.

import type { Value } from "../report/data";
import { fixed, percent, UNKNOWN } from "../report/numbers";
import type { Period } from "./data";

const DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

export function day(time: string): string {
  const date = new Date(time.slice(0, 10));
  return `${DAYS[date.getUTCDay()]} ${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;
}

export function timeOfDay(time: string): string {
  return time.slice(11, 19).replace(/:00$/, "");
}

export function secondOfDay(time: string): number {
  return Date.parse(`1970-01-01T${time.slice(11, 19)}Z`) / 1000;
}

export function moment(time: string): string {
  return `${day(time)}, ${timeOfDay(time)}`;
}

/** Across a change of the clocks, the offsets tell which hours are meant. */
export function hours({ start, end }: Period): string {
  const offset = (time: string) => (start.slice(-6) === end.slice(-6) ? "" : time.slice(-6));
  return `${timeOfDay(start)}${offset(start)}–${timeOfDay(end)}${offset(end)}`;
}

export function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 120) return `${fixed(seconds, 0)} s`;
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

/** Never rounded up to all, nor down to nothing. */
export function coverage(share: Value): string {
  if (share === null) return UNKNOWN;
  if (share > 0 && share < 0.005) return "under\u00a01\u00a0%";
  return share >= 0.995 && share < 0.9999 ? `${fixed(Math.floor(1000 * share) / 10, 1)}\u00a0%` : percent(share);
}
