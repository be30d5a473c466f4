// What layout.ts uses of the glue that wasm-bindgen writes for crates/plan-layout.

export { default, initSync } from "./engine.js";

export function layout(json: string): string;
