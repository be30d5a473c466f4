// Bundles the extension with its dependencies, which is how VS Code loads one fastest.

import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  ssr: { noExternal: true },
  build: {
    ssr: "extension.ts",
    emptyOutDir: false,
    // The licences of what is bundled go with it.
    license: { fileName: "THIRD-PARTY.md" },
    rolldownOptions: { external: ["vscode"], output: { format: "cjs", entryFileNames: "extension.cjs" } },
  },
});
