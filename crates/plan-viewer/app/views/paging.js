// Which page of a long list is shown, and the way to the others.

import { h } from "../dom.js";
import { number } from "../parts.js";
import { href } from "../route.js";

/** @import { Scene } from "../types.js" */

/** The page that the address asks for, or the last if there are fewer. @param {Scene} scene @param {number} total @param {number} size */
export function pageOf({ query }, total, size) {
  const asked = /^[1-9]\d{0,5}$/.test(query.page ?? "") ? Number(query.page) : 1;
  return Math.max(1, Math.min(asked, Math.ceil(total / size)));
}

/** @param {Scene} scene @param {number} page @param {number} total @param {number} size */
export function pager({ view, query }, page, total, size) {
  const pages = Math.ceil(total / size);
  /** @param {string} label @param {number} to */
  const turn = (label, to) => h("a", { class: "button", href: href(view, { ...query, page: to }) }, label);
  return (
    pages > 1 &&
    h(
      "nav",
      { class: "pager", "aria-label": "Pages" },
      page > 1 && turn("Previous", page - 1),
      h("span", {}, `Page ${number(page)} of ${number(pages)}`),
      page < pages && turn("Next", page + 1),
    )
  );
}
