// The fields that filter by labels and groups. A field's name is its name in the address.
import { html } from "../dom.js";
import { packed } from "./narratives.js";
import { study } from "./study.js";

/**
 * @typedef {(row: number) => boolean} Test
 * @typedef {{ field: HTMLElement, test: (values: URLSearchParams) => Test | null }} Filter
 */

const [MOST_LISTED, MOST_NUMBERS, MOST_SUGGESTED] = [100, 12, 2000];

/** @param {string} title @param {string} name @param {string[]} choices @param {number[]} places @returns {Filter} */
function choice(title, name, choices, places) {
  const options = choices.map(value => html("option", { value }, value));
  return {
    field: html("label", {}, html("span", {}, title), html("select", { name }, html("option", { value: "" }, "any"), options)),
    test: values => {
      const chosen = choices.indexOf(values.get(name) ?? "");
      return chosen < 0 ? null : row => places[row] === chosen;
    },
  };
}

/** @param {import("./narratives.js").Label} label @returns {Filter} */
function range({ name, values: numbers, places }) {
  const fields = [["least", "from", numbers[0]], ["most", "to", numbers.at(-1)]].map(([end, word, value]) =>
    html("input", { type: "number", step: "any", name: `${end}.${name}`, placeholder: value, "aria-label": `${name} ${word}` }),
  );
  return {
    field: html("div", { class: "range" }, html("span", {}, name), html("span", {}, fields[0], " to ", fields[1])),
    test: values => {
      const [least, most] = fields.map(field => parseFloat(values.get(field.name) ?? ""));
      if (Number.isNaN(least) && Number.isNaN(most)) return null;
      const within = numbers.map(number => !(Number(number) < least || Number(number) > most));
      return row => within[places[row]] === true;
    },
  };
}

/** A value typed in full picks that one; else all that hold the text. @param {import("./narratives.js").Label} label @param {number} k @returns {Filter} */
function typed({ name, values: texts, places }, k) {
  const input = html("input", { type: "search", name: `is.${name}`, list: `values-${k}`, placeholder: "Type a value" });
  const suggested = html("datalist", { id: `values-${k}` });
  const suggest = () => suggested.append(...texts.slice(0, MOST_SUGGESTED).map(value => html("option", { value })));
  input.addEventListener("focus", suggest, { once: true });
  return {
    field: html("label", {}, html("span", {}, name), input, suggested),
    test: values => {
      const sought = (values.get(input.name) ?? "").trim().toLowerCase();
      if (!sought) return null;
      const lower = texts.map(text => `${text}`.toLowerCase());
      const isWhole = lower.includes(sought);
      const wanted = lower.map(text => (isWhole ? text === sought : text.includes(sought)));
      return row => wanted[places[row]] === true;
    },
  };
}

/** @param {import("./narratives.js").Label} label @param {number} k */
function byLabel(label, k) {
  const { name, values, places } = label;
  if (typeof values[0] === "number" && values.length > MOST_NUMBERS) return range(label);
  return values.length > MOST_LISTED ? typed(label, k) : choice(name, `is.${name}`, values.map(String), places);
}

/** @param {string} name @param {number} n Whether a comparison has a group for each of a label's values. */
const isCompared = (name, n) => study.comparisons.some(({ column, names }) => column === name && names.length === n);

const byGroup = study.comparisons.map(({ column, names }, k) => {
  const isPlain = packed.labels.some(({ name, values }) => name === column && isCompared(name, values.length));
  return choice(isPlain ? column : `${column}: group`, `group.${column}`, names, packed.groups[k]);
});
const labels = packed.labels.filter(({ name, values }) => values.length > 1 && !isCompared(name, values.length));

/** @type {Filter[]} */
export const filters = [...byGroup, ...labels.map(byLabel)];
