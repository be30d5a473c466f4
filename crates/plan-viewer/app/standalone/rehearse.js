// A browser compiles each function of the wasm on its first call, and optimises those that it finds busy.
// Running the example while the user is choosing a folder gets most of that done before the folder opens.

/** @import { Workspace } from "../../../../bindings/web/index.js" */

/** Together these parse about a megabyte. */
const ROUNDS = 80;

/**
 * @param {typeof Workspace} Engine
 * @param {string} example The address of its files.
 * @param {AbortSignal} signal Ends it early.
 */
export async function rehearse(Engine, example, signal) {
  const [files] = await Promise.all([fetch(example).then((response) => response.json()), Engine.open({ files: {} })]);
  for (let round = 0; round < ROUNDS && !signal.aborted; round++) {
    const plan = await Engine.open({ files });
    await Promise.all([plan.list({ facets: true }), plan.status(), plan.next(), plan.validate(), plan.close()]);
    // A message from the page can only arrive between tasks.
    await new Promise((resolve) => setTimeout(resolve));
  }
}
