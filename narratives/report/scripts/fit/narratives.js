// The narratives as report/fit/transcripts.py packs them. One is unpacked only when it is shown.
import { readData } from "../dom.js";
import { study } from "./study.js";

/**
 * @typedef {{ name: string, values: (string | number)[], places: number[] }} Label
 *   `places` has each narrative's place among the `values`, or -1.
 *
 * @typedef {object} Packed
 * @property {string[]} ids
 * @property {string[] | null} texts
 * @property {number[][]} steps For each: its pattern * 4, + 2 if that is doubtful, + 1 after a gap.
 * @property {number[][] | null} spans For each step: the characters since the last one, and its own.
 * @property {number[][] | null} concepts For each step, its place in `vocabulary`.
 * @property {string[]} vocabulary
 * @property {Record<number, [number, number, number][]>} denials A step, and its whole phrase.
 * @property {number[][] | null} inferred For each step, the % chance of its code; -1 if that is given.
 * @property {Label[]} labels
 * @property {number[][]} groups For each comparison, each narrative's group, or -1.
 *
 * @typedef {[number, number]} Span
 * @typedef {{ row: number, text: string, spans: Span[], phrases: Span[] }} Narrative
 *   A step's phrase is its span, and for a negated concept reaches to the word that denies it.
 */

const LONGEST_NAME = 20;

/** @type {Packed} */
export const packed = readData("narratives");
export const rows = packed.ids.map((_, row) => row);
export const rowOf = new Map(packed.ids.map((id, row) => [id, row]));

/** @param {number} row @param {number} at */
export const patternAt = (row, at) => packed.steps[row][at] >> 2;

/** @param {number} row @param {number} at */
export const isDoubtful = (row, at) => (packed.steps[row][at] & 2) > 0;

/** Whether a move leads from a step to the next. @param {number} row @param {number} at */
export const goesOn = (row, at) => at + 1 < packed.steps[row].length && !(packed.steps[row][at + 1] & 1);

/**
 * The steps in pattern `from` that are followed by `to`. Null is any pattern, and for `to` also none.
 * @param {number} row @param {number | null} from @param {number | null} to
 */
export function placesOf(row, from, to) {
  const places = [];
  for (let at = 0; at < packed.steps[row].length; at++) {
    if (from !== null && patternAt(row, at) !== from) continue;
    if (to === null || (goesOn(row, at) && patternAt(row, at + 1) === to)) places.push(at);
  }
  return places;
}

/** Python counts characters, and JavaScript halves of some. @param {string} text */
function offsetsIn(text) {
  if (!/[\ud800-\udfff]/.test(text)) return (/** @type {number} */ place) => place;
  const offsets = [0];
  for (const character of text) offsets.push(offsets[offsets.length - 1] + character.length);
  return (/** @type {number} */ place) => offsets[place];
}

const briefNames = study.patterns.map(({ name }) =>
  name.length <= LONGEST_NAME ? name : `${[...name.split(/[:,]/)[0]].slice(0, LONGEST_NAME).join("")}\u2026`,
);

/** Without text, a narrative reads as its patterns' names. @param {number} row @returns {Narrative} */
export function unpacked(row) {
  /** @type {Span[]} */
  const spans = [];
  if (!packed.texts || !packed.spans) {
    let text = "";
    packed.steps[row].forEach((_, at) => {
      text += at === 0 ? "" : goesOn(row, at - 1) ? " " : " \u2026 ";
      spans.push([text.length, (text += briefNames[patternAt(row, at)]).length]);
    });
    return { row, text, spans, phrases: spans };
  }
  const [text, lengths] = [packed.texts[row], packed.spans[row]];
  const offset = offsetsIn(text);
  for (let k = 0, end = 0; k < lengths.length; k += 2) {
    const start = end + lengths[k];
    spans.push([offset(start), offset((end = start + lengths[k + 1]))]);
  }
  const phrases = [...spans];
  for (const [at, start, end] of packed.denials[row] ?? []) phrases[at] = [offset(start), offset(end)];
  return { row, text, spans, phrases };
}
