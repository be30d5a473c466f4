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

/** @param {Scene} scene @param {Summary} item @param {StatusFacet} target */
function move(scene, item, target) {
  scene.kept.moved = { id: item.id, on: location.hash };
  async function start() {
    const entity = await scene.call("show", { id: item.id });
    if (!isSameColumn(entity, item)) throw new Refusal({ error: "its status has changed", code: "STALE_REVISION" });
    const { takes } = await scene.call("form", { id: item.id });
    actionsOn(scene, entity).setStatus(target, takes.includes("resolve"));
  }
  scene.edit(start).catch((cause) => announceRefusal(cause, item.id, "status"));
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
      h("button", { class: "button dot", type: "button", "data-stage": target.stage, onclick: () => [closeDialogs(), move(scene, item, target)] }, target.status);
    openDialog(`Move ${item.id} to`, [h("div", { class: "choices" }, others.map(choice))]);
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (!event.shiftKey || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
    event.preventDefault();
    const here = columns.findIndex((column) => isSameColumn(column, item));
    const ahead = event.key === "ArrowRight" ? columns.slice(here + 1) : columns.slice(0, here).reverse();
    const target = ahead.filter(({ stage }) => stage !== item.stage).map((column) => statusIn(scene, item, column)).find(Boolean);
    if (target && !event.repeat) move(scene, item, target);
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
    if (dragged && target) move(scene, dragged, target);
    endDrag();
  }
  const ondragleave = (/** @type {{ currentTarget: Element }} */ { currentTarget }) => currentTarget.classList.remove("accepts");
  return { ondragenter: ondragover, ondragover, ondragleave, ondrop };
}
