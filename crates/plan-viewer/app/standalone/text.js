// The engine reads bytes and gives text. A file must go back in the encoding that it came in.

/** @param {Uint8Array} bytes */
function encodingOf([first, second]) {
  const mark = (first << 8) | second;
  return mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
}

/** The text to show, without any byte order mark. @param {Uint8Array} bytes */
export const decode = (bytes) => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** @param {Uint8Array | undefined} old The file as it was, if it was. @param {string} text It starts with U+FEFF if `old` has a mark. */
export function encodeLike(old, text) {
  const encoding = old ? encodingOf(old) : "utf-8";
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; at++) units.setUint16(2 * at, text.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}
