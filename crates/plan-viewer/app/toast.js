// The outcome of the last thing that the user did.

import { h } from "./dom.js";

export const toasts = h("div", { class: "toasts", role: "status" });

const [GOOD_NEWS_MS, MOST_TOASTS] = [3000, 3];

/**
 * Good news goes away by itself. The rest stays until it is dismissed, or the user leaves the page.
 * @param {"good" | "warning" | "error"} tone
 * @param {string} headline
 * @param {import("./dom.js").Child | import("./dom.js").Child[]} [detail]
 * @param {{ topic?: string, travels?: boolean }} options An error gives way only to news on the same `topic`, so that
 *   a later success cannot hide it. A toast that `travels` is meant for the page that comes next.
 */
export function toast(tone, headline, detail, { topic = "", travels } = {}) {
  /** @type {() => void} */
  const dismiss = () => note.remove();
  const note = h(
    "div",
    { class: `toast ${tone}`, "data-topic": topic, "data-travels": travels },
    h("p", {}, h("strong", {}, headline), " ", detail),
    tone !== "good" && h("button", { class: "button", onclick: dismiss }, "Dismiss"),
  );
  for (const old of [...toasts.children]) {
    const isOtherError = old.matches(".error") && old.getAttribute("data-topic") !== topic && old.textContent !== note.textContent;
    if (!isOtherError || toasts.children.length >= MOST_TOASTS) old.remove();
  }
  toasts.append(note);
  if (tone === "good") setTimeout(dismiss, GOOD_NEWS_MS);
}

/** Runs when another page is shown. */
export function clearToasts() {
  for (const note of [...toasts.children]) {
    if (note.hasAttribute("data-travels")) note.removeAttribute("data-travels");
    else note.remove();
  }
}
