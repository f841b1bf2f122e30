// The server names things by their place in the scene file, as "lines[1].name". The page calls them what it shows.

import { corners } from "./marks";
import type { List } from "./protocol";
import { KINDS, LISTS, nameOf } from "./shapes";
import { state } from "./state";

const PARTS: Record<string, string> = {
  name: "the name of ",
  distances_m: "the distances of ",
  size_m: "the size of ",
  count: "the number in ",
};

function thingAt(list: string, index: number): string {
  if (list === "camera.rectangle") return "the rectangle";
  if (list === "camera.points") return `point ${corners().length + index + 1}`;
  if (list === "counts") return `the count of frame ${state.scene.counts?.[index]?.frame ?? "?"}`;
  const { noun } = KINDS[list as List];
  const name = nameOf(list as List, index).trim();
  const isTelling = name && state.scene[list as List]?.filter((shape) => shape.name === name).length === 1;
  return isTelling ? `${noun} “${name}”` : `${noun} ${index + 1}`;
}

const PLACE = new RegExp(
  `\\b(camera\\.rectangle|(?:camera\\.points|counts|${LISTS.join("|")})(?=\\[))(?:\\[(\\d+)\\])?(?:\\.(\\w+))?(?:\\[\\d+\\])*`,
  "g",
);

/** One of the server's messages as a sentence, without the examples of JSON that it gives to those who write files. */
export function inScreenWords(message: string): string {
  const text = message
    .replace(/^has /, "the scene has ")
    .replace(PLACE, (_, list, index, part) => (PARTS[part] ?? "") + thingAt(list, Number(index)))
    .replace(/ is (\[.*\]|missing|""); give /, ": give ")
    .replace(/, as \[.*\]$/, "");
  return `${text[0].toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;
}
