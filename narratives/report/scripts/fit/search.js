// Finding words, phrases and concepts' names in the narratives.
import { packed, unpacked } from "./narratives.js";

/** @typedef {import("./narratives.js").Span} Span */

/** How well a narrative matches: the best come first. */
export const RANKS = { phrase: 0, words: 1, parts: 2, none: 3 };
const LETTER = "[\\p{L}\\p{N}\\p{M}]";

/** What finds one word or phrase. @param {string} term @param {boolean} whole */
function finder(term, whole) {
  const source = term
    .split(/[\s-]+/)
    .map(word => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['\u2019]/g, "['\u2019]"))
    .join("[\\s-]+");
  const edged = whole ? `(?<!${LETTER})${source}(?!${LETTER})` : source;
  const [loose, exact] = [new RegExp(source, "iu"), new RegExp(edged, "giu")];
  /** @param {string} text */
  const isIn = text => loose.test(text) && text.search(exact) >= 0; // The first is much the faster.
  const names = packed.vocabulary.map(isIn);
  const concepts = names.includes(true) ? packed.concepts : null;
  return {
    /** @param {number} row */
    has: row => isIn(packed.texts?.[row] ?? "") || isIn(packed.ids[row]) || !!concepts?.[row].some(k => names[k]),
    /** @param {import("./narratives.js").Narrative} narrative @returns {Span[]} */
    spans: ({ row, text, spans, phrases }) => {
      /** @type {Span[]} */
      const written = [...text.matchAll(exact)].map(hit => [hit.index, hit.index + hit[0].length]);
      const said = phrases.filter((_, at) => concepts && names[concepts[row][at]] && !isIn(text.slice(...spans[at])));
      return [...written, ...said];
    },
  };
}

/** Every word must be there. Words in quotes must be there together. @param {string} query */
export function searchFor(query) {
  const terms = [...query.replace(/[\u201c\u201d\u201e]/g, '"').matchAll(/"([^"]*)"|[^\s"]+/g)]
    .map(term => (term[1] ?? term[0].replace(/(?<=.)[,;]$/, "")).trim())
    .filter(Boolean);
  if (!terms.length) return null;
  const finders = [
    [finder(terms.join(" "), true)],
    terms.map(term => finder(term, true)),
    terms.map(term => finder(term, false)),
  ];
  return {
    /** @param {number} row */
    rank(row) {
      const rank = finders.findIndex(each => each.every(one => one.has(row)));
      return rank < 0 ? RANKS.none : rank;
    },
    /** What to mark, in order. @param {number} row @param {number} rank */
    found(row, rank) {
      const narrative = unpacked(row);
      return finders[rank].flatMap(one => one.spans(narrative)).sort((a, b) => a[0] - b[0] || b[1] - a[1]);
    },
  };
}
