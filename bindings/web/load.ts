import type init from "./engine.js";
import type { initSync } from "./engine.js";
import { PlanError } from "./error.js";

/** The two ways in which wasm-bindgen's glue takes its module. */
interface Glue {
  init: typeof init;
  initSync: typeof initSync;
}

/** Gives a function that loads the module called `name`, by the first call that succeeds. */
export function loader(name: string, usualPlace: () => URL, glue: Glue): (wasm?: string | object) => Promise<unknown> {
  let loading: Promise<unknown> | undefined;

  async function load(wasm: string | object = usualPlace()): Promise<unknown> {
    // Node cannot fetch a file. An import of its fs module would trouble bundlers.
    const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
    if (fs && wasm instanceof URL && wasm.protocol === "file:") {
      // `init` would mention `Request`, and Node then loads its whole HTTP client.
      return glue.initSync({ module: await WebAssembly.compile(await fs.readFile(wasm)) });
    }
    return glue.init({ module_or_path: wasm });
  }

  return (wasm) =>
    (loading ??= load(wasm).catch((cause) => {
      loading = undefined;
      const error = `could not load ${name}: ${cause instanceof Error ? cause.message : cause}`;
      const hint = `Serve @plangraph/web/${name}, and pass its URL as the \`wasm\` option.`;
      throw new PlanError({ error, code: "IO", hint }, { cause });
    }));
}
