// The changes that take a click or two: a tick, a status, finishing and deleting.

import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { counted, prose, sentence } from "../parts.js";
import { keptUnder } from "../place.js";
import { Refusal } from "../refusal.js";
import { href } from "../route.js";
import { announce, announceRefusal } from "../writing.js";

/** @import { Scene, ShowOutput, StatusFacet, UpdateInput } from "../types.js" */

/** The items that were finished on this page, newest first. Not every format records when. @type {string[]} */
export const finishedHere = [];

/**
 * Each change carries the revision that the page shows, or that its own last change made.
 * @param {Scene} scene
 * @param {ShowOutput} entity
 */
export function actionsOn({ call, edit, project }, entity) {
  const { id } = entity;
  let { revision } = entity;

  /** @param {Partial<UpdateInput>} change */
  async function update(change) {
    const output = await call("update", { ...change, id, ifRevision: revision });
    revision = output.revision;
    return output;
  }

  /** For a dialog, which tells of a stale page once, and may then be answered again. @param {() => Promise<void>} write */
  const answering = (write) => () =>
    edit(write).catch((cause) => {
      revision = Refusal.from(cause).details?.revision ?? revision;
      throw cause;
    });

  /** @param {HTMLInputElement} box @param {Partial<UpdateInput>} change */
  function tick(box, change) {
    const { checked, ariaLabel } = box;
    box.classList.add("saving");
    edit(async () => announce(await update(change), `${checked ? "ticking" : "clearing"} “${ariaLabel}”`, { topic: box.id }))
      .catch((cause) => {
        box.checked = !checked;
        announceRefusal(cause, id, box.id);
      })
      .finally(() => box.classList.remove("saving"));
  }

  /**
   * Asks first if someone holds the item, or if it is work that can have a resolution.
   * @param {StatusFacet} target
   * @param {boolean} takesResolution
   * @returns {Promise<string | undefined>} The new revision, if it was written without a question.
   */
  async function setStatus({ status, stage }, takesResolution) {
    const finishes = stage === "achieved" && entity.stage !== "achieved" && isWork(entity);
    /** @param {string} [resolve] */
    async function write(resolve) {
      announce(await update({ status, resolve }), `setting ${id} to ${status}`, { topic: "status" });
      if (finishes) finishedHere.unshift(id);
    }
    const claim = claimWarning(entity);
    if (finishes && takesResolution) {
      // The words outlast the dialog and a reload, until they are saved.
      const draft = keptUnder(project.name, "finish", id);
      /** @type {HTMLTextAreaElement} */
      const text = h("textarea", { id: "resolution", rows: 4, autofocus: true, oninput: () => (draft.text = text.value) }, draft.text);
      const finish = async () => {
        await write(text.value);
        draft.text = undefined;
      };
      const field = h("div", { class: "part" }, h("label", { for: "resolution" }, "Resolution"), text, h("p", { class: "hint" }, "What was done, if you like. Today's date is recorded with it."));
      openDialog(`Finish ${id}`, [claim, leftOpen(entity), field], { label: `Set to ${status}`, act: answering(finish) });
    } else if (claim) {
      openDialog(`Set ${id} to ${status}?`, [claim], { label: `Set to ${status}`, act: answering(write) });
    } else {
      try {
        await edit(write);
        return revision;
      } catch (cause) {
        announceRefusal(cause, id, "status");
      }
    }
    return undefined;
  }

  /** Shows what would go, and asks. */
  function remove() {
    /** @param {boolean} dryRun */
    const run = (dryRun) => call("delete", { id, ifRevision: revision, unlink: true, dryRun });
    async function write() {
      announce(await run(false), `deleting ${id}`, { headline: `Deleted ${id}.`, travels: true });
      location.replace(href("list"));
    }
    async function ask() {
      const { changes, warnings } = await run(true);
      const referrers = new Set(changes.flatMap((change) => (change.id && change.id !== id ? [change.id] : [])));
      const files = changes.filter(({ field }) => field === "path").map(({ old }) => `\`${old}\``);
      const content = [
        claimWarning(entity),
        h("p", {}, prose(`This removes “${entity.title}”${files.length ? `, with ${files.join(", ")}` : ""}.`)),
        referrers.size > 0 && h("p", {}, `The references to it go too, in ${[...referrers].join(", ")}.`),
        warnings.map((warning) => h("p", { class: "notice warning" }, prose(sentence(warning)))),
      ];
      openDialog(`Delete ${id}?`, content, { label: "Delete", act: answering(write), isDestructive: true });
    }
    edit(ask).catch((cause) => announceRefusal(cause, id, "delete"));
  }

  return { tick, setStatus, remove };
}

/** @param {{ type: string }} entity */
export const isWork = ({ type }) => ["work", "bug", "plan"].includes(type);

/** @param {ShowOutput} entity */
function claimWarning({ id, holder }) {
  return holder && h("p", { class: "notice warning" }, h("strong", {}, `${holder} has claimed ${id}`), ", and may be working on it now. This change may end the claim.");
}

/** @param {ShowOutput} entity */
function leftOpen({ progress, stepProgress, blockers = [] }) {
  const { done, total } = stepProgress ?? progress;
  const open = [
    done < total && `${counted(total - done, "box", "boxes")} not ticked.`,
    blockers.length > 0 && `It still waits for ${blockers.map(({ id }) => id).join(", ")}.`,
  ].filter(Boolean);
  return open.length > 0 && h("p", { class: "notice warning" }, open.join(" "));
}
