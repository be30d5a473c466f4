// Says why the app did not start. A classic script, since it has to run where modules do not.

// The app's modules run before this event. If they started, they have replaced the page, and the notices with it.
addEventListener("DOMContentLoaded", () => {
  const notice = document.getElementById(location.protocol === "file:" ? "from-disk" : "not-downloaded");
  if (notice instanceof HTMLTemplateElement) document.body.replaceChildren(notice.content);
});
