// Where the plan and the repository have parted. Git may take long, so the page does not wait for this.

import { h } from "../dom.js";
import { panel, prose, sentence } from "../parts.js";
import { Refusal } from "../refusal.js";
import { href } from "../route.js";

/** @import { DriftFinding, DriftOutput, Scene } from "../types.js" */

/** The last answer. It is shown until a newer one has come. @type {DriftOutput | Refusal | undefined} */
let answer;
/** The version of the plan that was last asked about. @type {string | undefined} */
let asked;

/** A commit changes the answer and not the plan, so each visit asks again. @param {Scene} scene @param {boolean} arrived */
export function lookForDrift({ call, project, redraw }, arrived) {
  if (!project.writable || (!arrived && asked === project.version)) return;
  asked = project.version;
  void call("drift", {})
    .catch(Refusal.from)
    .then((result) => {
      if (asked !== project.version || JSON.stringify(result) === JSON.stringify(answer)) return;
      answer = result;
      redraw();
    });
}

export const hasDrift = () => !(answer instanceof Refusal) && Boolean(answer?.findings.length);

/** @param {Scene} scene */
export function driftPanel({ project }) {
  const title = "Drift from the repository";
  // Without a folder on disk there is no such operation.
  if (answer instanceof Refusal && answer.code === "UNKNOWN_OPERATION") return false;
  if (!project.writable) return panel(title, [], { empty: prose("It is looked for only under the link that `plan serve` printed.") });
  if (!answer) return panel(title, [], { empty: "Looking…" });
  if (answer instanceof Refusal) return panel(title, [], { empty: prose(sentence(`not checked: ${answer.message}`)) });
  const gaps = answer.notChecked.map(({ reason }) => sentence(`not checked: ${reason}`)).join(" ");
  const footer = answer.findings.length > 0 && gaps && h("p", { class: "none" }, prose(gaps));
  return panel(title, answer.findings.map(findingRow), { empty: prose(gaps || "None was found."), shown: 12, footer });
}

/** @param {DriftFinding} finding */
function findingRow({ kind, message, hint, path, line }) {
  const place = `${path}:${line}`;
  return h(
    "li",
    { class: "row" },
    h("p", {}, h("span", { class: "badge warning" }, kind), " ", prose(message)),
    h("p", { class: "hint" }, prose(sentence(hint))),
    // This kind stands in code, which the viewer does not show.
    kind === "unknown-id" ? h("span", { class: "id" }, place) : h("a", { class: "id place", href: href("source", { line }, path) }, place),
  );
}
