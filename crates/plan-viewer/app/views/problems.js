// What `validate` finds, grouped by rule.

import { h } from "../dom.js";
import { counted, heading, number, panel, prose, sentence, state } from "../parts.js";
import { href } from "../route.js";
import { driftPanel, hasDrift, lookForDrift } from "./drift.js";

/** @import { Issue, Page, Scene } from "../types.js" */

const [FEW, MOST_ROWS] = [12, 100];

/** @param {Scene} scene @returns {Promise<Page>} */
export async function problems(scene) {
  const { call, query } = scene;
  const { issues, counts, scanned, unrecognised, otherSources = [] } = await call("validate", {});
  /** @type {Map<string, Issue[]>} */
  const byRule = new Map();
  for (const issue of issues) {
    if (!byRule.get(issue.type)?.push(issue)) byRule.set(issue.type, [issue]);
  }
  const groups = [...byRule].map(([rule, found]) => {
    const shown = query.all === rule ? found : found.slice(0, MOST_ROWS);
    const { severity } = found[0];
    return h(
      "details",
      { id: `rule-${rule}`, class: "panel rule", open: severity === "error" || issues.length <= FEW || query.all === rule },
      h(
        "summary",
        {},
        h("span", { class: `badge ${severity}` }, severity),
        h("h2", {}, rule),
        h("span", { class: "count" }, number(found.length)),
      ),
      h("ul", {}, shown.map(issueRow)),
      shown.length < found.length &&
        h("a", { class: "onward", href: href("problems", { all: rule }) }, `Show all ${number(found.length)}`),
    );
  });
  const sums = [counted(counts.errors, "error"), counted(counts.warnings, "warning"), counted(counts.info, "remark")];
  const files = unrecognised.map((path) => h("li", { class: "row" }, h("a", { class: "id place", href: href("source", {}, path) }, path)));
  const folders = otherSources.map(({ dir, format }) =>
    h("li", { class: "row" }, h("p", {}, prose(`\`${dir}/\` is in the ${format} format. \`plan init\` adds it to plan.toml.`))),
  );
  const content = h(
    "div",
    { class: "page narrow" },
    heading("Problems", issues.length > 0 && h("p", {}, sums.join(" · "))),
    issues.length ? groups : !hasDrift() && noIssues(scanned),
    scanned > 0 && driftPanel(scene),
    files.length > 0 && panel("Markdown files that gave no item", files),
    folders.length > 0 && panel("Folders that are not read", folders),
  );
  return { title: "Problems", content, shown: (arrived) => lookForDrift(scene, arrived) };
}

/** @param {number} scanned */
function noIssues(scanned) {
  if (!scanned) return state("empty", h("h2", {}, "Nothing was checked"), "No item was found. Is this the right folder?");
  return state("good", h("h2", {}, "No problems"), `Checked ${counted(scanned, "item")} and every reference.`);
}

/** @param {Issue} issue */
function issueRow({ message, hint, path, line }) {
  return h(
    "li",
    { class: "row" },
    h("p", {}, prose(message)),
    hint && h("p", { class: "hint" }, prose(sentence(hint))),
    h("a", { class: "id place", href: href("source", { line }, path) }, `${path}:${line}`),
  );
}
