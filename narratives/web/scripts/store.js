// What the page knows, and its talk with the server. An image is its position in `cases`.

/**
 * @typedef {object} Moment
 * @property {[number, number][]} cells Each image's column and row on the map.
 * @property {number[]} groups
 * @property {Record<number, string>} names
 * @property {[string, number][]} shares What the likeness goes by.
 *
 * @typedef {object} Action
 * @property {"together" | "apart" | "remove" | "terms" | "name"} kind
 * @property {number[]} images
 * @property {number} topic
 * @property {string[]} terms
 * @property {string} name
 * @property {string} skipped
 * @property {"met" | "not met" | "overruled" | "replaced" | "skipped"} status
 * @property {number[]} conflicts Positions among the actions.
 *
 * @typedef {{number: number, images: number[], terms: string[]}} Topic
 *
 * @typedef {object} Summary
 * @property {string} revision
 * @property {string[]} cases
 * @property {[number, number]} grid
 * @property {string[]} views
 * @property {string[]} vocabulary
 * @property {Moment} now
 * @property {Moment | null} before
 * @property {number[]} order By group, the most typical first.
 * @property {Topic[]} topics
 * @property {Action[]} actions
 * @property {string} unsaved
 */

export const store = {
  /** Nothing is drawn before the first one has come. */
  summary: /** @type {Summary} */ ({}),
  selected: /** @type {Set<number>} */ (new Set()),
  /** The image whose neighbours are shown, or -1. */
  inspected: -1,
  /** One source alone, or "" for the grouping's own likeness. */
  view: "",
};

/** @typedef {"summary" | "selection" | "inspected" | "view"} Change */
const changes = new EventTarget();

/** @param {Change[]} kinds @param {() => unknown} draw */
export function on(kinds, draw) {
  for (const kind of kinds) changes.addEventListener(kind, draw);
}

/** @param {Change} kind */
export function changed(kind) {
  changes.dispatchEvent(new Event(kind));
}

/** @param {Summary} summary */
export function take(summary) {
  if (JSON.stringify(summary.cases) !== JSON.stringify(store.summary.cases)) {
    store.selected.clear();
    store.inspected = -1;
  }
  store.summary = summary;
  changed("summary");
  changed("selection");
}

/** Relative to the page, whose own address holds the token.
 * @param {string} route @param {Record<string, string>} values */
export function address(route, values = {}) {
  return `${route}?${new URLSearchParams(values)}`;
}

/** The server's answer, or an error whose message is for the user.
 * @param {string} to @param {object} [sent] */
export async function ask(to, sent) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(sent) };
  const response = await fetch(to, sent && post).catch(() => {
    throw new Error("The program is not answering. Start narratives group again and open its new address. Your earlier actions are kept.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
