// What is drawn over one image. Each layer returns SVG elements, in units of `scale` to a pixel.
import { html, svg } from "../dom.js";

/** @typedef {{ x: number | null, y: number | null, sd_x: number, sd_y: number, correlation: number | null }} Shape */
/** @typedef {Shape & { name: string, stability: number | null }} Region */
/** @typedef {{ id: string, groups: number[], x: number[], y: number[], ms: number[] | null, region: number[] }} Trial */
/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {[number, number]} size
 * @property {number} degree
 * @property {string | null} picture
 * @property {Region[]} regions
 * @property {[number, number[][]][]} outlines
 * @property {Shape[]} components
 * @property {[number, number][]} criteria
 * @property {Trial[]} trials
 */
/** @typedef {{ scene: Scene, trials: Trial[], scale: number, colours: [string, string][] }} Shown */

export const MOST_PATHS = 30;
export const MOST_ARROWS = 15;
export const INK = "#1f2328";
const HEAT_CELLS = 96;
const BADGE = 10;

/** The fixations on the image, as x, y and region. @param {Trial[]} trials */
const onImage = trials => trials.flatMap(t => t.region.flatMap((k, i) => (k < 0 ? [] : [[t.x[i], t.y[i], k]])));

/** @param {Shown} shown @param {number} number */
const colourOf = ({ colours }, number) => colours[number % colours.length];

/** @param {Shown} shown */
export function heat({ scene, trials, scale }) {
  const step = Math.max(...scene.size) / HEAT_CELLS;
  const [width, height] = scene.size.map(side => Math.max(Math.round(side / step), 1));
  const blur = Math.max(scene.degree / step, 1);
  /** @param {number} at @param {number} n */
  const bell = (at, n) => Array.from({ length: n }, (_, i) => Math.exp(-0.5 * ((i + 0.5 - at / step) / blur) ** 2));
  const sums = new Float64Array(width * height);
  for (const [x, y] of onImage(trials)) {
    const across = bell(x, width);
    bell(y, height).forEach((weight, row) => {
      if (weight > 1e-4) for (let i = 0; i < width; i++) sums[row * width + i] += weight * across[i];
    });
  }
  const peak = Math.max(...sums) || 1;
  const pixels = new ImageData(width, height);
  sums.forEach((sum, i) => {
    const share = sum / peak;
    pixels.data.set([255 - 115 * share ** 2, 235 * (1 - share) ** 1.3, 60 * (1 - share), 217 * Math.sqrt(share)], 4 * i);
  });
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  const [right, bottom] = scene.size.map(side => side * scale);
  return [svg("image", { href: canvas.toDataURL(), width: right, height: bottom, preserveAspectRatio: "none" })];
}

/** One trial alone has its fixations numbered. @param {Shown} shown */
export function paths(shown) {
  const { trials, scale } = shown;
  const length = Math.min(trials.length, MOST_PATHS);
  return Array.from({ length }, (_, number) => {
    const trial = trials[Math.floor((number * trials.length) / length)];
    const [colour, ink] = colourOf(shown, number);
    const points = trial.x.map((x, i) => [x * scale, trial.y[i] * scale]);
    const marks = points.map(([x, y], i) => {
      if (trials.length === 1) return badge(x, y, i + 1, colour, ink);
      if (!i) return svg("rect", { x: x - 4, y: y - 4, width: 8, height: 8, fill: colour, stroke: "#fff" });
      return svg("circle", { cx: x, cy: y, r: Math.sqrt(Math.min(trial.ms?.[i] ?? 200, 2000)) / 4, fill: colour, opacity: 0.75 });
    });
    const line = svg("polyline", { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": 1.4 });
    return svg("g", { "data-tip": `${trial.id}: ${points.length} fixations` }, line, marks);
  });
}

/** @param {number} x @param {number} y @param {number} number @param {string} colour @param {string} ink */
function badge(x, y, number, colour, ink, tip = "") {
  const text = svg("text", { x, y: y + 4.5, "text-anchor": "middle", "font-size": 13, fill: ink }, number);
  return svg("g", { "data-tip": tip || null }, svg("circle", { cx: x, cy: y, r: BADGE, fill: colour, stroke: "#fff" }), text);
}

/** @param {Shown} shown @param {(Shape & { name?: string })[]} shapes */
function badges(shown, shapes) {
  return shapes.flatMap(({ x, y, name }, k) =>
    x === null || y === null ? [] : [badge(x * shown.scale, y * shown.scale, k, ...colourOf(shown, k), name)],
  );
}

/** @param {"ellipse" | "polygon"} tag @param {Record<string, string | number>} shape @param {string} colour */
const outlined = (tag, shape, colour) => [
  svg(tag, { ...shape, fill: "none", stroke: "#fff", "stroke-width": 4, opacity: 0.8 }),
  svg(tag, { ...shape, fill: "none", stroke: colour, "stroke-width": 2 }),
];

/** Gaussians, two standard deviations out. @param {Shown} shown @param {Shape[]} shapes */
function ellipses(shown, shapes) {
  return shapes.flatMap(({ x, y, sd_x, sd_y, correlation }, k) => {
    if (x === null || y === null || correlation === null) return [];
    const [half, both] = [(sd_x ** 2 - sd_y ** 2) / 2, correlation * sd_x * sd_y];
    const [rx, ry] = [1, -1].map(sign => 2 * shown.scale * Math.sqrt(sd_y ** 2 + half + sign * Math.hypot(half, both)));
    const transform = `translate(${x * shown.scale} ${y * shown.scale}) rotate(${(90 / Math.PI) * Math.atan2(both, half)})`;
    return outlined("ellipse", { rx, ry, transform }, colourOf(shown, k)[0]);
  });
}

/** @param {Shown} shown */
export function regions(shown) {
  const { scene, scale } = shown;
  const points = onImage(shown.trials);
  const r = points.length > 1000 ? 1.2 : 2.4;
  return [
    ...points.map(([x, y, k]) => svg("circle", { cx: x * scale, cy: y * scale, r, fill: colourOf(shown, k)[0] })),
    ...ellipses(shown, scene.regions),
    ...scene.outlines.flatMap(([k, corners]) =>
      outlined("polygon", { points: corners.flat().map(v => v * scale).join(" ") }, colourOf(shown, k)[0]),
    ),
    ...badges(shown, scene.regions),
  ];
}

/** @param {Shown} shown */
export const components = shown => [...ellipses(shown, shown.scene.components), ...badges(shown, shown.scene.components)];

/** The moves of the trials shown, the commonest first. @param {Shown} shown */
export function movesOf({ scene, trials }) {
  const counts = scene.regions.map(() => scene.regions.map(() => 0));
  for (const { region } of trials) {
    for (let i = 1; i < region.length; i++) if (region[i - 1] >= 0 && region[i] >= 0) counts[region[i - 1]][region[i]]++;
  }
  return counts
    .flatMap((row, from) => row.map((count, to) => ({ from, to, count, total: row.reduce((a, b) => a + b) })))
    .filter(move => move.count)
    .sort((a, b) => b.count - a.count);
}

/** @param {Shown} shown */
export function arrows(shown) {
  const { scene, scale } = shown;
  const moves = movesOf(shown).filter(move => move.from !== move.to).slice(0, MOST_ARROWS);
  const drawn = moves.map(({ from, to, count, total }) => {
    const [a, b] = [from, to].map(k => [(scene.regions[k].x ?? 0) * scale, (scene.regions[k].y ?? 0) * scale]);
    const bend = [(a[0] + b[0]) / 2 - 0.2 * (b[1] - a[1]), (a[1] + b[1]) / 2 + 0.2 * (b[0] - a[0])];
    const width = 0.8 + (3.7 * count) / moves[0].count;
    const length = Math.hypot(b[0] - bend[0], b[1] - bend[1]) || 1;
    const [u, v] = [(b[0] - bend[0]) / length, (b[1] - bend[1]) / length];
    /** @param {number} back @param {number} aside */
    const near = (back, aside = 0) => [b[0] - (BADGE + back) * u - aside * v, b[1] - (BADGE + back) * v + aside * u];
    const head = 6 + 1.4 * width;
    const tip = `${scene.regions[from].name} to ${scene.regions[to].name}: ${count} of the ${total} moves out of ${scene.regions[from].name} (${Math.round((100 * count) / total)}%)`;
    return svg(
      "g",
      { "data-tip": tip, opacity: 0.8 },
      svg("path", { d: `M${a}Q${bend} ${near(head - 1)}`, fill: "none", stroke: INK, "stroke-width": width }),
      svg("polygon", { points: [near(0), near(head, head / 2), near(head, -head / 2)].join(" "), fill: INK }),
    );
  });
  return [...drawn, ...badges(shown, scene.regions)];
}
