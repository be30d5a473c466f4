// One entity: its article as `render` draws it, what it is linked with, and the ways to change it.

import { h } from "../dom.js";
import { badge, counted, meter, panel, row, select, sentence } from "../parts.js";
import { Refusal } from "../refusal.js";
import { href } from "../route.js";
import { toast } from "../toast.js";
import { isSameWord } from "../vocabulary.js";

/** @import { Link, Page, Scene, ShowOutput, UpdateInput } from "../types.js" */
/** @typedef {(control: Element, change: Partial<UpdateInput>, undo: () => void) => void} Save */

/** For each kind of edge, the titles of the entity's links and of its backlinks. */
const RELATIONS = {
  parent: ["Parent", "Children"],
  "blocked-by": ["Waits for", "Blocks"],
  source: ["Source", "Source of"],
  covers: ["Cites", "Cited by"],
  requirement: ["Requirements", "Part of"],
  milestone: ["Milestone", "Items"],
  supersedes: ["Supersedes", "Superseded by"],
  amends: ["Amends", "Amended by"],
  research: ["Research", "Research for"],
  ref: ["Mentions", "Mentioned in"],
};

/** @param {Scene} scene @returns {Promise<Page>} */
export async function item(scene) {
  // In this order: if the file changes in between, the revision is the older, and an edit is refused.
  const entity = await scene.call("show", { id: scene.subject });
  const { html, css = "" } = await scene.call("render", { id: entity.id, fragment: true, href: "#/item/{id}" });
  if (!document.adoptedStyleSheets.length) document.adoptedStyleSheets = [await new CSSStyleSheet().replace(css)];

  const article = h("div", { class: "panel article" });
  // The only markup that the app does not build itself. `render` lets no text of a file become markup.
  article.innerHTML = html;
  for (const button of article.querySelectorAll("button")) {
    button.hidden = false;
    // A button is named as in "Copy next step 2: Its first words".
    const what = button.lastElementChild?.textContent?.split(":")[0].trim() ?? "the text";
    button.onclick = () => copy(what, async () => document.getElementById(button.dataset.copy ?? "")?.textContent ?? "");
  }
  routeHeadingLinks(article, entity.id);
  const save = scene.project.writable ? saver(scene, entity) : undefined;
  if (save) wakeBoxes(article, entity, save);
  else article.onclick = (event) => !(event.target instanceof HTMLInputElement);

  /** @param {string} title @param {Link[]} links @param {string} kind */
  function related(title, links, kind) {
    const rows = links.filter((link) => link.kind === kind).map((link) => row(link, badge(scene.facets, link)));
    return rows.length > 0 && panel(title, rows);
  }
  const relations = Object.entries(RELATIONS).flatMap(([kind, [outgoing, incoming]]) => [
    related(outgoing, entity.links, kind),
    related(incoming, entity.backlinks, kind),
  ]);
  const side = h("div", { class: "side" }, tools(scene, entity, save), rollup(entity), relations);
  return {
    title: `${entity.id} ${entity.title}`,
    content: h("div", { class: "page item", "data-whole": true }, article, side),
    shown(arrived, returned) {
      // On the way back, the place where the reader was wins.
      if (arrived && scene.query.at && !returned) scrollToHeading(scene.query.at);
    },
  };
}

/** How far along the items under it are, at any depth. @param {ShowOutput} entity */
function rollup({ id, childProgress }) {
  if (!childProgress?.total) return false;
  const children = h("a", { href: href("list", { parent: id }) }, "List its children");
  return h("section", { class: "panel rollup" }, h("h2", {}, "Finished under it"), meter(childProgress, "items under it"), children);
}

/** The part of the address after `#` is the router's, so a link to a heading becomes a route. @param {HTMLElement} article @param {string} id */
function routeHeadingLinks(article, id) {
  for (const link of article.querySelectorAll("a")) {
    const anchor = /^#pg-(.*)$/.exec(link.getAttribute("href") ?? "")?.[1];
    if (anchor === undefined) continue;
    link.href = href("item", { at: anchor }, id);
    // A click on a link to the address that is open changes no route.
    link.onclick = () => {
      if (link.hash !== location.hash) return true;
      scrollToHeading(anchor);
      return false;
    };
  }
}

/** @param {string} anchor */
function scrollToHeading(anchor) {
  document.getElementById(`pg-${anchor}`)?.scrollIntoView();
}

/** @param {Scene} scene @param {ShowOutput} entity @param {Save | undefined} save */
function tools({ call, facets, project }, { id, type, typeName, format, status, stage, path, startLine, attributes }, save) {
  const own = facets.types.find((facet) => facet.typeName === typeName && facet.format === format);
  const statuses = own?.statuses.filter(({ valid, overridden }) => valid && !overridden).map((facet) => facet.status) ?? [];
  const current = statuses.find((word) => isSameWord(word, status)) ?? status;
  // The status of research, and of a milestone whose file has none, follows from other things.
  const isDerived = own?.derivedStatus || type === "research" || (type === "milestone" && !attributes.status);
  const isOverridden = own?.statuses.some((facet) => facet.overridden && facet.stage === stage && isSameWord(facet.status, status));
  const canSetStatus = statuses.length > 0 && !isDerived && !isOverridden;
  const field = select("Status", current, statuses.map((word) => [word]), (chosen) =>
    save?.(field, { status: chosen }, () => field.querySelectorAll("option").forEach((one) => (one.selected = one.defaultSelected))),
  );
  const context = async () => (await call("context", { id, markdown: true })).markdown ?? "";
  const link = (/** @type {string} */ label, /** @type {string} */ to) => h("a", { class: "button", href: to }, label);
  return h(
    "div",
    { class: "panel tools" },
    save && canSetStatus && field,
    h("button", { class: "button primary", onclick: () => copy(`the context of ${id}`, context) }, "Copy context for an agent"),
    h(
      "div",
      { class: "actions" },
      link("Show in the graph", href("graph", type === "milestone" ? { milestone: id } : { id })),
      link("View the file", href("source", { line: startLine }, path)),
    ),
    !project.writable && h("p", { class: "hint" }, "To make changes, open the link that ", h("code", {}, "plan serve"), " printed."),
  );
}

/** Lets criteria be ticked, and gives each step of a plan a box. @param {HTMLElement} article @param {ShowOutput} entity @param {Save} save */
function wakeBoxes(article, { steps = [] }, save) {
  /** @param {HTMLInputElement} box @param {number} place @param {string} tick @param {string} clear */
  function wake(box, place, tick, clear) {
    box.id = `${tick}-${place}`;
    box.ariaDisabled = null;
    box.onchange = () => {
      const { checked } = box;
      save(box, { [checked ? tick : clear]: place }, () => (box.checked = !checked));
    };
  }
  for (const box of article.querySelectorAll("input")) wake(box, Number(box.dataset.criterion) + 1, "checkAt", "uncheckAt");
  for (const card of article.querySelectorAll("[data-step]")) {
    const { number, done } = steps[Number(card.getAttribute("data-step")) - 1] ?? {};
    const box = h("input", { type: "checkbox", class: "pg-box", checked: done, "aria-label": `Step ${number} is done` });
    wake(box, number, "step", "undoStep");
    card.querySelector(":scope > .pg-badge")?.replaceWith(box);
  }
}

/** Each change carries the revision that this page shows, or that its own last change made. @param {Scene} scene @param {ShowOutput} entity @returns {Save} */
function saver({ call, edit }, { id, revision }) {
  return (control, change, undo) => {
    control.classList.add("saving");
    edit(async () => {
      try {
        const output = await call("update", { ...change, id, ifRevision: revision });
        revision = output.revision;
        const warnings = output.warnings.map(sentence).join(" ");
        if (output.unsaved) toast("warning", "Changed here, but not saved.", warnings);
        else toast(warnings ? "warning" : "good", "Saved.", warnings);
      } catch (cause) {
        undo();
        const { code, message } = Refusal.from(cause);
        const stale = `${id} had changed since this page showed it. Here it is as it is now.`;
        toast("error", "Not saved.", code === "STALE_REVISION" ? stale : sentence(message));
      } finally {
        control.classList.remove("saving");
      }
    });
  };
}

/** @param {string} what @param {() => Promise<string>} get */
async function copy(what, get) {
  try {
    // Safari only allows a copy that starts during the click, so the text goes in as a promise.
    const text = get();
    const blob = text.then((whole) => new Blob([whole], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    toast("good", `Copied ${what}.`, `${counted((await text).length, "character")}.`);
  } catch (cause) {
    toast("error", "Not copied.", sentence(Refusal.from(cause).message));
  }
}
