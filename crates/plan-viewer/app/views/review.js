// The edits that a review proposes, each with its finding, to be accepted one by one or all at once.

import { h } from "../dom.js";
import { counted, prose, sentence } from "../parts.js";
import { toast } from "../toast.js";
import { announce, announceRefusal } from "../writing.js";

/** @import { RecordedEdit, Scene } from "../types.js" */

/** The panel of edits, and a notice that leads to it while any is open. @param {Scene} scene @param {string} id An entity that has a review. */
export async function reviewEdits({ call, edit, project }, id) {
  const review = await call("review_show", { id });
  const proposed = review.edits.filter(({ state }) => state === "proposed");
  if (!review.edits.length) return undefined;
  let { revision } = review;

  /** @param {RecordedEdit[]} edits */
  function accept(edits) {
    const numbers = edits.map(({ number }) => number);
    const topic = `review ${numbers}`;
    edit(async () => {
      const output = await call("review_apply", { id, edits: numbers, ifRevision: revision });
      const failures = output.failed.map(({ number, reason }) => `Edit ${number}: ${sentence(reason)}`);
      if (!output.applied.length) return toast("error", "Not saved.", prose(failures.join(" ")), { topic });
      announce({ ...output, warnings: [...failures, ...output.warnings] }, `accepting edit ${output.applied.join(", ")} of ${id}`, { topic });
      // The next click may come before the page has been drawn again.
      ({ revision } = await call("review_show", { id }));
    }).catch((cause) => announceRefusal(cause, id, topic));
  }

  /** @param {RecordedEdit} one */
  function row(one) {
    const finding = review.findings.find(({ number }) => number === one.number);
    const button = h("button", { class: "button end", "aria-label": `Accept edit ${one.number}`, onclick: () => accept([one]) }, "Accept");
    return h(
      "li",
      { class: "row", "data-key": one.number },
      h(
        "div",
        { class: "facts" },
        h("strong", {}, `Edit ${one.number}`),
        h("span", { class: `badge ${{ proposed: "info", applied: "good", "set-aside": "warning" }[one.state]}` }, one.state.replace("-", " ")),
        finding && `${finding.severity}, from the ${finding.role.replace("-", " ")}`,
        project.writable && one.state !== "applied" && button,
      ),
      finding && h("p", {}, finding.text),
      one.reason && h("p", { class: "hint" }, sentence(one.reason)),
      one.old && h("div", { class: "change" }, h("del", {}, one.old), h("ins", {}, one.new)),
    );
  }
  const panel = h(
    "details",
    { id: "review", class: "panel rule review", open: proposed.length > 0 },
    h("summary", {}, h("h2", {}, "Edits from the review"), h("span", { class: "count" }, `${proposed.length} open`)),
    h("ul", {}, review.edits.map(row)),
    project.writable && proposed.length > 1 && h("div", { class: "row" }, h("button", { class: "button end", onclick: () => accept(proposed) }, `Accept all ${proposed.length}`)),
  );
  const notice =
    proposed.length > 0 &&
    h(
      "div",
      { class: "notice info" },
      h("p", {}, h("strong", {}, `Its review proposes ${counted(proposed.length, "edit")}. `), review.recommendation),
      h("button", { class: "button", onclick: goToPanel }, "Go to the edits"),
    );
  return { panel, notice };
}

function goToPanel() {
  const panel = document.getElementById("review");
  panel?.toggleAttribute("open", true);
  panel?.querySelector("summary")?.focus();
  panel?.scrollIntoView();
}
