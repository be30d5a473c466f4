// A text box for ids, which offers those that fit what is typed after the last comma.

import { h } from "../dom.js";

/** @import { Scene } from "../types.js" */
/** @typedef {{ id: string, title: string }} Suggestion */

const MOST_SUGGESTIONS = 8;
/** The types that a kind of box offers, if not all. @type {Map<string, string[]>} */
const TYPES = new Map(Object.entries({ milestone: ["milestone"], blockers: ["work", "bug", "plan"] }));

/**
 * @param {Scene} scene
 * @param {string} kind What the box holds, as `form` names it.
 * @param {string} typed
 * @returns {Promise<Suggestion[]>}
 */
async function look({ call, facets }, kind, typed) {
  const has = (/** @type {string} */ text) => text.toLowerCase().includes(typed.toLowerCase());
  if (kind === "requirements") return (await call("trace", {})).requirements.filter(({ id, title }) => has(id) || has(title));
  const type = TYPES.get(kind);
  if (kind === "milestone" && !facets.milestones.length) return [];
  const limit = 4 * MOST_SUGGESTIONS;
  if (!/[^\s"]/.test(typed)) return (await call("list", { type, limit, stage: ["upcoming", "ready", "active", "blocked"] })).items;
  // An item that only has the words in its text comes last.
  const { items } = await call("search", { type, limit, text: typed });
  const rank = (/** @type {Suggestion} */ { id, title }) => (has(id) ? 0 : has(title) ? 1 : 2);
  const ranked = items.toSorted((one, other) => rank(one) - rank(other));
  if (kind !== "blockers" || items.some(({ id }) => has(id))) return ranked;
  // Work can also wait for a spec or a decision. Its whole id must not give way to work that mentions it.
  const others = await call("search", { limit, text: typed });
  return [...others.items.filter(({ id }) => id.toLowerCase() === typed.toLowerCase()), ...ranked];
}

/**
 * Gives an input its list of suggestions. The two hold on to each other, so the caller marks the result `data-whole`.
 * @param {Scene} scene
 * @param {HTMLInputElement} input
 * @param {string} kind
 */
export function completing(scene, input, kind) {
  const list = h("ul", { id: `${input.id}-list`, role: "listbox", "aria-label": "Suggestions", hidden: true });
  const attributes = { role: "combobox", "aria-autocomplete": "list", "aria-controls": list.id, "aria-expanded": "false" };
  Object.entries(attributes).forEach(([name, value]) => input.setAttribute(name, value));
  /** @type {Suggestion[]} */
  let suggestions = [];
  let active = -1;
  /** Counts the requests, so that a late answer is dropped. */
  let asked = 0;

  const entries = () => input.value.split(",").map((entry) => entry.trim());

  /** @param {Suggestion[]} found @param {number} at The one that Enter takes. */
  function show(found, at = -1) {
    [suggestions, active] = [found, at];
    const option = (/** @type {Suggestion} */ one, /** @type {number} */ index) =>
      h("li", { id: `${list.id}-${index}`, role: "option", "aria-selected": String(index === at), onclick: () => take(one) }, h("span", { class: "id" }, one.id), " ", one.title);
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    if (found.length) list.scrollIntoView({ block: "nearest" });
    input.ariaExpanded = String(found.length > 0);
    if (at < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${list.id}-${at}`);
  }
  function close() {
    asked += 1;
    show([]);
  }
  async function suggest() {
    const mine = (asked += 1);
    const typed = entries().at(-1) ?? "";
    const taken = [scene.subject, ...entries().slice(0, -1)];
    const found = (await look(scene, kind, typed).catch(() => [])).filter(({ id }) => !taken.includes(id));
    // Enter takes the first suggestion, unless a whole id has been typed. Then it sends the form.
    const isWhole = found.some(({ id }) => id.toLowerCase() === typed.toLowerCase());
    if (mine === asked) show(found.slice(0, MOST_SUGGESTIONS), found.length && !isWhole ? 0 : -1);
  }
  /** @param {Suggestion} suggestion */
  function take({ id }) {
    input.value = [...entries().slice(0, -1), id].join(", ");
    input.dispatchEvent(new Event("input"));
    close();
  }

  input.addEventListener("input", () => {
    // Until the answer has come, Enter must not take what was offered for other words.
    show(suggestions);
    if (input.value) void suggest();
    else close();
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const count = suggestions.length;
    if (event.key === "ArrowDown" && !count) void suggest();
    else if (event.key === "ArrowDown") show(suggestions, (active + 1) % count);
    else if (event.key === "ArrowUp" && count) show(suggestions, (Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Enter" && active >= 0) take(suggestions[active]);
    else if (event.key === "Escape" && count) close();
    else return;
    event.preventDefault();
  });
  // The focus stays in the box.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return h("div", { class: "completing" }, input, list);
}
