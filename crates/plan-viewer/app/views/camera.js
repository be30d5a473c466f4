// Pans and zooms a drawing, by pointer, touch and keyboard.

import { h } from "../dom.js";

/** @import { Point } from "../types.js" */

const [MIN_SCALE, READABLE_SCALE, MAX_SCALE] = [0.05, 0.6, 2];
const [MARGIN, STEP, DRAG_THRESHOLD] = [32, 80, 5];

/** It outlives the drawing, so that a change on disk does not move the view. */
const view = { x: 0, y: 0, scale: 1 };

/**
 * @param {HTMLElement} drawing
 * @param {Point} size
 * @param {Point} focus Where to start if the whole would be too small to read.
 */
export function camera(drawing, size, focus) {
  /** @param {string} label @param {string} text @param {() => void} onclick */
  const button = (label, text, onclick) => h("button", { class: "button", "aria-label": label, onclick }, text);
  const viewport = h(
    "div",
    { id: "viewport", class: "viewport", "data-whole": true, tabindex: 0, role: "group", "aria-label": "Graph. Arrow keys pan, plus and minus zoom, 0 fits." },
    h("div", { class: "zoom" }, button("Zoom out", "−", () => zoom(0.8)), button("Zoom in", "+", () => zoom(1.25)), button("Fit", "Fit", () => fit())),
    drawing,
  );

  /** @param {number} dx @param {number} dy */
  function pan(dx, dy) {
    view.x += dx;
    view.y += dy;
    drawing.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
  }

  /** @param {number} factor @param {Point} [at] The point of the window that stays where it is. */
  function zoom(factor, at) {
    const { left, top, width, height } = viewport.getBoundingClientRect();
    const [x, y] = at ? [at[0] - left, at[1] - top] : [width / 2, height / 2];
    const change = clamp(view.scale * factor, MIN_SCALE, MAX_SCALE) / view.scale;
    view.scale *= change;
    pan((x - view.x) * (1 - change), (y - view.y) * (1 - change));
  }

  function fit(least = MIN_SCALE) {
    const room = [viewport.clientWidth, viewport.clientHeight];
    view.scale = clamp(Math.min(...room.map((side, axis) => (side - 2 * MARGIN) / size[axis])), least, 1);
    [view.x, view.y] = room.map((side, axis) => {
      const spare = side - size[axis] * view.scale;
      return spare > MARGIN ? spare / 2 : clamp(side / 2 - focus[axis] * view.scale, spare - MARGIN, MARGIN);
    });
    pan(0, 0);
  }

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => pan(STEP, 0),
    ArrowRight: () => pan(-STEP, 0),
    ArrowUp: () => pan(0, STEP),
    ArrowDown: () => pan(0, -STEP),
    "+": () => zoom(1.25),
    "=": () => zoom(1.25),
    "-": () => zoom(0.8),
    0: () => fit(),
  };
  viewport.addEventListener("keydown", (event) => {
    const act = keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
  viewport.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns of the wheel with Control held.
    zoom(Math.exp(-clamp(event.deltaY * (event.ctrlKey ? 5 : 1), -100, 100) / 500), [event.clientX, event.clientY]);
  });
  drawing.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof Element) || !target.matches(":focus-visible")) return;
    const [node, frame] = [target.getBoundingClientRect(), viewport.getBoundingClientRect()];
    pan(
      clamp(0, frame.left + MARGIN - node.left, frame.right - MARGIN - node.right),
      clamp(0, frame.top + MARGIN - node.top, frame.bottom - MARGIN - node.bottom),
    );
  });
  followPointers(viewport, pan, zoom);
  return { viewport, place: (/** @type {boolean} */ afresh) => (afresh ? fit(READABLE_SCALE) : pan(0, 0)) };
}

/**
 * One pointer drags, and two pinch.
 * @param {HTMLElement} viewport
 * @param {(dx: number, dy: number) => void} pan
 * @param {(factor: number, at: Point) => void} zoom
 */
function followPointers(viewport, pan, zoom) {
  /** @type {Map<number, Point>} */
  const down = new Map();
  viewport.addEventListener("pointerdown", ({ button, pointerId, clientX, clientY }) => {
    if (button === 0) down.set(pointerId, [clientX, clientY]);
  });
  viewport.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
    const last = down.get(pointerId);
    if (!last) return;
    // A captured pointer no longer clicks the node under it, so a press that barely moves is left alone.
    if (!viewport.hasPointerCapture(pointerId) && distance(last, [x, y]) < DRAG_THRESHOLD) return;
    viewport.setPointerCapture(pointerId);
    down.set(pointerId, [x, y]);
    const other = [...down].find(([id]) => id !== pointerId)?.[1];
    if (other) zoom(distance(other, [x, y]) / (distance(other, last) || 1), other);
    else pan(x - last[0], y - last[1]);
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
    viewport.addEventListener(end, ({ pointerId }) => down.delete(pointerId));
  }
}

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
