// Whatever has `data-tip` shows that text when it is pointed at, touched or focused.
import { all, html, one } from "./dom.js";

const GAP = 8;
const tip = one("#tip", HTMLElement);
/** @type {Element | null} */
let owner = null;

function hide() {
  owner?.removeAttribute("aria-describedby");
  owner = null;
  tip.hidden = true;
}

/** @param {EventTarget | null} target @param {DOMRect} [pointer] */
function show(target, pointer) {
  hide();
  owner = target instanceof Element ? target.closest("[data-tip]") : null;
  if (!owner) return;
  tip.textContent = owner.getAttribute("data-tip");
  tip.hidden = false;
  if (!owner.hasAttribute("aria-label")) owner.setAttribute("aria-describedby", "tip");
  const whole = owner.getBoundingClientRect();
  const box = pointer && whole.height > 60 ? pointer : whole;
  const left = Math.min(box.x + (box.width - tip.offsetWidth) / 2, innerWidth - tip.offsetWidth - GAP);
  const fitsBelow = box.bottom + GAP + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(left, GAP)}px`;
  tip.style.top = `${fitsBelow ? box.bottom + GAP : Math.max(box.top - GAP - tip.offsetHeight, 0)}px`;
}

/** Paper cannot be pointed at, so the terms on it are explained at its end. */
function listMeanings() {
  document.getElementById("meanings")?.remove();
  const printed = all("dfn[data-tip]").filter(term => !term.closest("details:not([open]), .on-screen"));
  const terms = new Map(printed.map(term => [term.dataset.tip, term.textContent ?? ""]));
  const entries = [...terms]
    .sort((a, b) => a[1].localeCompare(b[1]))
    .flatMap(([meaning, term]) => [html("dt", {}, `${term[0].toUpperCase()}${term.slice(1)}.`), html("dd", {}, meaning)]);
  if (!entries.length) return;
  const list = html("section", { id: "meanings", class: "on-paper" }, html("h2", {}, "Terms"), html("dl", {}, entries));
  one("main", HTMLElement).append(list);
}

export function showTips() {
  // Not pointerover: scrolling brings things under a resting mouse, which would hide the keyboard's tip.
  document.addEventListener("pointermove", event => show(event.target, new DOMRect(event.x, event.y - GAP, 0, 2 * GAP)));
  document.addEventListener("focusin", event => show(event.target));
  document.addEventListener("focusout", hide);
  document.addEventListener("keydown", event => event.key === "Escape" && hide());
  // Focusing scrolls, so the tip of what has the focus follows it.
  document.addEventListener("scroll", () => (owner === document.activeElement ? show(owner) : hide()), true);
  addEventListener("hashchange", hide);
  addEventListener("beforeprint", listMeanings);
}
