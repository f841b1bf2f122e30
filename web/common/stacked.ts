import "./stacked.css";

/** Lets a wide table fold into cards on a phone, so that no column is off the screen. */
export function stacked(table: HTMLElement): HTMLElement {
  const titles = [...table.querySelectorAll("th")].map(({ textContent }) => textContent ?? "");
  for (const cell of table.querySelectorAll("td")) cell.dataset.title = titles[cell.cellIndex];
  table.classList.add("stacked");
  return table;
}
