// The transitions as a matrix, each cell of which is a link.
import { addressOf, onView, record } from "../address.js";
import { all, one, svg } from "../dom.js";
import { GREY, INK, arrowKeys, atEveryWidth, cutTo, label, numbered, overlay, show, widthOf } from "./drawing.js";
import { linkTo, move, study, whole } from "./study.js";

const [NARROWEST, WIDEST, TOP] = [26, 52, 62];

/** From white to dark blue. No shade is used on which neither ink can be read. @param {number} share */
function shade(share) {
  const root = Math.sqrt(share);
  const depth = root < 0.6 ? root * 0.85 : 0.78 + 0.55 * (root - 0.6);
  const channels = [8, 60, 125].map(dark => Math.round(247 - depth * (247 - dark)));
  return { fill: `rgb(${channels.join(",")})`, ink: root < 0.6 ? INK : "#fff" };
}

/** @param {HTMLElement} figure @param {number} room @param {boolean} changesOnly */
function draw(figure, room, changesOnly) {
  const shown = [...study.order].sort((a, b) => a - b);
  const longest = Math.max(...shown.map(k => widthOf(study.patterns[k].name, 12)));
  const left = Math.round(Math.min(longest + 36, 280, Math.max(room - shown.length * NARROWEST - 2, 120)));
  const size = Math.min(Math.max(Math.floor((room - left - 2) / shown.length), NARROWEST), WIDEST);
  const height = Math.min(size, 32);
  const noun = study.nouns.pattern;
  const title = changesOnly ? `% of the changes out of the row\u2019s ${noun}` : `% of all moves out of the row\u2019s ${noun}`;

  const numbers = overlay();
  const cells = shown.flatMap((from, row) =>
    shown.map((to, column) => {
      const one = move(from, to);
      const share = one.count < 0.5 ? NaN : changesOnly ? one.ofChanges : one.share;
      const [x, y, { fill, ink }] = [left + column * size, TOP + row * height, shade(share || 0)];
      const text = changesOnly && from === to ? "\u2013" : share >= 0.005 ? whole(100 * share) : share > 0 ? "\u00b7" : "";
      if (text) numbers.append(label(x + size / 2, y + height / 2, text, size > 32 ? 13 : 11, { fill: ink, "text-anchor": "middle" }));
      return svg("a", linkTo(one), svg("rect", { x: x + 1, y: y + 1, width: size - 2, height: height - 2, rx: 2, fill }));
    }),
  );
  const names = shown.flatMap((k, place) => {
    const y = TOP + (place + 0.5) * height;
    const name = label(27, y, cutTo(study.patterns[k].name, left - 32, 12));
    const link = svg("a", { href: addressOf("pattern", { number: k }), tabindex: -1, "data-tip": study.patterns[k].name }, numbered(k, 11, y), name);
    return [link, ...numbered(k, left + (place + 0.5) * size, TOP - 14)];
  });
  const axes = [label(0, 9, title, 13, { "font-weight": "bold" }), label(0, TOP - 14, "From", 12, { fill: GREY }), label(left + 2, TOP - 33, "To", 12, { fill: GREY })];
  show(figure, title, Math.max(left + shown.length * size + 2, 310), TOP + shown.length * height + 2, [...axes, ...names, ...cells, numbers]);
  arrowKeys(cells, shown.length);
}

export function runMatrix() {
  const figure = one("#matrix figure", HTMLElement);
  const switches = all("#matrix [data-of]");
  let of = "moves";
  /** @param {string} wanted */
  function choose(wanted, room = figure.clientWidth) {
    of = wanted;
    for (const each of switches) each.setAttribute("aria-pressed", `${each.dataset.of === of}`);
    figure.dataset.name = of === "changes" ? "changes" : "transitions";
    draw(figure, room, of === "changes");
  }
  for (const each of switches) each.addEventListener("click", () => (choose(each.dataset.of ?? ""), record("matrix", { of })));
  atEveryWidth(figure, room => choose(of, room));
  onView(({ place, values }) => {
    const wanted = values.get("of") === "changes" ? "changes" : "moves";
    if (place === "matrix" && wanted !== of) choose(wanted);
  });
}
