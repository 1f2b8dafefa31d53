// The view is kept in the address, as #place?name=value, so that Back and a bookmark restore it.

/** @typedef {{ place: string, values: URLSearchParams }} View */

/** @returns {View} */
export function currentView() {
  const [place, ...query] = location.hash.slice(1).split("?");
  return { place, values: new URLSearchParams(query.join("?")) };
}

/** @param {string} place @param {Record<string, string | number>} values Empty ones are left out. */
export function addressOf(place, values = {}) {
  const given = Object.entries(values).filter(([, value]) => value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
  return `#${place}${query && "?"}${query}`;
}

/** Call `show` now, and whenever a link or Back changes the view. @param {(view: View) => void} show */
export function onView(show) {
  addEventListener("hashchange", () => show(currentView()));
  show(currentView());
}

/** @type {(Element | null)[]} The links that were followed, which get the focus again on Back. */
const followed = [];

/** Unfold the view's place, scroll to it, and let the keyboard go on from there. */
function arrive() {
  const target = document.getElementById(currentView().place);
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  if (target && !target.hasAttribute("tabindex")) target.tabIndex = -1;
  const link = followed[history.state?.link];
  /** @type {HTMLElement | null} */ (link?.isConnected ? link : target)?.focus({ preventScroll: true });
  if (typeof history.state?.top === "number") scrollTo(0, history.state.top);
  else target?.scrollIntoView();
}

/** Go to an address as a link would. Back returns to the very spot. @param {string} address */
export function go(address) {
  history.replaceState({ top: scrollY, link: followed.push(document.activeElement) - 1 }, "");
  if (address !== location.hash) location.hash = address;
  else {
    history.replaceState(null, "");
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
}

/**
 * Put a view that is already shown into the address. Changes within one place make one step of Back.
 * @param {string} place @param {Record<string, string | number>} values
 */
export function record(place, values) {
  history[currentView().place === place ? "replaceState" : "pushState"](null, "", addressOf(place, values));
}

export function followAddresses() {
  document.addEventListener("click", event => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href") ?? "");
  });
  // The wait lets the page's own listeners draw the view first.
  onView(() => setTimeout(arrive));
}
