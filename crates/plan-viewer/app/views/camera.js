// Pans and zooms a drawing, by pointer, touch and keyboard.

import { h, listen, styled } from "../dom.js";

/** @import { Point, Scene } from "../types.js" */

/** At the readable scale, a title's letters are 12 px. */
const [MIN_SCALE, READABLE_SCALE, MAX_SCALE] = [0.05, 0.92, 2];
const [MARGIN, STEP, DRAG_THRESHOLD] = [24, 80, 5];
/** The room for the zoom buttons below a drawing. */
const BUTTONS_HEIGHT = 40;

/** Where each pointer that is down was last seen. @type {Map<number, Point>} */
const pointers = new Map();

/** A redraw keeps the elements that are on the page, so they are looked up there. */
const viewportOnPage = () => /** @type {HTMLElement} */ (document.getElementById("viewport"));

/**
 * @param {HTMLElement} drawing
 * @param {Point} size
 * @param {Point} focus Where to start if the whole would be too small to read.
 * @param {Scene["kept"]} kept It holds the zoom and the place, which so outlast a redraw, Back and a reload.
 */
export function camera(drawing, size, focus, kept) {
  const isNew = kept.camera?.address !== location.hash;
  /** @type {{ address: string, x: number, y: number, scale: number }} */
  const view = isNew ? { address: location.hash, x: 0, y: 0, scale: 1 } : kept.camera;

  /** @param {string} label @param {string} text @param {() => void} onclick */
  const button = (label, text, onclick) => h("button", { class: "button", "aria-label": label, onclick }, text);
  const viewport = h(
    "div",
    { id: "viewport", class: "viewport", tabindex: 0, role: "group", "aria-label": "Graph. Arrow keys pan, plus and minus zoom, 0 fits." },
    h("div", { class: "zoom" }, button("Zoom out", "−", () => zoom(0.8)), button("Zoom in", "+", () => zoom(1.25)), button("Fit", "Fit", () => fit())),
    drawing,
  );
  // The stylesheet sets the limits.
  styled(viewport, { height: `${size[1] + 2 * MARGIN + BUTTONS_HEIGHT}px` });

  /** @param {number} dx @param {number} dy */
  function pan(dx, dy) {
    view.x += dx;
    view.y += dy;
    const shown = /** @type {HTMLElement} */ (viewportOnPage().querySelector(".drawing"));
    shown.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
  }

  /** @param {number} factor @param {Point} [at] The point of the window that stays where it is. */
  function zoom(factor, at) {
    const { left, top, width, height } = viewportOnPage().getBoundingClientRect();
    const [x, y] = at ? [at[0] - left, at[1] - top] : [width / 2, height / 2];
    const change = clamp(view.scale * factor, MIN_SCALE, MAX_SCALE) / view.scale;
    view.scale *= change;
    pan((x - view.x) * (1 - change), (y - view.y) * (1 - change));
  }

  function fit(least = MIN_SCALE) {
    const { clientWidth, clientHeight } = viewportOnPage();
    const room = [clientWidth, clientHeight];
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
  listen(viewport, "keydown", (event) => {
    const act = keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
  listen(viewport, "wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns of the wheel with Control held.
    zoom(Math.exp(-clamp(event.deltaY * (event.ctrlKey ? 5 : 1), -100, 100) / 500), [event.clientX, event.clientY]);
  });
  // The card that the keyboard reaches is brought into view. The focus that Back puts on a card must move nothing.
  let isPlaced = false;
  listen(drawing, "focusin", ({ target }) => {
    if (!isPlaced || !target.matches(":focus-visible")) return;
    const [node, frame] = [target.getBoundingClientRect(), viewportOnPage().getBoundingClientRect()];
    pan(
      clamp(0, frame.left + MARGIN - node.left, frame.right - MARGIN - node.right),
      clamp(0, frame.top + MARGIN - node.top, frame.bottom - MARGIN - node.bottom),
    );
  });
  followPointers(viewport, pan, zoom);

  /** Runs once the viewport is on the page, and so has a size. */
  function place() {
    kept.camera = view;
    isPlaced = true;
    if (isNew) fit(READABLE_SCALE);
    else pan(0, 0);
  }
  return { viewport, place };
}

/**
 * One pointer drags, and two pinch.
 * @param {HTMLElement} viewport
 * @param {(dx: number, dy: number) => void} pan
 * @param {(factor: number, at: Point) => void} zoom
 */
function followPointers(viewport, pan, zoom) {
  listen(viewport, "pointerdown", ({ button, isPrimary, pointerId, clientX, clientY }) => {
    if (isPrimary) pointers.clear();
    if (button === 0) pointers.set(pointerId, [clientX, clientY]);
  });
  listen(viewport, "pointermove", ({ currentTarget, pointerId, clientX: x, clientY: y }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    // A captured pointer no longer clicks the node under it, so a press that barely moves is left alone.
    if (!currentTarget.hasPointerCapture(pointerId) && distance(last, [x, y]) < DRAG_THRESHOLD) return;
    currentTarget.setPointerCapture(pointerId);
    pointers.set(pointerId, [x, y]);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) zoom(distance(other, [x, y]) / (distance(other, last) || 1), other);
    else pan(x - last[0], y - last[1]);
  });
  for (const end of ["pointerup", "pointercancel", "pointerleave"]) listen(viewport, end, ({ pointerId }) => pointers.delete(pointerId));
}

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
