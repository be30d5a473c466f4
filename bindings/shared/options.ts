import { invalidInput } from "./error.js";

/** Files in memory to open as a workspace. */
export interface FilesOptions {
  /** Each file's text, by its path from the project root: `plan/work/a.md`. */
  files: { readonly [path: string]: string } | ReadonlyMap<string, string>;
  /** The date that edits record, as in `2026-01-31`. By default, the UTC date of each call. */
  today?: string;
}

/** Refuses anything but an object with only the `known` keys, since a misspelled one would do nothing. */
export function checkKeys(options: unknown, known: string[]): void {
  if (typeof options !== "object" || options === null) {
    throw invalidInput(`the options must be an object with \`${known[0]}\``);
  }
  for (const [key, value] of Object.entries(options)) {
    if (value !== undefined && !known.includes(key)) {
      throw invalidInput(`\`${key}\` is not an option here; expected ${known.join(", ")}`);
    }
  }
}

export function checkString(value: unknown, what: string): string {
  if (typeof value !== "string") throw invalidInput(`${what} must be a string`);
  return value;
}

/** Checks the options, and gives the files as two lists. `read` checks one file's content. */
export function readFiles<Content>(
  { files, today }: { files: object; today?: string },
  read: (content: unknown, what: string) => Content,
): [paths: string[], contents: Content[]] {
  if (typeof files !== "object" || files === null || Array.isArray(files)) {
    throw invalidInput("`files` must be an object or a Map from each path to its content");
  }
  if (today !== undefined && new Date(today).toJSON()?.slice(0, 10) !== today) {
    throw invalidInput(`\`today\` must be a date such as 2026-01-31, not \`${today}\``);
  }
  const entries = Symbol.iterator in files ? [...(files as Iterable<[unknown, unknown]>)] : Object.entries(files);
  return [
    entries.map(([path]) => checkString(path, "each path in `files`")),
    entries.map(([path, content]) => read(content, `the content of \`${path}\``)),
  ];
}
