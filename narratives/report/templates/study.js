"use strict";
const form = document.getElementById("filters");
const list = document.getElementById("list");
const [search, pattern, next] = ["search", "pattern", "next"].map(id => document.getElementById(id));
const labels = [...form.querySelectorAll("select.label")];
const narratives = [...list.children].map(article => {
  const marks = [...article.querySelectorAll("mark")];
  return {
    article,
    marks,
    patterns: marks.map(mark => mark.className.slice(1)),
    labels: article.dataset.labels.split(","),
    text: `${article.firstChild.textContent} ${article.lastChild.textContent}`.toLowerCase(),
  };
});

// The stretches that the two pattern filters pick out.
function picked(patterns) {
  const places = new Set();
  patterns.forEach((number, place) => {
    if (pattern.value !== "" && number !== pattern.value) return;
    if (next.value === "") places.add(place);
    else if (patterns[place + 1] === next.value) places.add(place).add(place + 1);
  });
  return places;
}

function filter() {
  const sought = search.value.trim().toLowerCase();
  const picking = pattern.value !== "" || next.value !== "";
  let count = 0;
  for (const narrative of narratives) {
    const places = picking ? picked(narrative.patterns) : null;
    const shown = narrative.text.includes(sought) && (!picking || places.size > 0) &&
      labels.every((label, k) => label.value === "" || label.value === narrative.labels[k]);
    narrative.article.hidden = !shown;
    if (shown && picking) narrative.marks.forEach((mark, k) => mark.classList.toggle("picked", places.has(k)));
    count += shown;
  }
  list.classList.toggle("picking", picking);
  list.scrollTop = 0;
  document.getElementById("count").textContent = `${count} of ${narratives.length} narratives`;
}

form.addEventListener("input", filter);
form.addEventListener("reset", () => setTimeout(filter));  // The fields are cleared after the event.
form.addEventListener("submit", event => event.preventDefault());
filter();
