import { invalidInput } from "./error.js";

/** A file's text, or its bytes: UTF-8, or UTF-16 with a byte order mark. */
export type FileContent = string | Uint8Array;

/** Checks content. Bytes are copied, since the engine gets to them later and the caller may reuse them at once. */
export function keep(content: unknown, what: string): FileContent {
  if (typeof content === "string") return content;
  // `instanceof` would refuse an array from another frame.
  if (ArrayBuffer.isView(content) && Reflect.get(content, Symbol.toStringTag) === "Uint8Array") {
    return new Uint8Array(content as Uint8Array);
  }
  throw invalidInput(`${what} must be a string or a Uint8Array`);
}
