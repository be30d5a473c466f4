// A click is lost if its element moves or goes between press and release, so the page holds still meanwhile.

/** On a touch screen the click comes a moment after the release. */
const CLICK_DELAY_MS = 60;

/** @type {Promise<void> | undefined} */
let press;
let release = () => {};
/** @type {ReturnType<typeof setTimeout> | undefined} */
let ending;

/** Resolves once no pointer and no space bar is held down, and the click that it makes has been handled. */
export async function released() {
  while (press) await press;
}

function begin() {
  clearTimeout(ending);
  press ??= new Promise((resolve) => (release = resolve));
}

/** @param {number} delay */
function end(delay) {
  if (!press) return;
  clearTimeout(ending);
  ending = setTimeout(() => {
    release();
    press = undefined;
  }, delay);
}

/** @param {Event} event @param {string} selector */
const isOn = ({ target }, selector) => target instanceof Element && target.matches(selector);

// The list of a drop-down takes the release for itself.
addEventListener("pointerdown", (event) => event.button === 0 && !isOn(event, "select, option") && begin(), true);
addEventListener("keydown", (event) => event.key === " " && isOn(event, "button, summary, [type=checkbox]") && begin(), true);
addEventListener("keyup", (event) => event.key === " " && end(0), true);
addEventListener("pointerup", () => end(CLICK_DELAY_MS), true);
addEventListener("click", () => end(0), true);
// A drag cancels the pointer, and is a press until it ends.
addEventListener("dragstart", begin, true);
addEventListener("pointercancel", (event) => event.pointerType !== "mouse" && end(0), true);
for (const name of ["dragend", "contextmenu"]) addEventListener(name, () => end(0), true);
addEventListener("blur", () => end(0));
// The release may have happened where the page could not see it.
addEventListener("pointermove", (event) => event.buttons === 0 && end(CLICK_DELAY_MS), true);
