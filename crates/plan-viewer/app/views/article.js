// An entity's text as `render` draws it, with boxes that can be ticked and buttons that copy.

import { h } from "../dom.js";
import { counted, sentence } from "../parts.js";
import { Refusal } from "../refusal.js";
import { href } from "../route.js";
import { toast } from "../toast.js";

/** @import { Scene, ShowOutput, UpdateInput } from "../types.js" */
/** @typedef {(box: HTMLInputElement, change: Partial<UpdateInput>) => void} Tick */

/** How long a click on the words of a criterion waits for a second one, which would select a word instead. */
const DOUBLE_CLICK_MS = 400;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let waitingClick;

/** @param {Scene} scene @param {ShowOutput} entity @param {Tick} [tick] Without it, the boxes only show. */
export async function article({ call }, entity, tick) {
  const { html, css = "" } = await call("render", { id: entity.id, fragment: true, href: "#/item/{id}" });
  if (!document.adoptedStyleSheets.length) document.adoptedStyleSheets = [await new CSSStyleSheet().replace(css)];

  /** @param {{ target: HTMLInputElement }} event */
  function onchange({ target: box }) {
    const [kind, place] = box.id.split("-");
    const clear = kind === "step" ? "undoStep" : "uncheckAt";
    tick?.(box, { [box.checked ? kind : clear]: Number(place) });
  }
  const onclick = (/** @type {MouseEvent & { target: Element }} */ event) => handleClick(event, (box) => onchange({ target: box }));
  const onmousedown = (/** @type {MouseEvent} */ { detail }) => detail > 1 && clearTimeout(waitingClick);
  const element = h("div", { class: tick ? "panel article ticks" : "panel article", onclick, onchange, onmousedown });
  // The only markup that the app does not build itself. `render` lets no text of a file become markup.
  element.innerHTML = html;
  element.querySelectorAll("button").forEach((button) => (button.hidden = false));
  // The part of the address after `#` is the router's, so a link to a heading becomes a route.
  for (const link of element.querySelectorAll("a")) {
    const anchor = /^#pg-(.*)$/.exec(link.getAttribute("href") ?? "")?.[1];
    if (anchor === undefined) continue;
    link.href = href("item", { at: anchor }, entity.id);
    link.dataset.anchor = anchor;
  }
  if (tick) wakeBoxes(element, entity);
  return element;
}

/** @param {MouseEvent & { target: Element }} event @param {(box: HTMLInputElement) => void} save */
function handleClick(event, save) {
  const control = event.target.closest("a, button, input, summary");
  if (control instanceof HTMLButtonElement) {
    // A button is named as in "Copy next step 2: Its first words".
    const what = control.lastElementChild?.textContent?.split(":")[0].trim() ?? "the text";
    void copy(what, async () => document.getElementById(control.dataset.copy ?? "")?.textContent ?? "");
  } else if (control instanceof HTMLAnchorElement) {
    // A click on a link to the address that is open changes no route.
    if (control.dataset.anchor === undefined || control.hash !== location.hash) return;
    event.preventDefault();
    scrollToHeading(control.dataset.anchor);
  } else if (control?.ariaDisabled) {
    event.preventDefault();
  } else if (!control) {
    clickBoxOf(event, save);
  }
}

/**
 * The words of a criterion work as the label of its box, unless the user is selecting them.
 * @param {MouseEvent & { target: Element }} event
 * @param {(box: HTMLInputElement) => void} save Saves a box against the revision that was on the screen at the click.
 */
function clickBoxOf({ target, detail }, save) {
  const box = target.closest("li")?.querySelector(":scope > [data-criterion], :scope > p > [data-criterion]");
  const isOwnText = target.closest("li, p, pre, table") === box?.parentElement;
  if (!(box instanceof HTMLInputElement) || !isOwnText || detail > 1 || getSelection()?.isCollapsed === false) return;
  const asClicked = /** @type {HTMLInputElement} */ (box.cloneNode());
  waitingClick = setTimeout(() => {
    if (box.isConnected && box.ariaLabel === asClicked.ariaLabel && box.checked === asClicked.checked) {
      box.click();
    } else {
      // The page has been left or has changed meanwhile. The click is still saved or refused.
      asClicked.checked = !asClicked.checked;
      save(asClicked);
    }
  }, DOUBLE_CLICK_MS);
}

/** Lets criteria be ticked, and gives each step of a plan a box. @param {HTMLElement} element @param {ShowOutput} entity */
function wakeBoxes(element, { steps = [] }) {
  for (const box of element.querySelectorAll("input")) {
    box.id = `checkAt-${Number(box.dataset.criterion) + 1}`;
    box.ariaDisabled = null;
  }
  for (const card of element.querySelectorAll("[data-step]")) {
    const { number, done } = steps[Number(card.getAttribute("data-step")) - 1] ?? {};
    const box = h("input", { id: `step-${number}`, type: "checkbox", class: "pg-box", checked: done, "aria-label": `Step ${number} is done` });
    card.querySelector(":scope > .pg-badge")?.replaceWith(box);
  }
}

/** @param {string} anchor */
export function scrollToHeading(anchor) {
  document.getElementById(`pg-${anchor}`)?.scrollIntoView();
}

/** @param {string} what @param {() => Promise<string>} get */
export async function copy(what, get) {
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
