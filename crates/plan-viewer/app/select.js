// A labelled drop-down that acts on a choice.
//
// A closed drop-down changes its value with each arrow key and each letter. That is only looking, so such a value
// waits for Enter or for its button. A choice from the open list acts at once.

import { h } from "./dom.js";

/** @typedef {{ currentTarget: HTMLSelectElement }} OnList */

/** A longer list is filled in when it is reached for. Drawing hundreds with each page would slow typing. */
const MOST_OPTIONS = 30;

/** The value that the keys have reached, and that is not chosen yet. @type {{ id: string, value: string } | undefined} */
let waiting;
let isKeyDown = false;

/**
 * A current value that is not among the choices is added to them.
 * @param {string} label
 * @param {string} value
 * @param {string[][]} choices Each a value, and its label if that differs.
 * @param {(value: string) => void} choose
 */
export function select(label, value, choices, choose) {
  const id = `select-${label.toLowerCase().replaceAll(" ", "-")}`;
  const hasFocus = Boolean(document.getElementById(id)?.parentElement?.contains(document.activeElement));
  const shown = hasFocus && waiting?.id === id ? waiting.value : value;
  const all = choices.some(([known]) => known === value) ? choices : [...choices, [value]];
  const option = (/** @type {string[]} */ [one, text = one]) => h("option", { value: one, selected: one === shown }, text);
  const first = all.length > MOST_OPTIONS && !hasFocus ? all.filter(([one]) => one === value) : all;
  const fill = (/** @type {OnList} */ { currentTarget: list }) => list.length < all.length && list.replaceChildren(...all.map(option));

  /** @param {string} [reached] Without it, nothing waits any longer. */
  function wait(reached) {
    waiting = reached === undefined || reached === value ? undefined : { id, value: reached };
    document.getElementById(`${id}-apply`)?.toggleAttribute("hidden", !waiting);
  }
  /** @param {string} chosen */
  function commit(chosen) {
    document.getElementById(id)?.focus();
    wait();
    choose(chosen);
  }
  function revert() {
    const list = document.getElementById(id);
    if (waiting?.id !== id || !(list instanceof HTMLSelectElement)) return;
    list.value = value;
    wait();
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    isKeyDown = event.key !== "Enter" && !event.altKey && (event.key !== " " || waiting?.id === id);
    if (event.key === "Escape") revert();
    if (event.key !== "Enter" || waiting?.id !== id) return;
    event.preventDefault();
    commit(waiting.value);
  }
  const control = h(
    "select",
    {
      id,
      onfocus: fill,
      onpointerdown(event) {
        isKeyDown = false;
        fill(event);
      },
      onkeydown,
      onkeyup: () => (isKeyDown = false),
      onblur: () => (isKeyDown = false),
      onchange: ({ target }) => (isKeyDown ? wait(target.value) : commit(target.value)),
    },
    first.map(option),
  );
  const apply = h(
    "button",
    {
      id: `${id}-apply`,
      class: "apply",
      hidden: shown === value,
      // Some browsers give a button no focus, and the drop-down would then go back before the click.
      onmousedown: (event) => event.preventDefault(),
      onclick: () => waiting && commit(waiting.value),
    },
    "Apply ↵",
  );
  const onfocusout = (/** @type {FocusEvent & { currentTarget: Node, relatedTarget: Node | null }} */ { currentTarget, relatedTarget }) =>
    currentTarget.contains(relatedTarget) || revert();
  return h("div", { class: value ? "field set" : "field", "data-key": id, onfocusout }, h("label", { for: id }, label), control, apply);
}
