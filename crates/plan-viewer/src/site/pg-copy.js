// Wakes the Copy buttons of a static page. A classic script, so that it runs from disk.

for (const button of document.querySelectorAll("button")) {
  const source = document.getElementById(button.dataset.copy ?? "");
  const label = button.firstChild;
  if (!source || !label) continue;
  button.hidden = false;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      label.textContent = "Copied";
    } catch {
      // A page that comes over plain HTTP has no clipboard, so the reader is left to copy the selection.
      source.hidden = false;
      source.closest("details")?.setAttribute("open", "");
      getSelection()?.selectAllChildren(source);
      label.textContent = "Selected";
    }
    setTimeout(() => (label.textContent = "Copy"), 2000);
  };
}
