// The menu marks the section in view, and offers printing.
import { all, button } from "./dom.js";

export function runMenu() {
  const menu = document.getElementById("menu");
  if (!menu) return;
  menu.append(button("Print", () => print()));
  const links = all("a[href^='#']", menu);
  /** @param {HTMLElement} link */
  const top = link => document.getElementById(link.getAttribute("href")?.split(/[#?]/)[1] ?? "")?.getBoundingClientRect().top;

  function mark() {
    const current = links.findLast(link => (top(link) ?? Infinity) < innerHeight / 3) ?? links[0];
    if (!current || current.hasAttribute("aria-current")) return;
    for (const link of links) link.removeAttribute("aria-current");
    current.setAttribute("aria-current", "location");
    current.parentElement?.scrollTo({ left: current.offsetLeft - innerWidth / 3 });
  }
  addEventListener("scroll", mark, { passive: true });
  mark();
}
