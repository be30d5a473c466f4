import type { FileContent } from "./content.js";

const encoder = new TextEncoder();
const scratch = new Uint8Array(256 * 1024);

/** The result holds only until the next call. `encode` would read the text twice, and allocate. */
export function toBytes(content: FileContent): Uint8Array {
  if (typeof content !== "string") return content;
  // One UTF-16 unit takes up to three bytes.
  if (content.length * 3 > scratch.length) return encoder.encode(content);
  return scratch.subarray(0, encoder.encodeInto(content, scratch).written);
}
