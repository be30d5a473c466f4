// What index.ts uses of the glue that wasm-bindgen writes for crates/plan-wasm.

export class Files {
  add(path: string, bytes: Uint8Array): void;
}

export class Engine {
  constructor(files: Files);
  call(op: string, json: string, today: string): string;
  folders(): string[];
  filesLookedFor(): string[];
  foldersLookedFor(): string[];
  setFile(path: string, bytes: Uint8Array): void;
  removeFile(path: string): boolean;
  free(): void;
}

export function initSync(options: { module: WebAssembly.Module }): unknown;

export default function init(options: { module_or_path: string | object }): Promise<unknown>;
