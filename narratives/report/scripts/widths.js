// What is wider than the screen scrolls, also by keyboard. What is wider than the paper shrinks.
import { all } from "./dom.js";

const PAPER = 670; // pixels between the margins of A4
const PRINTED_TYPE = 13 / 16; // see print.css

const observer = new ResizeObserver(entries => {
  for (const { target } of entries) {
    const wider = target.scrollWidth > target.clientWidth + 1;
    target.classList.toggle("wider", wider);
    if (wider) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

/** Call it on what a script has drawn. @param {ParentNode} within */
export function watchWidths(within) {
  for (const box of all(".scroll", within)) observer.observe(box);
}

export function fitTablesToPaper() {
  for (const table of all("table")) {
    table.style.width = "min-content";
    const narrowest = table.offsetWidth * PRINTED_TYPE;
    table.style.width = "";
    table.style.setProperty("--to-paper", `${Math.min(1, PAPER / narrowest)}`);
  }
}
