// Narrows the table of a static page to the rows with every word. A classic script, so that it runs from disk.

{
  const box = /** @type {HTMLInputElement} */ (document.querySelector(".search input"));
  const rows = [...document.querySelectorAll("tbody tr")].map((row) => ({
    row,
    text: `${[...row.children].map((cell) => cell.textContent).join(" ")} ${row.getAttribute("data-tags") ?? ""}`.toLowerCase(),
  }));

  const narrow = () => {
    const words = box.value.toLowerCase().split(/\s+/);
    const kept = rows.filter(({ row, text }) => !row.toggleAttribute("hidden", !words.every((word) => text.includes(word))));
    document.querySelector("[role=status]")?.replaceChildren(kept.length < rows.length ? `${kept.length} of ${rows.length}` : `${rows.length} in all`);
  };

  // The words are kept in the address, so that the results are there again after Back or a reload.
  const showAddress = () => {
    box.value = new URLSearchParams(location.search).get("q") ?? "";
    narrow();
  };
  box.addEventListener("input", () => {
    narrow();
    const address = new URL(location.href);
    address.search = box.value && String(new URLSearchParams({ q: box.value }));
    history.replaceState(null, "", address);
  });
  // A browser that keeps the whole page for the way back may still empty the box.
  addEventListener("pageshow", ({ persisted }) => persisted && showAddress());
  showAddress();

  // The arrow keys lead from the box through the results, and back.
  addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const stops = [box, ...document.querySelectorAll("tbody tr:not([hidden]) a.title")];
    const at = stops.findIndex((stop) => stop === event.target);
    const next = stops[at + step];
    if (at < 0 || !(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  });
}
