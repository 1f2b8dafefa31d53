// What the figures that a script draws have in common. They are styled by attributes, to be saved.
import { html, svg } from "../dom.js";
import { addButtons } from "../keeping.js";
import { watchWidths } from "../widths.js";
import { study } from "./study.js";

export const INK = "#1f2328";
export const GREY = "#57606a";
const ON_PAPER = 840; // pixels, which print.css shrinks to the width of A4
const FONT = "Arial, Helvetica, sans-serif";
const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

/** @param {string} text @param {number} size */
export function widthOf(text, size) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** @param {string} text @param {number} width @param {number} size */
export function cutTo(text, width, size) {
  if (widthOf(text, size) <= width) return text;
  const characters = [...text].slice(0, Math.ceil(width / 2));
  while (characters.length && widthOf(`${characters.join("")}\u2026`, size) > width) characters.pop();
  return `${characters.join("").replace(/[\s,:]+$/, "")}\u2026`;
}

/** @param {number} x @param {number} y Of its middle. @param {string | number} text @param {import("../dom.js").Attributes} more */
export const label = (x, y, text, size = 12, more = {}) =>
  svg("text", { x, y: y + 0.35 * size, "font-size": size, fill: INK, ...more }, text);

/** What lies over links whose own labels say it all. @param {(SVGElement | SVGElement[])[]} parts */
export const overlay = (...parts) => svg("g", { "pointer-events": "none", "aria-hidden": "true" }, ...parts);

/** A pattern's number on its colour, around a point. @param {number} k @param {number} x @param {number} y */
export const numbered = (k, x, y) => [
  svg("rect", { x: x - 11, y: y - 9, width: 22, height: 18, rx: 4, fill: study.patterns[k].colour }),
  label(x, y, k, 11, { fill: study.patterns[k].ink, "text-anchor": "middle", "font-weight": "bold" }),
];

/**
 * Put a drawing into a figure that has a `.scroll`, in place of any other.
 * @param {HTMLElement} figure @param {string} title @param {number} width @param {number} height @param {SVGElement[]} parts
 */
export function show(figure, title, width, height, parts) {
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, "font-family": FONT, role: "group", "aria-label": title }, parts);
  figure.style.setProperty("--width", `${width}px`);
  figure.querySelector(".scroll")?.replaceChildren(drawing);
  if (!figure.querySelector(".keep") && figure.parentElement) addButtons(figure.parentElement);
  watchWidths(figure);
  return drawing;
}

/** Draw now, and again for paper or another width of window. @param {HTMLElement} figure @param {(width: number) => void} draw */
export function atEveryWidth(figure, draw) {
  let drawn = -1;
  function redraw() {
    if (figure.clientWidth !== drawn && !matchMedia("print").matches) draw((drawn = figure.clientWidth));
  }
  addEventListener("resize", redraw);
  addEventListener("beforeprint", () => draw((drawn = ON_PAPER)));
  addEventListener("afterprint", redraw);
  redraw();
}

/**
 * Make many links one stop of the Tab key, among which the arrow keys move.
 * @param {SVGElement[]} links @param {number} columns How many stand in a row.
 */
export function arrowKeys(links, columns) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  let current = links[0];
  links.forEach((link, place) => {
    link.setAttribute("tabindex", place ? "-1" : "0");
    link.addEventListener("keydown", event => {
      if (!(event.key in steps) || event.altKey || event.metaKey) return;
      event.preventDefault();
      links[place + steps[event.key]]?.focus();
    });
    link.addEventListener("focus", () => {
      current.setAttribute("tabindex", "-1");
      (current = link).setAttribute("tabindex", "0");
    });
  });
}
