// One image, and its nearest neighbours with what they share.
import { button, html, one } from "../../report/scripts/dom.js";
import { act, complain } from "./acting.js";
import { badge, picture, refill } from "./parts.js";
import { address, ask, on, store } from "./store.js";

/** @typedef {[number, number, number, number]} Box Left, top, right and bottom, as fractions. */
/** @typedef {{image: number, terms: string[], regions: [Box, Box] | null}} Neighbour */

const MOST_TERMS = 6;
let drawings = 0;

/** @param {number} image @param {Box | undefined} box */
function boxed(image, box) {
  const inset = box && [box[1], 1 - box[2], 1 - box[3], box[0]].map((share) => `${100 * share}%`).join(" ");
  const alt = `${store.summary.cases[image]}${box ? ", with the matching region marked" : ""}`;
  return html("div", { class: "boxed" }, picture(image, alt), inset && html("span", { style: `inset: ${inset}` }));
}

/** @param {number} image */
function named(image) {
  const { cases, now } = store.summary;
  const group = now.groups[image];
  return [badge(group), ` ${cases[image]}`, html("span", { class: "unseen" }, `, in ${now.names[group]}`)];
}

/** @param {number} inspected @param {Neighbour} neighbour */
function row(inspected, { image, terms, regions }) {
  const both = `${store.summary.cases[inspected]} and ${store.summary.cases[image]}`;
  const choice = (/** @type {string} */ text) =>
    button(text, () => act({ action: text.toLowerCase() }, [inspected, image]), { "aria-label": `${text}: ${both}` });
  const shared = terms.length > 0 && html("p", { class: "note" }, `Both: ${terms.slice(0, MOST_TERMS).join(", ")}`);
  const text = html("div", {}, html("p", {}, named(image)), shared, choice("Together"), " ", choice("Apart"));
  return html("li", {}, boxed(inspected, regions?.[0]), boxed(image, regions?.[1]), text);
}

async function draw() {
  const { inspected, view, summary } = store;
  const drawing = ++drawings;
  if (inspected < 0) {
    return refill("#image", [html("p", { class: "note" }, "Select an image on the map to see it larger, with those that are most like it.")]);
  }
  /** @type {Neighbour[] | undefined} */
  const found = await ask(address("neighbours", { case: summary.cases[inspected], view })).catch(complain);
  if (drawing !== drawings || !found) return;
  const note = found.length
    ? `The nearest by ${view ? `${view} alone` : "your grouping"}. The boxes mark where the two look most alike.`
    : `This image has no ${view}.`;
  refill("#image", [
    html("h3", {}, named(inspected)),
    picture(inspected, summary.cases[inspected]),
    html("p", { class: "note" }, note),
    html("ol", {}, found.map((neighbour) => row(inspected, neighbour))),
  ]);
}

export function runNeighbours() {
  on(["summary", "inspected", "view"], draw);
  on(["inspected"], () => one("#image", HTMLElement).scrollTo(0, 0));
}
