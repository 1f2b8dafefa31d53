// The view of one pattern and that of one transition. Each is there only while the address names it.
import { addressOf, onView } from "../address.js";
import { all, html, one, svg } from "../dom.js";
import { addButtons } from "../keeping.js";
import { watchWidths } from "../widths.js";
import { cutTo, label, show } from "./drawing.js";
import { rowOf } from "./narratives.js";
import { passage, passages, sideBySide } from "./passages.js";
import { badge, figuresOf, move, moves, named, patternIn, percent, study, whole } from "./study.js";

const MOST_MOVES = 8;
const noun = study.nouns.pattern;

/** @param {number} k */
function termsFigure(k) {
  const [{ terms, colour }, width, left, step] = [study.patterns[k], 330, 165, 21];
  const title = `How often ${noun} ${k} has each ${study.nouns.term}`;
  const bars = terms.flatMap(([term, count], place) => {
    const [y, length] = [34 + place * step, ((width - left - 42) * count) / terms[0][1]];
    return [
      label(left - 6, y, cutTo(term, left - 8, 12), 12, { "text-anchor": "end" }),
      svg("rect", { x: left, y: y - 7, width: length, height: 14, rx: 2, fill: colour }),
      label(left + length + 4, y, whole(count), 11),
    ];
  });
  const figure = html("figure", { "data-name": `pattern-${k}` }, html("div", { class: "scroll" }));
  show(figure, title, width, 26 + terms.length * step, [label(0, 9, title, 13, { "font-weight": "bold" }), ...bars]);
  return figure;
}

/** @param {number} k @param {"from" | "to"} end Where `k` stands in the transitions. */
function movesTable(k, end) {
  const own = moves.filter(each => each[end] === k && (end === "from" || each.from !== k)).slice(0, MOST_MOVES);
  if (!own.length) return null;
  const whose = end === "from" ? k : "that one";
  const headings = ["Times", `% of all moves out of ${whose}`, `% of the changes out of ${whose}`];
  const rows = own.map(({ from, to, count, share, ofChanges }) => {
    /** @type {[number, string][]} */
    const cells = [[count, whole(count)], [100 * share, percent(share)], [100 * ofChanges, percent(ofChanges)]];
    return html("tr", {},
      html("td", {}, named(end === "from" ? to : from, addressOf("transition", { from, to }))),
      cells.map(([value, text]) => html("td", { class: "number", "data-value": Number.isNaN(value) ? "" : value.toFixed(2) }, text)));
  });
  const head = html("tr", {},
    html("th", { scope: "col" }, end === "from" ? "Comes next" : "Comes before"),
    headings.map(text => html("th", { scope: "col", class: "number" }, text)));
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, rows));
  return html("div", { class: "table", "data-name": `${end}-${k}` }, html("div", { class: "scroll" }, table));
}

/** @param {number} k */
function patternView(k) {
  const { name, about, terms, examples } = study.patterns[k];
  const typical = examples.flatMap(([id, at]) => (rowOf.has(id) ? [passage(rowOf.get(id) ?? 0, at, k, null)] : []));
  const quotes = html("div", {}, typical, passages(k, null, typical.length ? 0 : 5));
  return [
    html("h3", {}, badge(k), " ", name),
    html("p", {}, about.join(" ")),
    html("div", { class: terms.length ? "beside" : "" }, terms.length ? termsFigure(k) : null, quotes),
    html("h4", {}, "Its commonest transitions"),
    html("div", { class: "panels wide" }, movesTable(k, "from"), movesTable(k, "to")),
    html("p", {}, html("a", { href: "#patterns" }, `Back to all ${noun}s`)),
  ];
}

/** @param {number} from @param {number} to */
function transitionView(from, to) {
  const one = move(from, to);
  const groups = study.comparisons.flatMap(({ column, differing, tested }, k) => [
    html("h4", {}, `By ${column}`),
    html("p", {}, differing[one.key] ?? (tested ? "The groups do not differ here by more than chance could give." : "The groups were not tested.")),
    sideBySide(one, k, 3),
  ]);
  const averaged = "Counts are averages over many plausible readings. Passages follow the likeliest one, so more or fewer narratives may have them.";
  return [
    html("h3", {}, named(from), " \u2192 ", named(to)),
    html("p", {}, figuresOf(one).join(" "), one.restsOn && ` It rests on ${one.restsOn}, so it may not hold for others.`),
    ...passages(from, to, groups.length ? 0 : 6),
    ...groups,
    study.averaged ? html("p", { class: "note" }, averaged) : "",
    html("p", {}, html("a", { href: "#matrix" }, "Back to all transitions")),
  ];
}

/** @param {string} place @param {(values: URLSearchParams) => (Node | string)[] | null} draw */
function offerView(place, draw) {
  const panel = one(`#${place}`, HTMLElement);
  let drawn = "";
  onView(view => {
    // What is drawn already is kept, so that Back can return to the link that was followed.
    if (view.place === place && `${view.values}` !== drawn) {
      panel.replaceChildren(...(draw(view.values) ?? []));
      drawn = `${view.values}`;
      addButtons(panel);
      watchWidths(panel);
    }
    panel.hidden = view.place !== place || !panel.hasChildNodes();
  });
}

export function runViews() {
  offerView("pattern", values => {
    const k = patternIn(values.get("number"));
    return k === null ? null : patternView(k);
  });
  offerView("transition", values => {
    const [from, to] = [patternIn(values.get("from")), patternIn(values.get("to"))];
    return from === null || to === null ? null : transitionView(from, to);
  });
  for (const place of all("[data-sides]")) {
    const [comparison, from, to] = (place.dataset.sides ?? "").split(" ").map(Number);
    place.append(sideBySide(move(from, to), comparison, 2));
  }
}
