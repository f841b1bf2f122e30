// The pieces that the steps' panels are made of.

import { button } from "../common/chrome";
import { type Content, element } from "../report/dom";
import { state, type Tool } from "./state";
import { choose } from "./tools";

/** Makes `old` like `fresh`, keeping the elements that it can, so that typing and clicks are not interrupted. */
export function patch(old: Node, fresh: Node) {
  if (old.nodeName !== fresh.nodeName) return void old.parentNode?.replaceChild(fresh, old);
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  Object.assign(old, { onclick: fresh.onclick, oninput: fresh.oninput, onfocus: fresh.onfocus });
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) {
    old.checked = fresh.checked;
    if (old !== document.activeElement) old.value = fresh.value;
  }
  const children = [...fresh.childNodes];
  while (old.childNodes.length > children.length) old.lastChild?.remove();
  for (const [index, child] of children.entries())
    if (index < old.childNodes.length) patch(old.childNodes[index], child);
    else old.append(child);
}

export function toolButton(tool: Tool, label: string, colour?: string): HTMLElement {
  const swatch = colour ? element("span", "swatch line") : null;
  if (swatch && colour) swatch.style.color = colour;
  const action = () => choose(state.step, state.tool === tool ? null : tool);
  return Object.assign(button([swatch, label], action), { ariaPressed: String(state.tool === tool) });
}

export function toolRow(...buttons: Content[]): HTMLElement {
  return element("div", "tools", buttons);
}

export function smallButton(label: string, title: string, action: () => void): HTMLElement {
  // The second click of a double click would land on the row that has moved up.
  const onclick = (event: MouseEvent) => {
    event.stopPropagation();
    if (event.detail <= 1) action();
  };
  return Object.assign(element("button", "small", label), { type: "button", title, ariaLabel: title, onclick });
}

export function textField(label: string, value: string, take: (text: string) => void): HTMLInputElement {
  const oninput = (event: Event) => take((event.target as HTMLInputElement).value);
  return Object.assign(element("input", "name"), { ariaLabel: label, value, oninput });
}

export interface NumberBox {
  label: string;
  /** Tells it from every other box. */
  key: string;
  value: number | null | undefined;
  read(text: string): number;
  /** Null for an empty box, and for text that cannot be read. */
  take(value: number | null): void;
}

/** A click selects its whole content, so that typing replaces it. */
export function numberField({ label, key, value, read, take }: NumberBox): HTMLInputElement {
  const field = textField(label, state.refused.get(key) ?? String(value ?? ""), (text) => {
    const number = read(text.trim());
    if (text.trim() && Number.isNaN(number)) state.refused.set(key, text);
    else state.refused.delete(key);
    take(Number.isNaN(number) ? null : number);
  });
  const select = (event: Event) => (event.target as HTMLInputElement).select();
  const ariaInvalid = String(state.refused.has(key));
  return Object.assign(field, {
    className: "number",
    inputMode: "decimal",
    ariaInvalid,
    onclick: select,
    onfocus: select,
  });
}

/** Says that the text in the box of that key was not taken, if so. */
export function refusal(key: string, remedy: string): Content {
  return state.refused.has(key) && remark("fault", `“${state.refused.get(key)?.trim()}” was not taken. ${remedy}`);
}

export function remark(kind: "good" | "doubt" | "fault", ...content: Content[]): HTMLElement {
  return element("p", `remark ${kind}`, content);
}
