// The study as report/fit/facts.py describes it, and the words for its numbers.
import { addressOf } from "../address.js";
import { html, readData } from "../dom.js";

/**
 * @typedef {object} Pattern
 * @property {string} name
 * @property {string} colour
 * @property {string} ink What can be read on the colour.
 * @property {string} tint
 * @property {string[]} about Sentences.
 * @property {[string, number][]} terms Its commonest, with their counts.
 * @property {[string, number][]} examples Each one's narrative and position.
 *
 * @typedef {object} Comparison
 * @property {string} column
 * @property {string[]} names The groups.
 * @property {Record<number, number[]>} counts Each group's, by from * patterns + to.
 * @property {number[][]} totals Each group's moves out of each pattern.
 * @property {Record<number, string>} differing The test's outcome, where it found a difference.
 * @property {boolean} tested
 *
 * @typedef {object} Study
 * @property {{ step: string, pattern: string, term: string }} nouns
 * @property {Pattern[]} patterns
 * @property {number[]} order The patterns that figures show, from early in a narrative to late.
 * @property {Record<number, [number, number | null, number | null, string]>} moves
 *   By from * patterns + to: the count, the ends of the share's interval, and what it rests on.
 * @property {boolean} averaged Whether counts are means over several readings.
 * @property {Comparison[]} comparisons
 *
 * @typedef {ReturnType<typeof move>} Move
 */

/** @type {Study} */
export const study = readData("study");
const n = study.patterns.length;

const leaving = study.patterns.map(() => 0);
for (const [key, [count]] of Object.entries(study.moves)) leaving[Math.floor(Number(key) / n)] += count;

/** All that is known of one transition. @param {number} from @param {number} to */
export function move(from, to) {
  const key = from * n + to;
  const [count, low, high, restsOn] = study.moves[key] ?? [0, null, null, ""];
  const [total, changes] = [leaving[from], leaving[from] - (study.moves[from * n + from]?.[0] ?? 0)];
  const ofChanges = from === to ? NaN : count / changes;
  return { from, to, key, count, low, high, restsOn, total, changes, share: count / total, ofChanges };
}

/** The transitions that occur, commonest first. */
export const moves = Object.keys(study.moves)
  .map(key => move(Math.floor(Number(key) / n), Number(key) % n))
  .filter(each => each.count >= 0.5)
  .sort((a, b) => b.count - a.count);

/** An exact half goes to the even digit, as in the tables that Python made. @param {number} number @param {0 | 1} digits */
function rounded(number, digits) {
  const scaled = number * 10 ** digits;
  const isHalf = Number.isInteger(4 * number) && scaled % 1 === 0.5;
  return (isHalf ? (2 * Math.round(scaled / 2)) / 10 ** digits : number).toFixed(digits);
}

/** @param {number} number */
export const whole = number => rounded(number, 0).replace(/\B(?=(\d{3})+$)/g, ",");

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${whole(number)} ${noun}${whole(number) === "1" ? "" : "s"}`;

/** As `percent` in report/fit/wording.py. @param {number} share */
export function percent(share) {
  if (!Number.isFinite(share)) return "\u2013";
  const isRound = share === 0 || share >= 0.9995 || (share >= 0.095 && share < 0.995);
  return `${rounded(100 * share, isRound ? 0 : 1)}%`;
}

/** @param {number} k */
export const called = k => `${k} ${study.patterns[k].name}`;

/** The count, the share of all moves and the share of changes, always together. @param {Move} move */
export function figuresOf({ from, to, count, low, high, total, changes, share, ofChanges }) {
  if (count < 0.5) return [`Not among the ${counted(total, "move")} out of ${study.nouns.pattern} ${from}.`];
  const interval = low === null || high === null ? "" : ` (95% interval ${percent(low)} to ${percent(high)})`;
  const lines = [
    `${counted(count, "time")}.`,
    `That is ${percent(share)} of all ${counted(total, "move")} out of ${study.nouns.pattern} ${from}${interval}.`,
  ];
  return from === to ? lines : [...lines, `It is ${percent(ofChanges)} of the ${whole(changes)} that go to another ${study.nouns.pattern}.`];
}

/** What makes a cell or an arrow a link that explains itself. @param {Move} move */
export function linkTo(move) {
  const tip = [`${called(move.from)} \u2192 ${called(move.to)}`, ...figuresOf(move)].join("\n");
  return { href: addressOf("transition", { from: move.from, to: move.to }), "aria-label": tip, "data-tip": tip };
}

/** @param {number} k */
export const badge = k => html("b", { class: `badge p${k}` }, k);

/** A pattern's number and name, which lead to its own view unless `href` is another. @param {number} k */
export const named = (k, href = addressOf("pattern", { number: k })) =>
  html("a", { class: "named", href }, badge(k), "\u00a0", study.patterns[k].name);

/** The pattern that a value in the address names, if any. @param {string | null} value */
export const patternIn = value => (value && /^\d+$/.test(value) && Number(value) < n ? Number(value) : null);
