// The bar of buttons, and the start.
import { all, one } from "../../report/scripts/dom.js";
import { act, complain, refresh, say } from "./acting.js";
import { runCards } from "./cards.js";
import { runMap } from "./map.js";
import { runNeighbours } from "./neighbours.js";
import { refill, thumb } from "./parts.js";
import { runRecord } from "./record.js";
import { changed, on, store } from "./store.js";

const IN_THE_TRAY = 6;

function drawBar() {
  const { selected, summary } = store;
  for (const made of all(".thumb")) made.ariaPressed = `${selected.has(Number(made.dataset.image))}`;
  // A disabled button would drop the keyboard's focus, and could not say what it is waiting for.
  const usable = { together: selected.size > 1, apart: selected.size > 1, clear: selected.size, undo: summary.actions.length };
  for (const [id, isUsable] of Object.entries(usable)) one(`#${id}`, HTMLElement).ariaDisabled = `${!isUsable}`;
  one("#count", HTMLElement).textContent = `${selected.size || "None"} selected`;
  refill("#tray", [...selected].slice(-IN_THE_TRAY).map(thumb));
}

function clear() {
  store.selected.clear();
  changed("selection");
}

function undo() {
  if (store.summary.actions.length) act({ action: "undo" });
  else say("There is nothing to undo.");
}

for (const action of ["together", "apart"]) {
  one(`#${action}`, HTMLElement).addEventListener("click", () => {
    if (store.selected.size > 1) act({ action }, [...store.selected]);
    else say("Select two or more images first, by clicking them.");
  });
}
one("#clear", HTMLElement).addEventListener("click", clear);
one("#undo", HTMLElement).addEventListener("click", undo);
addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement) return;
  if (event.key === "Escape") clear();
  if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
});
addEventListener("focus", () => refresh().catch(complain));

runMap();
runNeighbours();
runCards();
runRecord();
on(["selection"], drawBar);
refresh().catch(complain);
