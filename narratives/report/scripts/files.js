// What leaves the page: files, and the clipboard.
import { html, tell } from "./dom.js";

/** @typedef {(string | number)[][]} Rows */

const FORMULA = /^'*[=+\-@\t\r]/; // as in storage/spreadsheets.py, whose `unescape` undoes it
const PNG_SCALE = 3; // about 300 dots an inch
const MOST_PIXELS = 16e6; // that every browser's canvas holds

/** @param {string} name @param {Blob} content */
export function download(name, content) {
  const address = URL.createObjectURL(content);
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
  tell(`Saved as ${name}, among your downloads.`);
}

/** Text that a spreadsheet would run gets an apostrophe. @param {string | number} cell */
export function inert(cell) {
  return typeof cell === "string" && FORMULA.test(cell) ? `'${cell}` : `${cell}`;
}

/** @param {Rows} rows @param {string} separator */
export function delimited(rows, separator) {
  /** @param {string} text */
  const quoted = text => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map(row => `${row.map(inert).map(quoted).join(separator)}\n`).join("");
}

/** The mark at its start makes Excel read it as UTF-8. @param {string} name @param {Rows} rows */
export function saveCsv(name, rows) {
  download(`${name}.csv`, new Blob(["\ufeff", delimited(rows, ",")], { type: "text/csv" }));
}

/** @param {string} text @param {string} [markup] The same for a word processor. */
export function copy(text, markup) {
  // Unlike navigator.clipboard, this works from a file in every browser, and asks for no permission.
  /** @param {ClipboardEvent} event */
  const fill = event => {
    event.clipboardData?.setData("text/plain", text);
    if (markup) event.clipboardData?.setData("text/html", markup);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  tell(copied ? "Copied." : "This browser would not copy it. Select the text and copy that.");
}

/** @param {HTMLImageElement | SVGSVGElement} picture @returns {Blob} */
export function fileOf(picture) {
  if (picture instanceof HTMLImageElement) {
    const [head, encoded] = picture.src.split(",");
    const bytes = Uint8Array.from(atob(encoded), character => character.charCodeAt(0));
    return new Blob([bytes], { type: head.slice("data:".length).split(";")[0] });
  }
  const clone = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  for (const part of clone.querySelectorAll(".on-screen")) part.remove();
  for (const part of [clone, ...clone.querySelectorAll("*")]) {
    for (const name of part.getAttributeNames()) {
      const isLink = name === "href" && part.matches("a");
      if (isLink || /^(data-|aria-|tabindex$|role$|class$)/.test(name)) part.removeAttribute(name);
    }
  }
  clone.setAttribute("width", `${picture.viewBox.baseVal.width}`);
  clone.setAttribute("height", `${picture.viewBox.baseVal.height}`);
  // XML has no way to write these characters.
  const text = new XMLSerializer().serializeToString(clone).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");
  return new Blob([text], { type: "image/svg+xml" });
}

/** @param {Blob} file @returns {Promise<Blob>} */
export async function asPng(file) {
  if (file.type === "image/png") return file;
  const image = new Image();
  image.src = await new Promise(resolve => {
    const reader = new FileReader(); // The page's policy lets images come from data: only.
    reader.onload = () => resolve(`${reader.result}`);
    reader.readAsDataURL(file);
  });
  await image.decode();
  const wanted = file.type === "image/svg+xml" ? PNG_SCALE : 1;
  const scale = Math.min(wanted, Math.sqrt(MOST_PIXELS / (image.width * image.height)));
  const canvas = html("canvas", { width: Math.round(scale * image.width), height: Math.round(scale * image.height) });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => canvas.toBlob(png => (png ? resolve(png) : reject(new Error("No PNG.")))));
}
