import { type Content, element } from "../report/dom";
import "./folded.css";

/** A part of a page that is built only when it is opened, or when the page is printed. */
export function folded(summary: Content, content: () => Content, isOpen = false): HTMLDetailsElement {
  const details = element("details", "folded", element("summary", "", summary));
  let wasOpen = isOpen;
  const setOpen = (open: boolean) => {
    details.open = open;
    if (open && details.children.length === 1) details.append(element("div", "", content()));
  };
  details.addEventListener("toggle", () => setOpen(details.open));
  addEventListener("beforeprint", () => {
    wasOpen = details.open;
    setOpen(true);
  });
  addEventListener("afterprint", () => setOpen(wasOpen));
  setOpen(isOpen);
  return details;
}
