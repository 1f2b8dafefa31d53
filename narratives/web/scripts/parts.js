// Thumbnails, and the other small parts that several sections have.
import { all, button, html, one } from "../../report/scripts/dom.js";
import { address, changed, store } from "./store.js";

// Each is dark enough for white type.
const COLOURS = ["#1f66b5", "#c44d00", "#1b7f4b", "#a3279b", "#7a6200", "#00788c", "#c2183c", "#5b47c4", "#575f66", "#7a4322", "#4e7700", "#12306b"];
const FIRST_SHOWN = 11;

/** @param {number} group */
export function coloured(group) {
  return `--colour: ${COLOURS[(group - 1) % COLOURS.length]}`;
}

/** @param {number} group */
export function badge(group) {
  return html("span", { class: "badge", style: coloured(group), "aria-hidden": "true" }, group);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} image @param {string} alt */
export function picture(image, alt = "") {
  return html("img", { loading: "lazy", alt, src: address("thumbnail", { case: store.summary.cases[image] }) });
}

/** @param {HTMLElement} made @param {number} image @param {import("./store.js").Moment} moment */
export function label(made, image, moment) {
  const group = moment.groups[image];
  made.title = made.ariaLabel = `${store.summary.cases[image]}, in ${moment.names[group]}`;
  made.dataset.group = `${group}`;
  made.style.setProperty("--colour", COLOURS[(group - 1) % COLOURS.length]);
}

/** A button that selects the image and shows its neighbours. @param {number} image */
export function thumb(image) {
  const attributes = { class: "thumb", "data-image": image, "aria-pressed": `${store.selected.has(image)}` };
  const made = button("", () => toggle(image), attributes);
  made.append(picture(image));
  label(made, image, store.summary.now);
  return made;
}

/** @param {number} image */
export function toggle(image) {
  if (!store.selected.delete(image)) {
    store.selected.add(image);
    store.inspected = image;
    changed("inspected");
  }
  changed("selection");
}

/** The strips that the user has opened in full. @type {Set<string>} */
const opened = new Set();

/** The first few images, with a button for the rest.
 * @param {string} key @param {number[]} images @param {(image: number) => HTMLElement} make */
export function strip(key, images, make = thumb) {
  const isCut = images.length > FIRST_SHOWN + 1 && !opened.has(key);
  const made = html("div", { class: "strip" }, images.slice(0, isCut ? FIRST_SHOWN : undefined).map(make));
  const more = button(`${images.length - FIRST_SHOWN} more`, () => {
    opened.add(key);
    more.replaceWith(...images.slice(FIRST_SHOWN).map(make));
    all(".thumb", made)[FIRST_SHOWN].focus();
  });
  if (isCut) made.append(more);
  return made;
}

/** One field and its button.
 * @param {string} verb
 * @param {import("../../report/scripts/dom.js").Attributes} attributes
 * @param {(text: string) => unknown} submit */
export function field(verb, attributes, submit) {
  const input = html("input", { required: true, autocomplete: "off", ...attributes });
  const form = html("form", {}, input, html("button", {}, verb));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(input.value.trim());
  });
  return form;
}

/** Replace a section's content, and leave the keyboard at the same place in it.
 * @param {string} selector @param {(Node | string)[]} content */
export function refill(selector, content) {
  const section = one(selector, HTMLElement);
  const place = all("button, input", section).findIndex((stop) => stop === document.activeElement);
  section.replaceChildren(...content);
  const stops = all("button, input", section);
  if (place >= 0) stops[Math.min(place, stops.length - 1)]?.focus({ preventScroll: true });
}
