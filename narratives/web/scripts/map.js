// The map. Its thumbnails stay the same elements, so that they are seen to move.
import { button, html, one } from "../../report/scripts/dom.js";
import { complain, say } from "./acting.js";
import { badge, label, refill, thumb, toggle } from "./parts.js";
import { address, ask, changed, on, store } from "./store.js";

const SMALLEST_LABELLED = 28; // pixels
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const map = one("#map", HTMLElement);
const viewChoice = one("#view", HTMLSelectElement);

/** @type {HTMLElement[]} */
let thumbs = [];
/** @type {[number, number][]} */
let cells = [];
let [drawnCases, showsBefore, lit, drawings] = ["", false, 0, 0];

function build() {
  const { cases, views, grid } = store.summary;
  thumbs = cases.map((_, image) => Object.assign(thumb(image), { tabIndex: image ? -1 : 0 }));
  map.replaceChildren(...thumbs);
  map.style.setProperty("--columns", `${grid[0]}`);
  map.style.setProperty("--rows", `${grid[1]}`);
  viewChoice.replaceChildren(new Option("your grouping", ""), ...views.map((view) => new Option(`${view} alone`, view)));
  store.view = "";
  refill("#cases", cases.map((value) => html("option", { value })));
}

async function draw() {
  const { now, before } = store.summary;
  const moment = (showsBefore && !store.view && before) || now;
  const drawing = ++drawings;
  const alone = store.view ? await ask(address("map", { view: store.view })).catch(complain) : null;
  if (drawing !== drawings) return;
  cells = (alone ?? moment).cells;
  const lacking = new Set(alone?.lacking);
  if (lacking.size) say(`The ${lacking.size} faint images have no ${store.view}.`);
  if (!(lit in moment.names)) lit = 0;
  thumbs.forEach((made, image) => {
    label(made, image, moment);
    made.style.setProperty("--column", `${cells[image][0]}`);
    made.style.setProperty("--row", `${cells[image][1]}`);
    made.classList.toggle("changed", Boolean(before) && before?.groups[image] !== now.groups[image]);
    made.classList.toggle("faint", lacking.has(image) || (lit > 0 && moment.groups[image] !== lit));
  });
  one("#show-now", HTMLElement).ariaPressed = `${moment === now}`;
  Object.assign(one("#show-before", HTMLButtonElement), { ariaPressed: `${moment !== now}`, disabled: !before || Boolean(store.view) });
  refill("#key", Object.entries(moment.names).map(([group, name]) => keyButton(Number(group), name)));
}

/** @param {number} group @param {string} name */
function keyButton(group, name) {
  const made = button(` ${name}`, () => ((lit = lit === group ? 0 : group), draw()), { "aria-pressed": `${lit === group}` });
  made.prepend(badge(group));
  return made;
}

/** The nearest image that lies that way, where a step aside counts double.
 * @param {number} from @param {[number, number]} arrow */
function towards(from, [across, down]) {
  const costs = cells.map(([column, row]) => {
    const [x, y] = [column - cells[from][0], row - cells[from][1]];
    const ahead = x * across + y * down;
    return ahead > 0 ? ahead + 2.1 * Math.abs(x * down + y * across) : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? costs.indexOf(least) : from;
}

function listen() {
  map.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    thumbs[towards(thumbs.findIndex((made) => made === event.target), ARROWS[event.key])].focus();
  });
  map.addEventListener("focusin", ({ target }) => {
    for (const made of thumbs) made.tabIndex = made === target ? 0 : -1;
  });
  viewChoice.addEventListener("change", () => ((store.view = viewChoice.value), changed("view")));
  one("#show-now", HTMLElement).addEventListener("click", () => ((showsBefore = false), draw()));
  one("#show-before", HTMLElement).addEventListener("click", () => ((showsBefore = true), draw()));
  const zoom = one("#zoom", HTMLInputElement);
  zoom.addEventListener("input", () => {
    map.style.setProperty("--zoom", zoom.value);
    thumbs[store.inspected]?.scrollIntoView({ block: "nearest", inline: "center" });
  });
  new ResizeObserver(() => map.classList.toggle("crowded", thumbs[0]?.offsetWidth < SMALLEST_LABELLED)).observe(map);
  one("#find", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    find(one("#find input", HTMLInputElement));
  });
}

/** @param {HTMLInputElement} input */
function find(input) {
  const names = store.summary.cases.map((name) => name.toLowerCase());
  const typed = input.value.trim().toLowerCase();
  const image = names.includes(typed) ? names.indexOf(typed) : names.findIndex((name) => name.includes(typed));
  if (image < 0 || !typed) return say(`No image has “${input.value}” in its name.`, true);
  store.selected.delete(image);
  toggle(image);
  thumbs[image].focus();
  input.value = "";
}

export function runMap() {
  listen();
  on(["summary"], () => {
    const cases = JSON.stringify(store.summary.cases);
    if (cases !== drawnCases) build();
    [drawnCases, showsBefore] = [cases, false];
  });
  on(["summary", "view"], draw);
}
