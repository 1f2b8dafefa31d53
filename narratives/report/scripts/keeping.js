// The buttons that keep a figure, a table or a text.
import { all, button, html, one } from "./dom.js";
import { asPng, copy, delimited, download, fileOf, inert, saveCsv } from "./files.js";

/** @param {HTMLElement} element */
const words = element => (element.textContent ?? "").replace(/\s+/g, " ").trim();

/** @param {HTMLElement} part @param {HTMLElement[]} buttons */
function offer(part, buttons) {
  part.querySelector(":scope > .keep")?.remove();
  const before = part.matches("[data-copy]") ? part.firstChild : part.querySelector(":scope > figcaption");
  part.insertBefore(html("div", { class: "keep" }, buttons), before);
}

/** @param {HTMLElement} figure */
function keepFigure(figure) {
  const picture = () => /** @type {HTMLImageElement | SVGSVGElement} */ (figure.querySelector("img, svg"));
  if (!picture()) return;
  const buttons = [button("Save PNG", async () => download(`${figure.dataset.name}.png`, await asPng(fileOf(picture()))))];
  if (picture().matches("svg, [src^='data:image/svg']")) {
    buttons.unshift(button("Save SVG", () => download(`${figure.dataset.name}.svg`, fileOf(picture()))));
  }
  offer(figure, buttons);
}

/** A cell's `data-value` is its unrounded number, or its plain text. @param {HTMLTableCellElement} cell */
function exact(cell) {
  const text = cell.dataset.value ?? words(cell);
  return cell.matches("td.number") && text !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** A table is saved with exact numbers, and copied as it reads. @param {HTMLElement} part */
function keepTable(part) {
  const cells = () => [...one("table", HTMLTableElement, part).rows].map(row => [...row.cells]);
  /** @param {HTMLTableCellElement} cell */
  const read = cell => (/^[-+][\d.,]+%?$/.test(words(cell)) ? words(cell).replace("-", "\u2212").replace("+", "") : words(cell));

  function copyTable() {
    const rows = cells().map(row => row.map(read));
    const table = html("table", {}, rows.map((row, place) => html("tr", {}, row.map(text => html(place ? "td" : "th", {}, inert(text))))));
    copy(delimited(rows, "\t"), table.outerHTML);
  }
  const save = () => saveCsv(part.dataset.name ?? "table", cells().map(row => row.map(exact)));
  offer(part, [button("Save CSV", save), button("Copy table", copyTable)]);
}

/** @param {HTMLElement} part */
function keepText(part) {
  const text = () => all("h3, h4, p, li", part).map(words).join("\n\n");
  offer(part, [button(`Copy ${part.dataset.copy}`, () => copy(text()))]);
}

/** Give buttons to all inside an element. Call it on what a script has drawn. @param {ParentNode} within */
export function addButtons(within) {
  all("figure[data-name]", within).forEach(keepFigure);
  all(".table[data-name]", within).forEach(keepTable);
  all("[data-copy]", within).forEach(keepText);
}
