// Moves a card of the board to another status: by dragging, by its button, or by Shift and an arrow key.

import { closeDialogs, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { Refusal } from "../refusal.js";
import { isSameWord, settableStatuses } from "../vocabulary.js";
import { announceRefusal } from "../writing.js";
import { actionsOn } from "./actions.js";

/** @import { Scene, Stage, StatusFacet, Summary } from "../types.js" */
/** @typedef {{ status: string, stage: Stage }} Column */

/** The card that is being dragged. @type {Summary | undefined} */
let dragged;

/** @param {Column} one @param {Column} other */
export const isSameColumn = (one, other) => one.stage === other.stage && isSameWord(one.status, other.status);

/** @param {Scene} scene @param {Summary} item */
const otherStatuses = ({ facets }, item) => settableStatuses(facets, item).filter((status) => !isSameColumn(status, item));

/** The status that a column means for a card. In another type's column, it is its own of that stage. @param {Scene} scene @param {Summary} item @param {Column} column */
function statusIn(scene, item, column) {
  const others = otherStatuses(scene, item);
  return others.find((one) => isSameColumn(one, column)) ?? others.find(({ stage }) => stage === column.stage && stage !== item.stage);
}

/** Moves are made in turn, since a key may be pressed again before the card has been drawn in its new place. */
let lastMove = Promise.resolve();
/** For each card, the revision that its last move made. @type {Map<string, string | undefined>} */
const ownRevisions = new Map();

/**
 * @param {Scene} scene
 * @param {Summary} item As its card shows it.
 * @param {(now: Summary) => StatusFacet | undefined} targetFor Where it goes from where it is when its turn comes.
 */
function move(scene, item, targetFor) {
  const { id } = item;
  scene.kept.moved = { id, on: location.hash };
  /** @type {Promise<string | undefined> | undefined} */
  let written;
  async function start() {
    // An earlier move has asked a question, and the user has not answered it yet.
    if (document.querySelector("dialog.question[open]")) return;
    const entity = await scene.call("show", { id });
    const isAsKnown = isSameColumn(entity, item) || entity.revision === ownRevisions.get(id);
    if (!isAsKnown) throw new Refusal({ error: "its status has changed", code: "STALE_REVISION" });
    const target = targetFor(entity);
    if (!target) return;
    const { takes } = await scene.call("form", { id });
    written = actionsOn(scene, entity).setStatus(target, takes.includes("resolve"));
  }
  lastMove = lastMove.then(async () => {
    await scene.edit(start).catch((cause) => announceRefusal(cause, id, "status"));
    if (written) ownRevisions.set(id, await written);
  });
}

/**
 * What makes a card movable: its attributes, and its button. Neither is there if its status cannot be set.
 * @param {Scene} scene
 * @param {Summary} item
 * @param {Column[]} columns Those on the board, from left to right.
 */
export function movable(scene, item, columns) {
  const others = scene.project.writable ? otherStatuses(scene, item) : [];
  if (!others.length) return { attributes: {}, button: undefined };

  function ask() {
    const choice = (/** @type {StatusFacet} */ target) =>
      h("button", { class: "button dot", type: "button", "data-stage": target.stage, onclick: () => [closeDialogs(), move(scene, item, () => target)] }, target.status);
    openDialog(`Move ${item.id} to`, [h("div", { class: "choices" }, others.map(choice))]);
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (!event.shiftKey || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
    event.preventDefault();
    if (event.repeat) return;
    const inOrder = event.key === "ArrowRight" ? columns : columns.toReversed();
    move(scene, item, (now) => {
      // After a move, it may have a status for which the board had no column.
      const own = inOrder.findIndex((column) => isSameColumn(column, now));
      const here = own < 0 ? inOrder.findIndex(({ stage }) => stage === now.stage) : own;
      const ahead = inOrder.slice(here + 1).filter(({ stage }) => stage !== now.stage);
      return ahead.map((column) => statusIn(scene, now, column)).find(Boolean);
    });
  }
  /** @param {DragEvent} event */
  function ondragstart(event) {
    dragged = item;
    event.dataTransfer?.setData("text/plain", item.id);
    // A status that no card has is on no column, so all are offered in a tray.
    const target = (/** @type {StatusFacet} */ one) => h("div", { class: "dot", "data-stage": one.stage, ...dropTarget(scene, one) }, one.status);
    const tray = h("div", { id: "tray", class: "tray", "aria-hidden": "true" }, others.map(target));
    // A browser gives the drag up if the page changes under the pointer during this event.
    setTimeout(() => dragged && document.body.append(tray));
  }
  return {
    attributes: { draggable: "true", onkeydown, ondragstart, ondragend: endDrag },
    button: h("button", { id: `move-${encodeURIComponent(item.id)}`, class: "quiet", "aria-label": `Move ${item.id}`, title: "Move to another status", onclick: ask }, "⋯"),
  };
}

function endDrag() {
  dragged = undefined;
  document.getElementById("tray")?.remove();
  document.querySelector(".accepts")?.classList.remove("accepts");
}

/** The listeners of a place where a card can be dropped. @param {Scene} scene @param {Column} column */
export function dropTarget(scene, column) {
  /** @param {DragEvent & { currentTarget: Element }} event */
  function ondragover(event) {
    if (!dragged || !statusIn(scene, dragged, column)) return;
    event.preventDefault();
    event.currentTarget.classList.add("accepts");
  }
  /** @param {DragEvent} event */
  function ondrop(event) {
    event.preventDefault();
    const target = dragged && statusIn(scene, dragged, column);
    if (dragged && target) move(scene, dragged, () => target);
    endDrag();
  }
  const ondragleave = (/** @type {{ currentTarget: Element }} */ { currentTarget }) => currentTarget.classList.remove("accepts");
  return { ondragenter: ondragover, ondragover, ondragleave, ondrop };
}
