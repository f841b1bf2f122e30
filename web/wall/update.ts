// Changing the page twice a second without disturbing what the operator points at.

import { type Content, element } from "../report/dom";

/** Leaves the target alone if it already looks like that, so that clicks and selections survive. */
export function fill(target: HTMLElement, ...content: Content[]) {
  const fresh = element("div", "", content);
  if (fresh.innerHTML !== target.innerHTML) target.replaceChildren(...fresh.childNodes);
}

/** Makes these the target's children, unless they are already. */
export function arrange(target: HTMLElement, children: HTMLElement[]) {
  if (children.length !== target.children.length || children.some((child, i) => target.children[i] !== child)) {
    target.replaceChildren(...children);
  }
}
