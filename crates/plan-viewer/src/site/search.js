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
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.addEventListener("input", narrow);
  narrow();
}
