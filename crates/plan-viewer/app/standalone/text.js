// The engine takes and gives text. A file must go back in the encoding that it came in.

/** @typedef {"utf-8" | "utf-16le" | "utf-16be"} Encoding */

/**
 * Keeps any byte order mark. There is no `encoding` if some bytes could not be decoded.
 * @param {Uint8Array} bytes
 * @returns {{ text: string, encoding?: Encoding }}
 */
export function decode(bytes) {
  const [first, second] = bytes;
  const mark = (first << 8) | second;
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  try {
    return { text: new TextDecoder(encoding, { ignoreBOM: true, fatal: true }).decode(bytes), encoding };
  } catch {
    return { text: new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes) };
  }
}

/** @param {string} text @param {Encoding} encoding */
export function encode(text, encoding) {
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; at++) units.setUint16(2 * at, text.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}
