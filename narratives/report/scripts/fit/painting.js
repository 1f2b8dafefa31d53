// A narrative's text, with each stretch in the colour and with the number of its pattern.
import { html } from "../dom.js";
import { goesOn, packed, patternAt } from "./narratives.js";
import { called } from "./study.js";

/**
 * @typedef {import("./narratives.js").Narrative} Narrative
 * @typedef {import("./narratives.js").Span} Span
 *
 * @typedef {object} Emphasis
 * @property {Set<number>} [picked] The steps that stand out; the others then lose their colour.
 * @property {Span[]} [found] What a search found.
 * @property {Span} [window] The part to show, which is widened to whole words.
 * @property {number} [arrow] The step before which to put one.
 */

/** @param {Narrative} narrative @param {Set<number> | undefined} picked */
function stretches({ row, spans, phrases }, picked) {
  const isWhole = packed.texts && !packed.inferred; // Otherwise each step has something of its own to show.
  /** @param {number} at */
  const joins = at =>
    isWhole && goesOn(row, at) && patternAt(row, at) === patternAt(row, at + 1) && picked?.has(at) === picked?.has(at + 1);
  const found = [];
  for (let first = 0, done = 0; first < spans.length; ) {
    let last = first;
    while (joins(last)) last++;
    // In "no scale or crust", the stretch of "crust" begins where that of "no scale" ends.
    const start = Math.max(Math.min(phrases[first][0], spans[first][0]), done);
    done = Math.max(Math.min(phrases[last][1], spans[last + 1]?.[0] ?? Infinity), spans[last][1], start);
    found.push({ first, start, end: done });
    first = last + 1;
  }
  return found;
}

/** @param {string} text @param {Span} window @returns {Span} */
function inWholeWords(text, [start, end]) {
  const LONGEST_WORD = 30;
  [start, end] = [Math.max(start, 0), Math.min(end, text.length)];
  for (let k = 0; k < LONGEST_WORD && start > 0 && text[start - 1] !== " "; k++) start--;
  for (let k = 0; k < LONGEST_WORD && end < text.length && text[end] !== " "; k++) end++;
  return [start, end];
}

/** @param {string} text @param {Span[]} found In order. @param {number} start @param {number} end */
function marked(text, found, start, end) {
  const nodes = [];
  for (const span of found) {
    const [from, to] = [Math.max(span[0], start), Math.min(span[1], end)];
    if (from >= to) continue;
    nodes.push(text.slice(start, from), html("mark", {}, text.slice(from, to)));
    start = to;
  }
  return [...nodes, text.slice(start, end)];
}

/** @param {Narrative} narrative @param {Emphasis} emphasis */
export function painted(narrative, { picked, found = [], window = [0, Infinity], arrow }) {
  const { row, text } = narrative;
  const [first, last] = inWholeWords(text, window);
  /** @type {(string | Node)[]} */
  const nodes = [first > 0 ? "\u2026 " : ""];
  let done = first;
  for (const stretch of stretches(narrative, picked)) {
    const [start, end] = [Math.max(stretch.start, first), Math.min(stretch.end, last)];
    if (start > end || (start === end && stretch.start < stretch.end)) continue;
    const [pattern, chance] = [patternAt(row, stretch.first), packed.inferred?.[row][stretch.first] ?? -1];
    const state = picked ? (picked.has(stretch.first) ? " picked" : " passed") : "";
    const attributes = { class: `stretch p${pattern}${state}${chance < 0 ? "" : " inferred"}`, title: called(pattern) };
    nodes.push(...marked(text, found, done, start));
    if (stretch.first === arrow) nodes.push(html("span", { class: "arrow" }, " \u2192 "));
    nodes.push(html("span", attributes, marked(text, found, start, end)));
    if (chance >= 0) nodes.push(html("small", {}, ` (inferred, ${chance}% sure)`));
    done = end;
  }
  return [...nodes, ...marked(text, found, done, last), last < text.length ? " \u2026" : ""];
}
