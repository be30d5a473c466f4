import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["target/"] },
  js.configs.recommended,
  { files: ["**/*.{ts,mts,cts}"], extends: [ts.configs.strict] },
  {
    // Many files, tests among them, hold code for both Node and a browser.
    languageOptions: { globals: { ...globals.nodeBuiltin, ...globals.browser } },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
);
