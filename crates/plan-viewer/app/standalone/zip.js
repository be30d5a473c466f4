// Packs files as a ZIP archive without compression, which every system can unpack.

/** Version 2.0 of the format, and the flag that says that names are UTF-8. */
const VERSION = 20;
const UTF8_NAMES = 0x800;

const CRC_TABLE = Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** @param {Uint8Array} bytes */
const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), ~0);

/** Numbers of two and of four bytes, the lowest byte first. @param {number} value */
const u16 = (value) => [value & 0xff, (value >>> 8) & 0xff];
/** @param {number} value */
const u32 = (value) => [...u16(value), ...u16(value >>> 16)];

/** @param {Date} now */
function timeAndDate(now) {
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  return [...u16(time), ...u16(date)];
}

/** @param {{ path: string, bytes: Uint8Array<ArrayBuffer> }[]} files */
export function zip(files) {
  const modified = timeAndDate(new Date());
  const parts = [];
  const directory = [];
  let offset = 0;
  for (const { path, bytes } of files) {
    const name = new TextEncoder().encode(path);
    // Both headers have these: the version needed, flags, method, time, checksum, both sizes, and the lengths of what follows.
    const shared = [u16(VERSION), u16(UTF8_NAMES), u16(0), modified, u32(crc32(bytes)), u32(bytes.length), u32(bytes.length), u16(name.length), u16(0)].flat();
    const header = Uint8Array.from([...u32(0x04034b50), ...shared, ...name]);
    // The directory adds the system that made it, which is Unix; no comment, disk or hint; the file's mode; and its place.
    directory.push(...u32(0x02014b50), VERSION, 3, ...shared, ...u16(0), ...u16(0), ...u16(0), ...u32(0o100644 << 16), ...u32(offset), ...name);
    parts.push(header, bytes);
    offset += header.length + bytes.length;
  }
  const end = [u32(0x06054b50), u16(0), u16(0), u16(files.length), u16(files.length), u32(directory.length), u32(offset), u16(0)].flat();
  return new Blob([...parts, Uint8Array.from(directory), Uint8Array.from(end)], { type: "application/zip" });
}
