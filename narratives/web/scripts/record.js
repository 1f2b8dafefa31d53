// The similarity matrices, and the list of actions.
import { html } from "../../report/scripts/dom.js";
import { coloured, counted, refill, strip } from "./parts.js";
import { address, on, store } from "./store.js";
import { described, goesBy, isBad, verdict } from "./wording.js";

/** The groups along one side of a matrix. */
function bands() {
  const { groups, names } = store.summary.now;
  const spans = Object.entries(names).map(([key, title]) => {
    const size = groups.filter((group) => group === Number(key)).length;
    return html("span", { title, style: `flex-grow: ${size}; ${coloured(Number(key))}` }, key);
  });
  return html("div", { class: "bands", "aria-hidden": "true" }, spans);
}

/** @param {string} caption @param {Record<string, string>} which @param {string} note */
function matrix(caption, which, note) {
  const src = address("matrix.png", { ...which, revision: store.summary.revision });
  const image = html("img", { loading: "lazy", src, alt: `The similarity of every two images: ${caption}` });
  const drawn = html("div", { class: "matrix" }, bands(), bands(), image);
  return html("figure", {}, html("figcaption", {}, caption), drawn, html("p", { class: "note" }, note));
}

function drawMatrices() {
  const { view, summary } = store;
  const { now, before } = summary;
  const present = matrix("Now", {}, `Goes by ${goesBy(now)}.`);
  if (view) return refill("#matrices", [matrix(`By ${view} alone`, { view }, ""), present]);
  const earlier = before && matrix("Before the last change", { before: "" }, `Went by ${goesBy(before)}.`);
  refill("#matrices", earlier ? [earlier, present] : [present]);
}

/** @param {import("./store.js").Action} action @param {number} place */
function entry(action, place) {
  const tone = isBad(action) ? "bad" : action.status === "replaced" ? "plain" : "";
  const images = action.kind !== "name" && strip(`action ${place}`, action.images);
  return html("li", {}, `${place + 1}. ${described(action)}: `, html("span", { class: `status ${tone}` }, verdict(action)), images);
}

function drawActions() {
  const { actions } = store.summary;
  const met = actions.filter(({ status }) => status === "met").length;
  const clashing = actions.filter(({ conflicts }) => conflicts.length).length;
  const note = `${met} of ${counted(actions.length, "action")} met, and ${clashing || "none"} in conflict. The latest comes first.`;
  refill("#actions", [
    html("p", { class: "note" }, actions.length ? note : "None yet."),
    html("ol", { reversed: true }, actions.map(entry).reverse()),
  ]);
}

export function runRecord() {
  on(["summary", "view"], drawMatrices);
  on(["summary"], drawActions);
}
