// Runs the engine and the layout away from the page. `cargo xtask viewer` puts both beside the app.

import { Refusal } from "../refusal.js";
import { notDownloaded } from "./failure.js";
import { openFolder } from "./folder.js";
import { rehearse } from "./rehearse.js";
import { openSession } from "./session.js";

/** @param {string} path */
const built = (path) => new URL(`../${path}`, import.meta.url).href;

/** @type {Promise<typeof import("../../../../bindings/web/index.js")>} */
const web = import(built("engine/index.js"));
const rehearsal = new AbortController();
// A failure to load shows when a folder is opened.
web.then(({ Workspace }) => rehearse(Workspace, built("example.json"), rehearsal.signal)).catch(() => {});

/** @type {Awaited<ReturnType<typeof openSession>>} */
let session;

/** The wasm is fetched by the first workspace that is opened. */
async function loadEngine() {
  const { Workspace } = await web;
  await (await Workspace.open({ files: {} })).close();
  return Workspace;
}

/** Why a download failed is for whoever hosts the viewer, who finds it in the console. @param {unknown} cause @returns {never} */
function explain(cause) {
  console.error(cause);
  throw notDownloaded();
}

/** @param {string} name @param {any} input */
async function answer(name, input) {
  if (name === "open") {
    rehearsal.abort();
    session = await openSession(await loadEngine().catch(explain), openFolder(input));
    return {};
  }
  if (name === "layout") {
    const module = await import(built("engine/layout-engine.js")).catch(explain);
    await module.default({ module_or_path: built("engine/layout.wasm") }).catch(explain);
    return JSON.parse(module.layout(JSON.stringify(input)));
  }
  return session(name, input);
}

onmessage = ({ data: { name, input }, ports: [port] }) =>
  answer(name, input).then(
    (output) => port.postMessage({ output }),
    (cause) => port.postMessage({ refusal: Refusal.from(cause).toJSON() }),
  );
