// Sending an action, and saying what came of it.
import { one } from "../../report/scripts/dom.js";
import { address, ask, store, take } from "./store.js";
import { described, effects, isBad, verdict } from "./wording.js";

let isBusy = false;

/** @param {string} text */
export function say(text, bad = false) {
  const news = one("#news", HTMLElement);
  news.textContent = text;
  news.classList.toggle("bad", bad);
}

/** @param {unknown} error */
export function complain(error) {
  say(error instanceof Error ? error.message : `${error}`, true);
}

/** @param {string} opening */
function report(opening) {
  const { actions, unsaved } = store.summary;
  const last = actions.at(-1);
  const news = last ? `${described(last)}: ${verdict(last)}. ${effects(store.summary)}` : "";
  const warning = unsaved && ` Your actions are saved, but ${unsaved}`;
  say(`${last ? opening : "No action yet. The images are arranged by how alike the computer finds them."}${news}${warning}`, Boolean(unsaved || (last && isBad(last))));
}

/** Catch up with what another window has done. */
export async function refresh() {
  const known = store.summary.revision;
  const summary = await ask("state");
  // An action of this window may have been answered meanwhile.
  if (isBusy || store.summary.revision !== known) return;
  if (summary.revision === known && summary.unsaved === store.summary.unsaved) return;
  take(summary);
  report("Last action: ");
}

/** @param {Record<string, unknown>} action @param {number[]} images Those that it is about. */
export async function act(action, images = []) {
  if (isBusy) return;
  const { revision, cases, actions } = store.summary;
  const undone = action.action === "undo" && described(actions[actions.length - 1]);
  document.body.classList.toggle("busy", (isBusy = true));
  say("Working…");
  try {
    const sent = { ...action, cases: images.map((image) => cases[image]) };
    const summary = await ask(address("actions", { revision }), sent);
    if (action.action === "together" || action.action === "apart") store.selected.clear();
    take(summary);
    if (undone && !summary.unsaved) say(`Undone: ${undone}.`);
    else report("");
  } catch (error) {
    isBusy = false;
    await refresh().catch(() => {});
    complain(error);
  } finally {
    document.body.classList.toggle("busy", (isBusy = false));
  }
}
