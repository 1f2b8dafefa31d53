// Renaming, merging and leaving out, saved as the file that `narratives codebook --apply` takes.
import { all, html, one, tell } from "../dom.js";
import { saveCsv } from "../files.js";

/** One name for several merges them, by the rule of `code_key` in data/codes.py. @param {string} name */
const keyOf = name => name.normalize("NFKC").trim().replace(/\s+/g, " ").replace(/(?<=.)\.$/, "").toUpperCase();

export function runCodebook() {
  const form = document.getElementById("codebook");
  if (!form) return;
  const rows = all("tbody tr", form).map(row => ({
    number: Number(row.dataset.pattern),
    original: row.dataset.original ?? "",
    name: one("input[type=text]", HTMLInputElement, row),
    keep: one("input[type=checkbox]", HTMLInputElement, row),
    merge: one("select", HTMLSelectElement, row),
  }));

  /** Each row's list shows the first row that it is merged with. */
  function showMerges() {
    const kept = rows.filter(row => row.keep.checked);
    for (const row of rows) {
      const twin = row.keep.checked && kept.find(other => other !== row && keyOf(other.name.value) === keyOf(row.name.value));
      row.merge.replaceChildren(html("option", { value: "" }, "none"));
      if (twin) row.merge.append(html("option", { value: twin.number, selected: true }, `${twin.number} ${twin.name.value}`));
      row.name.disabled = row.merge.disabled = !row.keep.checked;
    }
    const left = new Set(kept.map(row => keyOf(row.name.value))).size;
    one("output", HTMLElement, form ?? document).textContent = `${rows.length} would become ${left}.`;
  }

  for (const row of rows) {
    // Filled only when it is used: with many patterns, all the lists together would be very long.
    const fill = () => {
      const chosen = row.merge.value;
      const others = rows.filter(other => other !== row && other.keep.checked);
      const options = others.map(other => html("option", { value: other.number }, `${other.number} ${other.name.value}`));
      if (row.merge.length <= others.length) row.merge.replaceChildren(row.merge.options[0], ...options);
      row.merge.value = chosen;
    };
    row.merge.addEventListener("focus", fill);
    row.merge.addEventListener("pointerdown", fill);
    row.merge.addEventListener("change", () => {
      const chosen = row.merge.value;
      const other = rows.find(each => `${each.number}` === chosen);
      const own = row.original;
      const isTaken = rows.some(each => each !== row && keyOf(each.name.value) === keyOf(own));
      row.name.value = other ? other.name.value : isTaken ? `${own} (${row.number})` : own;
      showMerges();
      fill();
      row.merge.value = chosen;
    });
    row.name.addEventListener("input", showMerges);
    row.keep.addEventListener("change", showMerges);
  }

  form.addEventListener("submit", event => {
    event.preventDefault();
    if (!rows.some(row => row.keep.checked)) return tell("Keep at least one.");
    const lines = rows.map(row => [row.number, row.name.value.trim() || row.original, row.keep.checked ? "yes" : "no", row.original]);
    saveCsv("codebook", [["pattern", "name", "keep", "original_name"], ...lines]);
  });
  showMerges();
}
