// The keys that work on every page.

/**
 * @param {{ main: HTMLElement, search: HTMLInputElement, drawn: () => Promise<void>, undo: () => void }} frame
 *   `drawn` resolves once the page shows what was last asked for.
 */
export function listenToKeys({ main, search, drawn, undo }) {
  /** The results that can be seen. */
  const results = () => [...main.querySelectorAll("a")].filter((link) => link.matches(".title:not(details:not([open]) *)"));

  /** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
  function actionOf({ target, key, ctrlKey, metaKey, altKey, shiftKey }) {
    if (!(target instanceof Element) || target.closest("dialog") || altKey) return undefined;
    if (target === search && ["Enter", "ArrowDown"].includes(key)) {
      return () => drawn().then(() => document.activeElement === search && results().at(0)?.focus());
    }
    if (target.matches("textarea, input:not([type=checkbox])")) return undefined;
    if (ctrlKey || metaKey) return key === "z" && !shiftKey && !target.closest("form") ? undo : undefined;
    if (key === "/" && !target.matches("select")) {
      return () => {
        search.focus();
        search.select();
      };
    }
    if (target instanceof HTMLAnchorElement && target.matches("a.title") && ["ArrowDown", "ArrowUp"].includes(key) && !shiftKey) {
      const stops = [search, ...results()];
      return () => stops[stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
    }
    return undefined;
  }

  addEventListener("keydown", (event) => {
    const act = actionOf(event);
    if (!act) return;
    event.preventDefault();
    act();
  });
}
