// Actions and their effects in words.
import { counted } from "./parts.js";
import { store } from "./store.js";

/** @typedef {import("./store.js").Action} Action */

/** @param {(string | number)[]} items */
function listed(items) {
  return new Intl.ListFormat("en-GB").format(items.map(String));
}

/** @param {Action} action */
export function described({ kind, images, topic, terms, name }) {
  const few = images.length > 0 && images.length <= 3;
  const them = few ? listed(images.map((image) => store.summary.cases[image])) : `${images.length || "some"} images`;
  return {
    together: `Put ${them} together`,
    apart: `Set ${them} apart`,
    remove: `Took ${them} out of topic ${topic}`,
    terms: `Gave topic ${topic} the terms ${terms.join(", ")}`,
    name: `Named a group “${name}”`,
  }[kind];
}

/** @param {Action} action */
export function isBad({ status, conflicts }) {
  return conflicts.length > 0 || (status !== "met" && status !== "replaced");
}

/** @param {Action} action */
export function verdict({ kind, status, conflicts, skipped }) {
  const others = `${conflicts.length > 1 ? "actions" : "action"} ${listed(conflicts.map((place) => place + 1))}`;
  if (status === "skipped") return `skipped, as the index has changed. ${skipped.replace(/\.$/, "")}`;
  if (status === "overruled") return `not met, because it conflicts with ${others}. The later actions win`;
  if (status === "replaced") return "replaced by a later action";
  if (status === "not met" && kind === "name") return "not met, as that group has broken up";
  if (status === "not met" && kind === "apart") return "not met, as there are too few groups";
  return conflicts.length ? `${status}, but it conflicts with ${others}, of which the earliest gives way` : status;
}

/** @param {import("./store.js").Moment} moment */
export function goesBy({ shares }) {
  const large = shares.filter(([, share]) => share >= 0.05).sort((a, b) => b[1] - a[1]);
  return listed(large.map(([source, share]) => `${source} (${Math.round(100 * share)}%)`));
}

/** @param {import("./store.js").Summary} summary */
export function effects({ now, before, actions }) {
  if (!before || actions.at(-1)?.kind === "name") return "";
  const moved = now.groups.filter((group, image) => group !== before.groups[image]).length;
  const learned = now.shares[0][1] < 0.9 ? ` Likeness now goes by ${goesBy(now)}.` : "";
  return `${moved ? counted(moved, "image") : "No image"} changed group.${learned}`;
}
