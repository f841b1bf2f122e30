// Building the page. Strings only ever become text nodes, so nothing from a user's files can become markup.

import { stacked } from "../common/stacked";
import type { Excerpt } from "./data";

export type Content = Node | string | false | null | undefined | Content[];

function nodes(content: Content): (Node | string)[] {
  if (Array.isArray(content)) return content.flatMap(nodes);
  return content ? [content] : [];
}

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...content: Content[]) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...nodes(content));
  return made;
}

export function styled<Target extends HTMLElement>(target: Target, style: Partial<CSSStyleDeclaration>): Target {
  Object.assign(target.style, style);
  return target;
}

/** Nothing, if there is nothing to put in it. */
export function section(id: string, title: string, ...content: Content[]): HTMLElement | null {
  if (nodes(content).length === 0) return null;
  return Object.assign(element("section", "", element("h2", "", title), content), { id });
}

export function caveatSection(title: string, texts: string[]): HTMLElement | null {
  const items = texts.map((text) => element("li", "", text));
  return section("caveats", title, items.length > 0 && element("ul", "", items));
}

/** Puts the parts under the answer, with links to the sections that follow the caveats. */
export function show(...parts: Content[]): void {
  const findings = element("div", "", parts);
  const sections = [...findings.querySelectorAll("section:not(#caveats)")];
  const links = sections.map(({ id, firstChild }) =>
    Object.assign(element("a", "", firstChild?.textContent), { href: `#${id}` }),
  );
  sections[0]?.before(element("nav", "", links));
  document.querySelector("main")?.append(findings);
}

/** A titled part of a section, kept together on paper. */
export function block(title: Content, ...content: Content[]): HTMLElement {
  return element("div", "block", element("h3", "", title), content);
}

export function sideBySide(...content: Content[]): HTMLElement | null {
  return nodes(content).length > 0 ? element("div", "pair", content) : null;
}

export function stack(...content: Content[]): HTMLElement | null {
  return nodes(content).length > 0 ? element("div", "stack", content) : null;
}

export function note(...content: Content[]): HTMLElement {
  return element("p", "note", content);
}

export interface Column<Row> {
  title: Content;
  cell: (row: Row) => Content;
  /** Set to the left and allowed to wrap; numbers are neither. */
  isText?: boolean;
}

export function table<Row>(rows: Row[], columns: Column<Row>[]): HTMLElement {
  const line = (tag: "th" | "td", content: (column: Column<Row>) => Content) =>
    element(
      "tr",
      "",
      columns.map((column) => element(tag, column.isText ? "text" : "", content(column))),
    );
  const head = line("th", (column) => column.title);
  const body = rows.map((row) => line("td", (column) => column.cell(row)));
  return element("div", "scroll", element("table", "", element("thead", "", head), element("tbody", "", body)));
}

const ROWS_IN_SIGHT = 10;

/** The first rows, the rest folded away except on paper, and the file that has those the page does not hold. */
export function longTable<Row>({ items, total }: Excerpt<Row>, file: string, columns: Column<Row>[]): Content {
  const rows = stacked(table(items, columns));
  const rest = [...rows.querySelectorAll("tbody tr")].slice(ROWS_IN_SIGHT);
  for (const row of rest) row.classList.add("beyond");
  const fold = rest.length > 0 && element("details", "", element("summary", "", `${rest.length} more`));
  return [
    element("div", "long", rows, fold),
    total > items.length && note(`${items.length} of ${total} are listed here; ${file} has them all.`),
  ];
}
