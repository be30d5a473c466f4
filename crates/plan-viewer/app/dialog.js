// A question that must be answered before anything else. It lies outside the view, so no redraw touches it.

import { h } from "./dom.js";
import { explain } from "./writing.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} title
 * @param {(Child | Child[])[]} content
 * @param {{ label: string, act: () => unknown, isDestructive?: boolean }} [answer] The dialog closes once `act` has
 *   succeeded. If that fails, it stays with all that was typed, and says why.
 */
export function openDialog(title, content, answer) {
  const failure = h("p", { class: "notice error", role: "alert", hidden: true });
  let isBusy = false;
  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await answer?.act();
      dialog.close();
    } catch (cause) {
      failure.replaceChildren(h("strong", {}, "Not saved. "), ...explain(cause));
      failure.hidden = false;
    }
    isBusy = false;
  }
  const buttons = h(
    "div",
    { class: "actions" },
    h("button", { class: "button", type: "button", onclick: () => dialog.close() }, "Cancel"),
    answer && h("button", { class: answer.isDestructive ? "button danger" : "button primary" }, answer.label),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "question", "aria-labelledby": "question-title", onclose: () => dialog.remove() },
    h("form", { onsubmit: submit, onkeydown: submitOnControlEnter }, h("h2", { id: "question-title" }, title), ...content, failure, buttons),
  );
  closeDialogs();
  document.body.append(dialog);
  dialog.showModal();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.matches(".question")) dialog.close();
  }
}

/** In a text area, Enter alone starts a line. @param {KeyboardEvent & { currentTarget: HTMLFormElement }} event */
export function submitOnControlEnter({ key, ctrlKey, metaKey, currentTarget }) {
  if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
}
