// The banner for changes that the folder does not have yet: download them, try again, or discard them.

import { h } from "../dom.js";
import { morph } from "../morph.js";
import { counted, sentence } from "../parts.js";
import { released } from "../press.js";
import { Refusal } from "../refusal.js";
import { toast } from "../toast.js";
import { fromInput } from "./choosing.js";
import { zip } from "./zip.js";

/** @import { Choice } from "./folder.js" */
/** @import { Unsaved } from "./session.js" */

/**
 * @param {Choice} choice
 * @param {(name: string, input: object) => Promise<any>} call
 */
export function unsavedBanner(choice, call) {
  const banner = h("div", { class: "banner warning unsaved", role: "region", "aria-label": "Unsaved changes", hidden: true });
  const folderName = "handle" in choice ? choice.handle.name : choice.name;
  const hasFolder = "handle" in choice || !choice.isExample;
  /** @type {Unsaved[]} */
  let files = [];
  let isAsking = false;

  /** Asks the session what is unsaved now. */
  async function update() {
    files = await call("unsaved", {});
    isAsking &&= files.length > 0;
    await released();
    draw();
  }

  function draw() {
    const hadFocus = banner.contains(document.activeElement);
    morph(banner, isAsking ? question() : notice());
    banner.hidden = !files.length;
    if (hadFocus && banner.hidden) document.querySelector("main")?.focus({ preventScroll: true });
  }

  function notice() {
    const reasons = [...new Set(files.map(({ why }) => why))].join(" ");
    const kept = files.filter(({ bytes }) => bytes);
    const label = kept.length === 1 ? `Download ${baseName(kept[0].path)}` : `Download ${counted(kept.length, "file")}`;
    return h(
      "div",
      { class: "unsaved-row" },
      h("div", { class: "words" }, h("p", {}, h("strong", {}, `${counted(files.length, "changed file")} not saved. `), reasons), hasFolder && byHand()),
      h(
        "div",
        { class: "actions" },
        kept.length > 0 && button("download", label, () => download(files, folderName)),
        "handle" in choice ? button("save", "Save", () => act("save", {})) : hasFolder && checkButton(),
        button("discard", "Discard", () => ask(true)),
      ),
    );
  }

  /** What the user has to do for the folder to have the changes. */
  function byHand() {
    const kept = files.filter(({ bytes }) => bytes);
    const removed = files.filter(({ bytes }) => !bytes);
    const code = (/** @type {string} */ text) => h("code", {}, text);
    return h(
      "p",
      { class: "by-hand" },
      kept.length === 1 && ["The download belongs at ", code(kept[0].path), ". "],
      kept.length > 1 && ["Unpack the download in ", folderName ? code(folderName) : "the folder", ". "],
      removed.length > 0 && ["Delete ", ...removed.flatMap(({ path }, at) => [at > 0 && ", ", code(path)]), "."],
    );
  }

  /** A snapshot does not follow its folder, so the user has to choose that again. */
  function checkButton() {
    const input = h("input", { id: "unsaved-folder", type: "file", webkitdirectory: true, hidden: true, onchange: ({ target }) => check(target) });
    return h("span", {}, button("check", "Check the folder…", () => document.getElementById(input.id)?.click()), input);
  }

  /** @param {HTMLInputElement} input */
  async function check(input) {
    const newer = await fromInput(input);
    input.value = "";
    if (!(await act("refresh", newer))) return;
    if (files.length) toast("warning", `The folder still lacks ${counted(files.length, "change")}.`);
    else toast("good", "The folder has every change.");
  }

  function question() {
    return h(
      "div",
      { class: "unsaved-row" },
      h("p", { class: "words", id: "unsaved-question" }, h("strong", {}, `Discard the changes to ${counted(files.length, "file")}? `), "They cannot be brought back."),
      h(
        "div",
        { class: "actions", role: "group", "aria-labelledby": "unsaved-question", onkeydown: ({ key }) => key === "Escape" && ask(false) },
        button("confirm", "Discard them", () => act("discard", {})),
        // It takes the place of Discard, so that a double click loses nothing.
        button("keep", "Keep them", () => ask(false)),
      ),
    );
  }

  /** @param {boolean} asking */
  function ask(asking) {
    isAsking = asking;
    draw();
    document.getElementById(asking ? "unsaved-keep" : "unsaved-discard")?.focus();
  }

  /** Says whether it worked. @param {string} name @param {object} input */
  async function act(name, input) {
    try {
      await call(name, input);
      await update();
      return true;
    } catch (cause) {
      toast("error", "That did not work.", sentence(Refusal.from(cause).message));
      return false;
    }
  }

  // The banner lies over the foot of the page, so that nothing moves under the pointer when it appears.
  new ResizeObserver(() => document.documentElement.style.setProperty("--foot", `${banner.offsetHeight}px`)).observe(banner);
  addEventListener("beforeunload", (event) => files.length > 0 && event.preventDefault());
  return { banner, update };
}

/** @param {string} name @param {string} label @param {() => unknown} onclick */
const button = (name, label, onclick) => h("button", { id: `unsaved-${name}`, class: "button", onclick }, label);

/** @param {string} path */
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** One file is downloaded as it is, and several as an archive with their folders. @param {Unsaved[]} files @param {string} folderName */
function download(files, folderName) {
  const kept = files.flatMap(({ path, bytes }) => (bytes ? [{ path, bytes }] : []));
  const file = kept.length === 1 ? new File([kept[0].bytes], baseName(kept[0].path)) : new File([zip(kept)], `${folderName || "plan"}-changes.zip`);
  const link = h("a", { href: URL.createObjectURL(file), download: file.name });
  link.click();
  // The browser may ask where to save before it reads the address.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
