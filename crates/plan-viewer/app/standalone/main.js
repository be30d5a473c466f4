// The entry of the static app: calls go to a worker, and nothing leaves the browser.

import { h } from "../dom.js";
import { counted } from "../parts.js";
import { Refusal } from "../refusal.js";
import { start } from "../shell.js";
import { welcome } from "./welcome.js";

/** @import { Call } from "../types.js" */
/** @import { Choice } from "./folder.js" */
/** @import { Unsaved } from "./session.js" */

const ask = connect(new Worker(new URL("worker.js", import.meta.url), { type: "module" }));

welcome(async (choice) => {
  await ask("open", choice);
  const banner = h("div", { class: "banner warning", role: "region", "aria-label": "Unsaved changes", hidden: true });
  /** @param {string} name @param {object} input */
  async function change(name, input) {
    // The browser only asks the user in answer to a click. If it may not, the change stays unsaved.
    if ("handle" in choice && name !== "discard") await allowWriting(choice.handle).catch(() => {});
    try {
      return await ask(name, input);
    } finally {
      showUnsaved(banner, await ask("unsaved", {}), choice, change);
    }
  }
  addEventListener("beforeunload", (event) => banner.hidden || event.preventDefault());
  const actions = h("a", { class: "button", href: location.pathname }, "Close");
  start(/** @type {Call} */ ((name, input) => (name === "update" ? change : ask)(name, input)), { actions, banner });
});

/**
 * @param {Worker} worker
 * @returns {(name: string, input: object) => Promise<any>}
 */
function connect(worker) {
  /** @type {Promise<never>} */
  const died = new Promise((_, reject) => {
    worker.onerror = () => reject(new Refusal({ error: "the engine could not be started", code: "IO", hint: "reload the page" }));
  });
  return (name, input) => {
    const { port1, port2 } = new MessageChannel();
    worker.postMessage({ name, input }, [port2]);
    const answered = new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => {
        port1.close();
        if (data.refusal) reject(new Refusal(data.refusal));
        else resolve(data.output);
      };
    });
    return Promise.race([answered, died]);
  };
}

/** @param {any} handle Permissions are not yet in the standard types. */
const allowWriting = async (handle) => handle.requestPermission({ mode: "readwrite" });

/**
 * @param {HTMLElement} banner
 * @param {Unsaved[]} files
 * @param {Choice} choice
 * @param {(name: string, input: object) => unknown} change
 */
function showUnsaved(banner, files, choice, change) {
  banner.querySelectorAll("a").forEach((link) => URL.revokeObjectURL(link.href));
  const downloads = files.map(({ path, bytes }) => {
    const name = path.slice(path.lastIndexOf("/") + 1);
    return h("a", { href: URL.createObjectURL(new Blob([bytes])), download: name, title: path }, `Download ${name}`);
  });
  const button = (/** @type {string} */ label) => h("button", { class: "button", onclick: () => change(label.toLowerCase(), {}) }, label);
  banner.replaceChildren(
    h("p", {}, h("strong", {}, `${counted(files.length, "changed file")} not saved. `), [...new Set(files.map(({ why }) => why))].join(" ")),
    h("div", { class: "downloads" }, downloads),
    h("div", { class: "actions end" }, "handle" in choice && button("Save"), button("Discard")),
  );
  banner.hidden = !files.length;
}
