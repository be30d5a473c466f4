// Entities grouped by status, in a lane for each stage.

import { h } from "../dom.js";
import { badge, counted, folded, heading, heldBack, number, ownType, person, priority, progressOf, standing } from "../parts.js";
import { href, itemHref } from "../route.js";
import { hasWorkAndBugs, statusesOf, statusLabel, TASKS, typeChoices, typesNamed } from "../vocabulary.js";
import { filters, find, nothingFound, words } from "./filters.js";
import { dropTarget, isSameColumn, movable } from "./moving.js";

/** @import { Page, Scene, StatusFacet, Summary } from "../types.js" */
/** @import { Column } from "./moving.js" */

const LANES = [["upcoming"], ["ready"], ["active", "blocked"], ["achieved", "retired"]];
const [CARDS, CARDS_WHEN_SHARING, MOST_CARDS] = [12, 4, 40];

/** Work and bugs, unless the address names a type. @param {Scene} scene */
function typeOnBoard({ facets, query }) {
  const asked = query.type ?? TASKS;
  if (asked === TASKS && hasWorkAndBugs(facets)) return TASKS;
  const names = typeChoices(facets).map(([name]) => name);
  return names.find((name) => asked.split(",").includes(name)) ?? typesNamed(facets, asked).at(0)?.typeName ?? names.at(0) ?? "work";
}

/** @param {Scene} scene @returns {Promise<Page>} */
export async function board(scene) {
  const { call, facets, query, kept } = scene;
  const type = typeOnBoard(scene);
  const sort = words(scene).length ? undefined : "priority";
  const moved = kept.moved?.on === location.hash ? await call("show", { id: kept.moved.id }).catch(() => undefined) : undefined;

  /** @param {StatusFacet} one */
  async function fill({ status, stage, count }) {
    const found = count ? await find(scene, { type, status, stage, sort, limit: MOST_CARDS }) : { items: [], total: 0 };
    // What can really start comes first. The card that was moved last stays in sight, at the top.
    const items = found.items.toSorted((one, other) => Number(Boolean(heldBack(one))) - Number(Boolean(heldBack(other))));
    const rest = items.filter(({ id }) => id !== moved?.id);
    const hasMoved = moved && isSameColumn(moved, { status, stage }) && (rest.length < items.length || found.total > items.length);
    return { status, stage, total: found.total, items: hasMoved ? [moved, ...rest] : items };
  }
  const groups = await Promise.all(statusesOf(facets, type).map(fill));
  const lanes = LANES.map((stages) => {
    const all = groups.filter(({ stage }) => stages.includes(stage));
    const used = all.filter(({ total }) => total);
    return used.length ? used : all.slice(0, 1);
  }).filter((lane) => lane.length);
  const columns = lanes.flat();

  /** @param {(typeof groups)[number]} group @param {number} shown */
  const column = ({ status, stage, items, total }, shown) =>
    h(
      "section",
      { class: "column", "data-stage": stage, "data-key": `${stage} ${status}`, ...dropTarget(scene, { status, stage }) },
      h("h2", { class: "dot" }, statusLabel(facets, { status, stage }), " ", h("span", { class: "count" }, number(total))),
      total ? folded(`${stage} ${status}`, items.map((item) => card(scene, item, columns)), shown) : h("p", { class: "none" }, "Nothing here"),
      total > items.length &&
        h("a", { class: "onward", href: href("list", { ...query, type, status, stage }) }, `All ${number(total)} in the list`),
    );
  const drawn = lanes.map((lane) => h("div", { class: "lane" }, lane.map((one) => column(one, lane.length > 1 ? CARDS_WHEN_SHARING : CARDS))));
  const total = groups.reduce((sum, group) => sum + group.total, 0);
  const content = h(
    "div",
    { class: "page" },
    heading("Board", h("p", { role: "status" }, counted(total, "item"))),
    filters(scene, type),
    total ? h("div", { id: "board", class: "board scrolls" }, drawn) : nothingFound(scene),
  );
  return { title: "Board", content };
}

/** @param {Scene} scene @param {Summary} item @param {Column[]} columns */
function card(scene, item, columns) {
  const { id, title, parent } = item;
  const { severity, priority: level, assignee } = item.attributes;
  const { attributes, button } = movable(scene, item, columns);
  return h(
    "li",
    { class: "row", "data-key": id, ...attributes },
    h("a", { class: "title", href: itemHref(id), draggable: button && "false" }, title),
    h(
      "div",
      { class: "facts" },
      id !== title && h("span", { class: "id" }, id),
      heldBack(item) && badge(scene.facets, item),
      ownType(scene.facets, item),
      priority(severity ?? level),
      assignee !== item.holder && person(assignee),
      parent && h("span", {}, `in ${parent}`),
      progressOf(item),
    ),
    standing(item),
    button,
  );
}
