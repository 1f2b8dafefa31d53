// Shows one image at a time, for all its trials or a group of them. The address keeps the choice.
import { addressOf, onView } from "../address.js";
import { html, one, readData } from "../dom.js";
import { addButtons } from "../keeping.js";
import { watchWidths } from "../widths.js";
import { MOST_ARROWS, MOST_PATHS, arrows, components, heat, paths, regions } from "./layers.js";
import { WIDTH, criteria, moveTable, overImage, regionTable } from "./panels.js";

/** @type {{ scenes: import("./layers.js").Scene[], groups: string[], colours: [string, string][], drawn: boolean }} */
const { scenes, groups, colours, drawn } = readData("gaze-data");
const [image, group] = ["#image", "#group"].map(id => one(id, HTMLSelectElement));
const [earlier, later] = ["#earlier", "#later"].map(id => one(id, HTMLButtonElement));
image.append(...scenes.map(({ name }) => html("option", { value: name }, name)));
group.append(...groups.map(name => html("option", { value: name }, name)));

/** @param {string} id @param {(HTMLElement | string)[]} parts */
function fill(id, ...parts) {
  const place = document.getElementById(id);
  if (!place) return;
  place.replaceChildren(...parts);
  addButtons(place);
  watchWidths(place);
}

function draw() {
  const scene = scenes[image.selectedIndex];
  const trials = scene.trials.filter(trial => !group.value || trial.groups.includes(group.selectedIndex - 1));
  const shown = { scene, trials, colours, scale: Math.min(WIDTH / scene.size[0], (1.2 * WIDTH) / scene.size[1]) };
  const fixations = trials.flatMap(trial => trial.region);
  const outside = fixations.filter(k => k < 0).length;
  const counts = `${trials.length} of its ${scene.trials.length} trials, with ${fixations.length} fixations`;
  fill("showing", `${scene.name}${group.value && `, ${group.value}`}: ${counts}${outside ? `, ${outside} of them outside the image` : ""}.`);
  const which = trials.length > MOST_PATHS ? `${MOST_PATHS} of the scan paths` : "Scan paths";
  const key = trials.length === 1 ? "numbered in order." : "a colour for each trial. A square is where it began, and a larger dot lasted longer.";
  const shapes = drawn ? "Your areas. A number stands amid an area's fixations." : "Regions. An ellipse holds about 86% of its region's fixations.";
  fill(
    "panels",
    overImage(shown, "heat", heat, 0.15, "Heat map. The darker the red, the more fixations fell there."),
    overImage(shown, "paths", paths, 0.35, `${which}, ${key}`),
    overImage(shown, "regions", regions, 0.35, shapes),
    overImage(shown, "transitions", arrows, 0.55, `Up to ${MOST_ARROWS} of the commonest moves to another region. A wider arrow is more moves.`),
  );
  fill("region-table", ...(trials.length ? [regionTable(shown, drawn)] : []));
  fill("move-table", moveTable(shown));
  const caption = `The mixture's components on ${scene.name}, from all its trials.`;
  fill("mixture-panels", ...(scene.components.length ? [overImage(shown, "mixture", components, 0.35, caption), criteria(shown)] : []));
  for (const step of [earlier, later]) step.hidden = scenes.length < 2;
}

// The page does not scroll or move the focus here, so that the keyboard can go on choosing.
function choose(step = 0) {
  image.selectedIndex = (image.selectedIndex + step + scenes.length) % scenes.length;
  history.pushState(null, "", addressOf("images", { image: image.value, group: group.value }));
  draw();
}

for (const select of [image, group]) select.addEventListener("change", () => choose());
earlier.addEventListener("click", () => choose(-1));
later.addEventListener("click", () => choose(1));
onView(({ place, values }) => {
  if (place === "images" || !place) {
    image.selectedIndex = Math.max(scenes.findIndex(({ name }) => name === values.get("image")), 0);
    group.selectedIndex = groups.indexOf(values.get("group") ?? "") + 1;
  }
  draw();
});
