// What every write shares: saying how it went, and taking the last one back.

import { prose, sentence } from "./parts.js";
import { Refusal } from "./refusal.js";
import { href } from "./route.js";
import { toast } from "./toast.js";

/** @import { Call, Written } from "./types.js" */

/**
 * The last change that was made on this page.
 * @type {{ change: string, what: string, newPage?: string } | undefined}
 */
export let lastChange;

/**
 * Tells of a write that has succeeded, and makes it the one to undo.
 * @param {Written & { warnings: string[], unblocked?: string[] }} output
 * @param {string} what The change, in words that can follow "Undo".
 * @param {{ headline?: string, topic?: string, travels?: boolean, newPage?: string }} options `newPage` is the address
 *   of what it has created.
 */
export function announce({ change, unsaved, warnings, unblocked = [] }, what, { headline = "Saved.", newPage, ...options } = {}) {
  if (change) lastChange = { change, what, newPage };
  const freed = unblocked.length ? [`Nothing holds up ${unblocked.join(", ")} now.`] : [];
  const detail = prose([...condensed(warnings).map(sentence), ...freed].join(" "));
  if (unsaved) toast("warning", "Changed here, but not saved.", detail, options);
  else toast(warnings.length ? "warning" : "good", headline, detail, options);
}

/** The engine warns of each ticked criterion that was reworded, with all its words. @param {string[]} warnings */
function condensed(warnings) {
  const others = warnings.filter((warning) => !/^the criterion .* was reworded, and is still ticked/s.test(warning));
  const count = warnings.length - others.length;
  return count < 2 ? warnings : [`${count} reworded criteria are still ticked; clear those that no longer hold`, ...others];
}

/** Why a call was refused, and what to do. @param {unknown} cause */
export function explain(cause) {
  const { code, message, hint } = Refusal.from(cause);
  if (code === "STALE_REVISION") return ["It had changed since this page showed it. The page now shows it as it is."];
  // To the user a batch is one change.
  return prose([message.replace(/^step \d+: /, ""), hint].flatMap((part) => (part ? [sentence(part)] : [])).join(" "));
}

/** Tells of a write that has failed. @param {unknown} cause @param {string} id @param {string} [topic] */
export function announceRefusal(cause, id, topic) {
  const stale = `${id} had changed since this page showed it. Here it is as it is now.`;
  toast("error", "Not saved.", Refusal.from(cause).code === "STALE_REVISION" ? stale : explain(cause), { topic });
}

/** @param {Call} call */
export async function undo(call) {
  if (!lastChange) return;
  const { change, what, newPage } = lastChange;
  try {
    const { unsaved } = await call("undo", { change });
    lastChange = undefined;
    const travels = location.hash === newPage;
    if (travels) location.replace(href("overview"));
    toast(unsaved ? "warning" : "good", unsaved ? "Undone here, but not saved:" : "Undone:", `${what}.`, { travels });
  } catch (cause) {
    const { code, message } = Refusal.from(cause);
    if (code === "NOT_FOUND") lastChange = undefined;
    toast("error", "Not undone.", prose(sentence(message)));
  }
}
