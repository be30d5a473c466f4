// The entities of one type, grouped by status, in a lane for each stage.

import { h } from "../dom.js";
import { counted, folded, heading, number, ownType, person, priority, progressOf, row } from "../parts.js";
import { href } from "../route.js";
import { statusesOf, statusLabel, typeChoices, typesNamed } from "../vocabulary.js";
import { filters, find, nothingFound, words } from "./filters.js";

/** @import { Facets, Page, Scene, StatusFacet, Summary } from "../types.js" */

const LANES = [["upcoming"], ["ready"], ["active", "blocked"], ["achieved", "retired"]];
const [CARDS, CARDS_WHEN_SHARING, MOST_CARDS] = [12, 4, 40];

/** @param {Scene} scene @returns {Promise<Page>} */
export async function board(scene) {
  const { facets, query } = scene;
  const names = typeChoices(facets).map(([name]) => name);
  const wanted = typesNamed(facets, query.type ?? "work");
  const type = names.find((name) => name === (query.type ?? "work")) ?? wanted.at(0)?.typeName ?? names.at(0) ?? "work";
  const sort = words(scene).length ? undefined : "priority";
  /** @param {StatusFacet} one */
  async function fill({ status, stage, count }) {
    const found = count ? await find(scene, { type, status, stage, sort, limit: MOST_CARDS }) : { items: [], total: 0 };
    return { status, stage, ...found };
  }
  const groups = await Promise.all(statusesOf(facets, type).map(fill));

  /** @param {(typeof groups)[number]} group @param {number} shown */
  const column = ({ status, stage, items, total }, shown) =>
    h(
      "section",
      { class: "column", "data-stage": stage },
      h("h2", { class: "dot" }, statusLabel(facets, { status, stage }), " ", h("span", { class: "count" }, number(total))),
      total ? folded(`${stage} ${status}`, items.map((item) => card(facets, item)), shown) : h("p", { class: "none" }, "Nothing here"),
      total > items.length &&
        h("a", { class: "onward", href: href("list", { ...query, type, status, stage }) }, `All ${number(total)} in the list`),
    );
  const lanes = LANES.map((stages) => {
    const all = groups.filter(({ stage }) => stages.includes(stage));
    const used = all.filter(({ total }) => total);
    const shown = used.length > 1 ? CARDS_WHEN_SHARING : CARDS;
    return all.length > 0 && h("div", { class: "lane" }, (used.length ? used : [all[0]]).map((one) => column(one, shown)));
  });
  const total = groups.reduce((sum, group) => sum + group.total, 0);
  const content = h(
    "div",
    { class: "page" },
    heading("Board", h("p", { role: "status" }, counted(total, "item"))),
    filters(scene, type),
    total ? h("div", { id: "board", class: "board scrolls" }, lanes) : nothingFound(scene),
  );
  return { title: "Board", content };
}

/** @param {Facets} facets @param {Summary} item */
function card(facets, item) {
  const { severity, priority: level, assignee } = item.attributes;
  return row(item, ownType(facets, item), priority(severity ?? level), person(assignee), item.parent && `in ${item.parent}`, progressOf(item));
}
