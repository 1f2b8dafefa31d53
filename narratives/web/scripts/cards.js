// The groups and the topics.
import { button, html, one } from "../../report/scripts/dom.js";
import { act, say } from "./acting.js";
import { badge, counted, field, refill, strip, thumb } from "./parts.js";
import { on, store } from "./store.js";

/** @param {(Node | string)[]} title @param {number[]} images */
function heading(title, images) {
  return html("h3", {}, title, " ", html("small", {}, counted(images.length, "image")));
}

/** @param {string} label @param {() => unknown} takeOut */
function cross(label, takeOut) {
  return button("×", takeOut, { class: "out", "aria-label": label, title: label });
}

/** @param {number} group @param {string} name */
function groupCard(group, name) {
  const { order, now } = store.summary;
  const images = order.filter((image) => now.groups[image] === group);
  const maxlength = one("#groups", HTMLElement).dataset.longest;
  const attributes = { "aria-label": `Name for group ${group}`, placeholder: "your name for it", maxlength };
  const naming = field("Name", attributes, (typed) => act({ action: "name", group, name: typed }));
  return html("div", { class: "card" }, heading([badge(group), ` ${name}`], images), naming, strip(`group ${group}`, images));
}

/** @param {import("./store.js").Topic} topic */
function termEditor({ number, terms }) {
  const set = (/** @type {string[]} */ wanted) => act({ action: "terms", topic: number, terms: wanted });
  const drop = (/** @type {string} */ term) =>
    terms.length > 1 ? set(terms.filter((other) => other !== term)) : say("A topic needs a term. Add another first.", true);
  const chips = terms.map((term) => html("li", {}, term, cross(`Take ${term} out of topic ${number}`, () => drop(term))));
  const attributes = { "aria-label": `Term to add to topic ${number}`, placeholder: "another term", list: "vocabulary" };
  return [html("ul", { class: "terms" }, chips), field("Add", attributes, (typed) => set([typed, ...terms]))];
}

/** @param {import("./store.js").Topic} topic */
function topicCard(topic) {
  const { number, images } = topic;
  const { cases, vocabulary } = store.summary;
  const member = (/** @type {number} */ image) => {
    const out = cross(`Take ${cases[image]} out of topic ${number}`, () => act({ action: "remove", topic: number }, [image]));
    return html("span", { class: "member" }, thumb(image), out);
  };
  const terms = vocabulary.length > 0 && termEditor(topic);
  return html("div", { class: "card" }, heading([`Topic ${number}`], images), terms, strip(`topic ${number}`, images, member));
}

export function runCards() {
  on(["summary"], () => {
    const { now, topics, vocabulary } = store.summary;
    refill("#groups", Object.entries(now.names).map(([group, name]) => groupCard(Number(group), name)));
    refill("#topics", topics.map(topicCard));
    refill("#vocabulary", vocabulary.map((value) => html("option", { value })));
  });
}
