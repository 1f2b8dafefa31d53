// The commonest changes as arrows between patterns, which stand from early in a narrative to late.
import { addressOf } from "../address.js";
import { one, svg } from "../dom.js";
import { GREY, arrowKeys, atEveryWidth, cutTo, label, numbered, overlay, show, widthOf } from "./drawing.js";
import { called, linkTo, moves, study, whole } from "./study.js";

/** @typedef {import("./study.js").Move} Move */

const [MOST_ARROWS, FEW_PATTERNS] = [16, 12];
const STRONG_COLOURS = 9; // The later ones are too pale for a thin line.
const [THICKEST, HEAD, TOP] = [9, 8, 50];

function chosen() {
  const drawn = new Set(study.order);
  const changes = moves.filter(each => each.from !== each.to && drawn.has(each.from) && drawn.has(each.to));
  const edges = changes.slice(0, MOST_ARROWS);
  const joined = new Set(edges.flatMap(edge => [edge.from, edge.to]));
  return { edges, nodes: study.order.filter(k => drawn.size <= FEW_PATTERNS || joined.has(k)) };
}

/**
 * Where along a box's side an arrow meets it, from -0.5 to 0.5. Longer arrows lie outside shorter ones.
 * @param {Move} edge @param {number} node @param {Move[]} neighbours Those on its side. @param {number[]} nodes
 */
function port(edge, node, neighbours, nodes) {
  /** @param {Move} each */
  const away = each => nodes.indexOf(each.from === node ? each.to : each.from) - nodes.indexOf(node);
  const own = neighbours.filter(each => each.from === node || each.to === node);
  own.sort((a, b) => Math.sign(away(a)) - Math.sign(away(b)) || away(b) - away(a));
  return (own.indexOf(edge) + 0.5) / own.length - 0.5;
}

/** @param {HTMLElement} figure @param {number} room */
function draw(figure, room) {
  const { edges, nodes } = chosen();
  const [step, height] = nodes.length > FEW_PATTERNS ? [36, 28] : [54, 38];
  const longest = Math.max(...nodes.map(k => widthOf(study.patterns[k].name, 13)));
  const width = Math.max(Math.min(room, 800), 320);
  const box = Math.round(Math.min(Math.max(longest + 46, 130), width * 0.46));
  /** @param {Move} edge */
  const span = edge => nodes.indexOf(edge.to) - nodes.indexOf(edge.from);
  /** @param {number} k */
  const middle = k => TOP + nodes.indexOf(k) * step + height / 2;
  /** The lengths of the arrows that go back (-1) or on (1). Each has a lane. @param {number} way */
  const lanes = way => [...new Set(edges.map(edge => way * span(edge)).filter(length => length > 0))].sort((a, b) => a - b);
  const even = (lanes(-1).length + 1) / (lanes(-1).length + lanes(1).length + 2);
  const left = Math.round(Math.min(Math.max(even * (width - box), 80), width - box - 80));
  /** @type {number[][]} */
  const tags = [];

  const arrows = edges.map(edge => {
    const way = Math.sign(span(edge));
    const neighbours = edges.filter(other => Math.sign(span(other)) === way);
    const [spans, side] = [lanes(way), way < 0 ? left : width - box - left];
    const [y0, y1] = [edge.from, edge.to].map(k => middle(k) + height * port(edge, k, neighbours, nodes));
    const x = way < 0 ? left : left + box;
    const reach = 30 + Math.min((side - 52) / Math.max(spans.length - 1, 1), 42) * spans.indexOf(Math.abs(span(edge)));
    const thickness = Math.max((THICKEST * edge.count) / edges[0].count, 1.25);
    const [far, base, wing] = [x + (way * reach * 4) / 3, x + way * (HEAD + 1), 3 + 0.55 * thickness];
    const d = `M${x},${y0} C${far},${y0} ${far},${y1} ${base},${y1}`;
    const colour = edge.from < STRONG_COLOURS ? study.patterns[edge.from].colour : GREY;
    const [count, apex, level] = [whole(edge.count), x + way * (reach + 1), (y0 + y1) / 2];
    const across = widthOf(count, 11) + 6;
    const line = svg("a", { ...linkTo(edge), class: "edge" },
      svg("path", { d, fill: "none", stroke: "transparent", "stroke-width": 14, class: "on-screen halo" }),
      svg("path", { d, fill: "none", stroke: colour, "stroke-width": thickness }),
      svg("path", { d: `M${x + way},${y1} L${base},${y1 - wing} L${base},${y1 + wing} Z`, fill: colour }));
    const tag = overlay(
      svg("rect", { x: apex - across / 2, y: level - 7, width: across, height: 14, rx: 4, fill: "#fff", opacity: 0.92 }),
      label(apex, level, count, 11, { "text-anchor": "middle" }));
    // One number over another would read as a third, so that of the rarer change is left off.
    const isHidden = tags.some(([x, y, other]) => Math.abs(x - apex) < (across + other) / 2 && Math.abs(y - level) < 13);
    if (!isHidden) tags.push([apex, level, across]);
    return { line, tag: isHidden ? overlay() : tag };
  });
  const boxes = nodes.map(k =>
    svg("a", { href: addressOf("pattern", { number: k }), "aria-label": called(k), "data-tip": called(k) },
      svg("rect", { x: left, y: middle(k) - height / 2, width: box, height, rx: 6, fill: study.patterns[k].tint })),
  );
  const names = nodes.map(k =>
    overlay(numbered(k, left + 17, middle(k)), label(left + 34, middle(k), cutTo(study.patterns[k].name, box - 39, 13), 13)),
  );
  const title = `How often one ${study.nouns.pattern} changes to another`;
  const headings = [
    label(width / 2, 9, title, 13, { "font-weight": "bold", "text-anchor": "middle" }),
    label(left - 6, TOP - 16, "Going back \u2191", 12, { fill: GREY, "text-anchor": "end" }),
    label(left + box / 2, TOP - 16, "Earliest at the top", 12, { fill: GREY, "text-anchor": "middle" }),
    label(left + box + 6, TOP - 16, "\u2193 Going on", 12, { fill: GREY }),
  ];
  const lines = arrows.map(arrow => arrow.line);
  show(figure, title, width, TOP + nodes.length * step - (step - height) + 4, [...headings, ...boxes, ...names, ...lines, ...arrows.map(arrow => arrow.tag)]);
  arrowKeys(boxes, 1);
  arrowKeys(lines, 1);
}

export function runGraph() {
  const figure = one("#graph", HTMLElement);
  figure.hidden = !chosen().edges.length;
  if (!figure.hidden) atEveryWidth(figure, room => draw(figure, room));
}
