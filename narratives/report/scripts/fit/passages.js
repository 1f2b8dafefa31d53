// Passages in which a pattern or a transition occurs, each linked to its transcript.
import { addressOf } from "../address.js";
import { html } from "../dom.js";
import { goesOn, isDoubtful, packed, patternAt, placesOf, rows, unpacked } from "./narratives.js";
import { painted } from "./painting.js";
import { counted, percent, study, whole } from "./study.js";

const [CONTEXT, LONGEST_STEP] = [45, 220]; // characters
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** @param {number} row @param {number} at @param {number} from @param {number | null} to */
export function passage(row, at, from, to) {
  const narrative = unpacked(row);
  let last = to === null ? at : at + 1;
  // A pattern is shown by a stretch of it, which is more telling than one word.
  const isShort = () => narrative.spans[last][1] - narrative.spans[at][0] < 2 * CONTEXT;
  while (to === null && isShort() && goesOn(row, last) && patternAt(row, last + 1) === from) last++;
  const [[start, cut], [next, end]] = [narrative.phrases[at], narrative.phrases[last]];
  /** @param {number} length A step that is long enough to be read alone needs nothing around it. */
  const around = length => (length > CONTEXT ? 0 : CONTEXT);
  /** @type {[number, number]} */
  const window =
    to === null
      ? [start - around(end - start), Math.min(end, start + 2 * LONGEST_STEP) + around(end - start)]
      : [Math.max(start, cut - LONGEST_STEP) - around(cut - start), Math.min(end, next + LONGEST_STEP) + around(end - next)];
  const picked = new Set(Array.from({ length: last - at + 1 }, (_, k) => at + k));
  const words = painted(narrative, { picked, window, arrow: to === null ? undefined : last });
  const href = addressOf("transcripts", { id: packed.ids[row], pattern: from, next: to ?? "", at });
  return html("blockquote", { dir: "auto" }, words, " ", html("a", { class: "source", href }, packed.ids[row]));
}

/**
 * The surest instances in different narratives, and a link to all of them.
 * @param {number} from @param {number | null} to @param {number} most
 * @param {{ comparison: number, group: number }} [within]
 */
export function passages(from, to, most, within) {
  const own = within ? rows.filter(row => packed.groups[within.comparison][row] === within.group) : rows;
  const found = own.flatMap(row => {
    const places = placesOf(row, from, to);
    const sure = places.find(at => !isDoubtful(row, at) && (to === null || !isDoubtful(row, at + 1)));
    return places.length ? [{ row, at: sure ?? places[0], isSure: sure !== undefined }] : [];
  });
  if (!found.length) return [html("p", { class: "note" }, `No narrative${within ? " of this group" : ""} has it.`)];
  const compared = within && study.comparisons[within.comparison];
  const group = compared ? { [`group.${compared.column}`]: compared.names[within.group] } : {};
  const href = addressOf("transcripts", { pattern: from, next: to ?? "", ...group });
  // Every beginning of this order covers the study evenly, and each transition has another.
  const turn = (/** @type {number} */ row) => (row * GOLDEN + Math.sqrt(2 + 101 * from + (to ?? -1))) % 1;
  const quoted = found.sort((a, b) => Number(b.isSure) - Number(a.isSure) || turn(a.row) - turn(b.row)).slice(0, most);
  return [
    ...quoted.map(({ row, at }) => passage(row, at, from, to)),
    html("p", { class: "note on-screen" }, html("a", { href }, `See the ${counted(found.length, "narrative")} with it`)),
  ];
}

/** One transition in each group of a comparison. @param {import("./study.js").Move} move @param {number} comparison @param {number} most */
export function sideBySide({ from, to, key }, comparison, most) {
  const { column, names, counts, totals } = study.comparisons[comparison];
  const sides = names.map((name, group) => {
    const [count, total] = [counts[key]?.[group] ?? 0, totals[group][from]];
    const share = total < 0.5 ? "No moves" : `${percent(count / total)} of the ${whole(total)} moves`;
    const figures = `${share} out of ${study.nouns.pattern} ${from} (${counted(count, "time")})`;
    return html("div", {}, html("p", { class: "side" }, html("strong", {}, `Where \u201c${column}\u201d is ${name}`), html("br"), figures), passages(from, to, most, { comparison, group }));
  });
  return html("div", { class: "sides" }, sides);
}
