// The outcome of the last thing that the user did.

import { h } from "./dom.js";

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * Good news goes away by itself. The rest stays until it is dismissed or replaced.
 * @param {"good" | "warning" | "error"} tone
 * @param {string} headline
 * @param {string} [detail]
 */
export function toast(tone, headline, detail) {
  /** @type {() => void} */
  const dismiss = () => note.remove();
  const note = h(
    "div",
    { class: `toast ${tone}` },
    h("p", {}, h("strong", {}, headline), detail && ` ${detail}`),
    tone !== "good" && h("button", { class: "button", onclick: dismiss }, "Dismiss"),
  );
  toasts.replaceChildren(note);
  if (tone === "good") setTimeout(dismiss, 3000);
}
