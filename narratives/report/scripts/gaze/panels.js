// The figures and tables of one image.
import { html, svg } from "../dom.js";
import { INK, movesOf } from "./layers.js";

/** @typedef {import("./layers.js").Shown} Shown */
/** @typedef {[number | null, (value: number) => string]} Amount */

export const WIDTH = 460;

/** @param {string} name @param {number} height @param {SVGElement[]} marks @param {string} caption */
function figure(name, height, marks, caption, width = WIDTH) {
  const box = { viewBox: `0 0 ${width} ${height}`, width, height, role: "img", "aria-label": caption, "font-family": "sans-serif" };
  const picture = html("div", { class: "scroll" }, svg("svg", box, marks));
  return html("figure", { "data-name": name, style: `--width: ${width}px` }, picture, html("figcaption", {}, caption));
}

/**
 * @param {Shown} shown
 * @param {string} name
 * @param {(shown: Shown) => SVGElement[]} layer
 * @param {number} veil How much the picture is paled.
 * @param {string} caption
 */
export function overImage(shown, name, layer, veil, caption) {
  const { size, picture } = shown.scene;
  const [width, height] = size.map(side => Math.max(Math.round(side * shown.scale), 1));
  const marks = [svg("rect", { width, height, fill: picture ? "#fff" : "#f0f2f5" })];
  const photo = picture ? [svg("image", { href: picture, width, height, opacity: 1 - veil, preserveAspectRatio: "none" })] : [];
  return figure(`${name}-${shown.scene.name}`, height, [...marks, ...photo, ...layer(shown)], caption, width);
}

/** @param {Shown} shown */
export function criteria({ scene }) {
  const [left, right, top, bottom] = [60, WIDTH - 44, 16, 250];
  const [least, most] = [Math.min(...scene.criteria.flat()), Math.max(...scene.criteria.flat())];
  /** @param {number} i */
  const x = i => left + ((right - left) * (i + 0.5)) / scene.criteria.length;
  /** @param {number} value */
  const y = value => bottom - 10 - ((bottom - top - 10) * (value - least)) / (most - least || 1);
  /** @param {number} x @param {number} y @param {string | number} text */
  const label = (x, y, text, anchor = "middle", fill = INK) => svg("text", { x, y, fill, "font-size": 14, "text-anchor": anchor }, text);
  const curves = ["#b35806", "#2166ac"].flatMap((colour, which) => {
    const [name, values] = [which ? "BIC" : "AIC", scene.criteria.map(pair => pair[which])];
    const points = values.map((value, i) => [x(i), y(value)]);
    return [
      svg("polyline", { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": 2, "stroke-dasharray": which ? null : "5 3" }),
      ...points.map(([cx, cy], i) => svg("circle", { cx, cy, r: 4, fill: colour, "data-tip": `${name} with ${i + 1}: ${values[i]}` })),
      label(right - 6, points[points.length - 1][1] + 5, name, "start", colour),
    ];
  });
  const marks = [
    svg("path", { d: `M${left} ${top}V${bottom}H${right}`, fill: "none", stroke: "#6e7781" }),
    ...scene.criteria.map((_, i) => label(x(i), bottom + 18, i + 1)),
    ...[least, most].map(value => label(left - 6, y(value) + 5, Math.round(value), "end")),
    label((left + right) / 2, bottom + 40, "Components"),
    ...curves,
  ];
  const caption = `AIC and BIC weigh fit against size, and lower is better. BIC is lowest at ${scene.components.length}.`;
  return figure(`criteria-${scene.name}`, bottom + 48, marks, caption);
}

/** @param {string} name @param {string[]} headings @param {(string | Amount)[][]} rows */
function table(name, headings, rows) {
  /** @param {string | Amount} cell */
  const td = cell =>
    typeof cell === "string"
      ? html("td", {}, cell)
      : html("td", { class: "number", "data-value": cell[0] ?? "" }, cell[0] === null ? "\u2013" : cell[1](cell[0]));
  const head = headings.map((text, i) => html("th", { scope: "col", class: Array.isArray(rows[0]?.[i]) && "number" }, text));
  const body = rows.map(row => html("tr", {}, row.map(td)));
  const whole = html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body));
  return html("div", { class: "table", "data-name": name }, html("div", { class: "scroll" }, whole));
}

/** @param {number} value */
const percent = value => `${Math.round(100 * value)}%`;
/** @param {number} value */
const twoPlaces = value => value.toFixed(2);

/** @param {Shown} shown @param {boolean} drawn Whether the regions are the user's areas. */
export function regionTable({ scene, trials }, drawn) {
  const every = trials.flatMap(trial => trial.region).filter(k => k >= 0);
  const timed = trials.every(trial => trial.ms);
  const rows = scene.regions.map(({ name, stability }, k) => {
    const count = every.filter(region => region === k).length;
    const ms = trials.flatMap(trial => trial.ms?.filter((_, i) => trial.region[i] === k) ?? []).reduce((a, b) => a + b, 0);
    /** @type {Amount[]} */
    const amounts = [
      [count, String],
      [every.length ? count / every.length : null, percent],
      [trials.filter(trial => trial.region.includes(k)).length / trials.length, percent],
      [timed ? ms / 1000 / trials.length : null, twoPlaces],
      [stability, twoPlaces],
    ];
    return [drawn ? `${k} ${name}` : name, ...amounts.slice(0, drawn ? -1 : undefined)];
  });
  const headings = ["Region", "Fixations", "Of all on the image", "Of the trials, reaching it", "Dwell in a trial (s)", "Stability"];
  return table(`regions-${scene.name}`, headings.slice(0, drawn ? -1 : undefined), rows);
}

/** @param {Shown} shown */
export function moveTable(shown) {
  const { name, regions } = shown.scene;
  /** @type {(string | Amount)[][]} */
  const rows = movesOf(shown).map(m => [regions[m.from].name, regions[m.to].name, [m.count, String], [m.count / m.total, percent]]);
  return table(`transitions-${name}`, ["From", "To", "Moves", "Of the moves out of the first"], rows);
}
