// A file's text, with its problems at their lines.

import { h } from "../dom.js";
import { heading, number, prose, sentence } from "../parts.js";
import { itemHref } from "../route.js";

/** @import { Issue, Page, Scene } from "../types.js" */

/** How many lines are drawn on either side of the one asked for. */
const REACH = 2500;

/** @param {Scene} scene @returns {Promise<Page>} */
export async function source(scene) {
  const path = scene.subject;
  const { element, id, extent } = await sourceLines(scene, path);
  const content = h(
    "div",
    { class: "page narrow" },
    heading(path.slice(path.lastIndexOf("/") + 1), id && h("a", { class: "button end", href: itemHref(id) }, `Open ${id}`)),
    h("p", { class: "facts" }, h("span", { class: "id" }, path), extent),
    element,
  );
  return {
    title: path,
    content,
    shown: (arrived, returned) => arrived && !returned && document.querySelector(".line[aria-current]")?.scrollIntoView({ block: "center" }),
  };
}

/** The lines of a file, the entity that its problems are about, and how much of it is drawn if not all. @param {Scene} scene @param {string} path */
export async function sourceLines({ call, query }, path) {
  const [{ text }, { issues }] = await Promise.all([call("source", { path }), call("validate", {})]);
  const own = issues.filter((issue) => issue.path === path);
  const all = text.split(/\r\n|\r|\n/);
  const wanted = Math.min(Number(query.line) || 0, all.length);
  const first = Math.max(1, wanted - REACH);
  const lines = all.slice(first - 1, wanted + REACH).map((line, at) => {
    const found = own.filter((issue) => issue.line === first + at);
    return h(
      "div",
      { class: "line", "data-line": first + at, "aria-current": first + at === wanted && "location" },
      h("code", {}, found.length ? underlined(line, found[0]) : line),
      found.map(({ severity, type, message, hint }) =>
        h("p", { class: `finding ${severity}` }, h("strong", {}, type), " ", prose(`${sentence(message)} ${sentence(hint)}`)),
      ),
    );
  });
  return {
    element: h("div", { class: "panel source" }, lines),
    id: own.find((issue) => issue.source !== issue.file)?.source,
    extent: lines.length < all.length && `${number(lines.length)} of ${number(all.length)} lines`,
  };
}

/** Columns count code points. @param {string} line @param {Issue} issue */
function underlined(line, { column, endColumn, severity }) {
  const points = [...line];
  const part = (/** @type {number} */ from, to = Infinity) => points.slice(from - 1, to - 1).join("");
  return [part(1, column), h("span", { class: `fault ${severity}` }, part(column, endColumn)), part(endColumn)];
}
