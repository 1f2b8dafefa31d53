// The list of transcripts. The address holds its filters, and only what is shown is drawn.
import { addressOf, currentView, onView, record } from "../address.js";
import { all, button, html, one } from "../dom.js";
import { filters } from "./filters.js";
import { packed, placesOf, rowOf, rows, unpacked } from "./narratives.js";
import { painted } from "./painting.js";
import { RANKS, searchFor } from "./search.js";
import { counted, patternIn, whole } from "./study.js";

const [AT_A_TIME, LONGEST, LEAD, FIELDS_IN_VIEW, LABELS_SHOWN] = [20, 1500, 300, 6, 8];
const form = one("#filters", HTMLFormElement);
const printer = one("#print-transcripts", HTMLButtonElement);
const [list, count, after] = ["#list", "#count", "#after-list"].map(id => one(id, HTMLElement));

/** The narratives that the values pick, best first, and how to show one. @param {URLSearchParams} values */
function selection(values) {
  const [from, to] = [patternIn(values.get("pattern")), patternIn(values.get("next"))];
  const [search, only] = [searchFor(values.get("q") ?? ""), rowOf.get(values.get("id") ?? "")];
  const tests = filters.flatMap(filter => filter.test(values) ?? []);
  const isPicking = from !== null || to !== null;
  if (isPicking) tests.push(row => placesOf(row, from, to).length > 0);

  /** @type {number[][]} */
  const ranked = [[], [], [], []];
  for (const row of only === undefined ? rows : [only]) {
    if (tests.every(test => test(row))) ranked[search?.rank(row) ?? RANKS.phrase].push(row);
  }
  const inWords = [...ranked[RANKS.phrase], ...ranked[RANKS.words]];
  const withParts = values.has("parts") || !inWords.length;

  /** @param {number} row */
  function emphasis(row) {
    const places = only !== undefined && values.has("at") ? [Number(values.get("at"))] : isPicking ? placesOf(row, from, to) : null;
    const picked = places ? new Set(to === null ? places : places.flatMap(at => (from === null ? at + 1 : [at, at + 1]))) : undefined;
    return { picked, found: search?.found(row, search.rank(row)) };
  }
  const chosen = withParts ? [...inWords, ...ranked[RANKS.parts]] : inWords;
  return { chosen, emphasis, nParts: ranked[RANKS.parts].length, withParts, isSingle: only !== undefined };
}

/** @param {number} row @param {import("./painting.js").Emphasis} emphasis @param {boolean} isWhole */
function article(row, emphasis, isWhole) {
  const narrative = unpacked(row);
  const labels = packed.labels.filter(label => label.places[row] >= 0).slice(0, LABELS_SHOWN);
  const about = labels.map(({ name, values, places }) => html("span", {}, `${name} `, html("b", {}, values[places[row]])));
  const isCut = !isWhole && narrative.text.length > LONGEST + LEAD;
  const sought = emphasis.found?.[0] ?? narrative.spans[[...(emphasis.picked ?? [])][0]] ?? [0];
  const start = sought[0] < LONGEST - LEAD ? 0 : sought[0] - LEAD;
  const text = html("p", { dir: "auto" }, painted(narrative, isCut ? { ...emphasis, window: [start, start + LONGEST] } : emphasis));
  const made = html("article", { tabindex: -1 }, html("h3", {}, packed.ids[row]), html("div", { class: "labels" }, about), text);
  function showAll() {
    const uncut = article(row, emphasis, true);
    made.replaceWith(uncut);
    uncut.focus({ preventScroll: true });
  }
  if (isCut) made.append(button("Show all of it", showAll));
  return made;
}

/** @param {URLSearchParams} values */
function draw(values) {
  const { chosen, emphasis, nParts, withParts, isSingle } = selection(values);
  const shown = Math.max(Number(values.get("shown")) || 0, AT_A_TIME);
  /** @param {Record<string, string | number>} more */
  const change = more => update({ ...Object.fromEntries(values), ...more });
  list.replaceChildren(...chosen.slice(0, shown).map(row => article(row, emphasis(row), isSingle)));

  count.replaceChildren(`${whole(chosen.length)} of ${counted(rows.length, "narrative")}`);
  if (isSingle) count.append(". ", html("a", { href: "#transcripts" }, "Show all"));
  if (nParts && withParts) count.append(`. In ${nParts < chosen.length ? `the last ${whole(nParts)}` : "these"} it is only part of a word.`);
  const showParts = () => (change({ parts: 1 }), list.focus({ preventScroll: true }));
  if (nParts && !withParts) count.append(". ", button(`Add ${whole(nParts)} in which it is part of a word`, showParts));

  const showMore = () => (change({ shown: shown + 2 * AT_A_TIME }), all("article", list)[shown].focus());
  function printAll() {
    list.replaceChildren(...chosen.map(row => article(row, emphasis(row), true)));
    document.body.classList.add("transcripts-only");
    addEventListener("afterprint", () => (document.body.classList.remove("transcripts-only"), draw(values)), { once: true });
    print();
  }
  after.replaceChildren(chosen.length > shown ? button(`Show more (${whole(chosen.length - shown)} left)`, showMore) : "");
  printer.onclick = printAll;
  printer.disabled = !chosen.length;
  printer.textContent = `Print ${chosen.length === 1 ? "it" : `these ${whole(chosen.length)}`}`;
  one("#menu a[href^='#transcripts']", HTMLAnchorElement).setAttribute("href", addressOf("transcripts", Object.fromEntries(values)));
}

const fields = () => /** @type {HTMLInputElement[]} */ (all("[name]", form));

/** @param {Record<string, string | number>} values */
function update(values) {
  record("transcripts", values);
  draw(currentView().values);
}

export function runTranscripts() {
  one("#labels", HTMLElement).append(...filters.slice(0, FIELDS_IN_VIEW).map(filter => filter.field));
  const further = filters.slice(FIELDS_IN_VIEW).map(filter => filter.field);
  const fold = html("details", {}, html("summary", {}, "More labels"), html("div", { class: "fields" }, further));
  if (further.length) form.append(fold);

  form.addEventListener("input", () => update(Object.fromEntries(fields().map(field => [field.name, field.value]))));
  form.addEventListener("reset", () => update({}));
  form.addEventListener("submit", event => event.preventDefault());
  draw(new URLSearchParams());
  onView(({ place, values }) => {
    if (place !== "transcripts") return;
    for (const field of fields()) field.value = values.get(field.name) ?? "";
    if (fields().some(field => field.value && fold.contains(field))) fold.open = true;
    draw(values);
  });
}
