// The entry of the static app: calls go to a worker, and nothing leaves the browser.

import { h } from "../dom.js";
import { Refusal } from "../refusal.js";
import { start } from "../shell.js";
import { notDownloaded } from "./failure.js";
import { unsavedBanner } from "./unsaved.js";
import { welcome } from "./welcome.js";
import { WRITES } from "./writes.js";

/** @import { Call } from "../types.js" */

// Some browsers run a page's modules from disk, but not its worker. `loading.js` then says what to do.
if (location.protocol === "file:") throw new Error("the viewer cannot run from a file");

const ask = connect(new Worker(new URL("worker.js", import.meta.url), { type: "module" }));

welcome(async (choice) => {
  await ask("open", choice);
  const { banner, update } = unsavedBanner(choice, call);
  /** The version for which the banner was drawn last. @type {string | undefined} */
  let version;

  /** @param {string} name @param {any} input */
  async function call(name, input) {
    const writes = name === "save" || (WRITES.has(name) && !input.dryRun);
    // The browser only asks the user in answer to a click. If it may not, the change stays unsaved.
    if (writes && "handle" in choice) await allowWriting(choice.handle).catch(() => {});
    const output = await ask(name, input);
    if (name === "project" && output.version !== version) {
      version = output.version;
      await update();
    }
    return output;
  }
  const actions = h("a", { class: "button", href: location.pathname }, "Close");
  start(/** @type {Call} */ (call), { actions, banner });
});

/**
 * @param {Worker} worker
 * @returns {(name: string, input: object) => Promise<any>}
 */
function connect(worker) {
  /** @type {Promise<never>} */
  const died = new Promise((_, reject) => {
    worker.onerror = () => reject(notDownloaded());
  });
  // The failure is reported by the first call.
  died.catch(() => {});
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
