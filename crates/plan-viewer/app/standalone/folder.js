// The folder that the user chose: live where the browser gives a handle, and otherwise a snapshot.

/** @typedef {{ name: string, files: Map<string, File>, isExample?: boolean }} Snapshot */
/** @typedef {({ handle: FileSystemDirectoryHandle } | Snapshot) & { isForNewPlan?: boolean }} Choice */
/** Called before each file is looked at. It can make a long look wait. @typedef {() => Promise<void> | undefined} Pace */

/**
 * @typedef {object} Folder
 * @property {string} name
 * @property {string} prefix What the paths of its files start with, if it stands for only a part of a project.
 * @property {() => Promise<boolean>} isForNewPlan Whether the user has said so, or it is quite empty.
 * @property {(path: string) => Promise<File | undefined>} get
 * @property {(folder: string, pace?: Pace) => Promise<[string, File][]>} list The plan files in and below a folder.
 * @property {(path: string, bytes?: Uint8Array<ArrayBuffer>) => Promise<void>} [write] Only a live folder has this.
 *   It adds the file if it is new, and without bytes removes it.
 */

const FILES_AT_ONCE = 4;

/** Whether the engine might parse a file of this name. Some tools hide their settings, but none its Markdown. @param {string} name */
const isPlanFile = (name) => /\.(jsonl?|ya?ml)$/i.test(name) || /^[^.].*\.md$/i.test(name);

/** Whether a snapshot keeps a file. It is taken before the engine can say which files hold settings. @param {string} name */
export const mayBeWanted = (name) => isPlanFile(name) || /\.toml$/i.test(name) || name === ".adr-dir";

/** A snapshot keeps other hidden folders, since a plan can be in one. @param {string} name */
export const isNeverWanted = (name) => name === ".git" || name === "node_modules";

/** Whether a folder within a source is passed over. @param {string} name */
const isSkipped = (name) => name.startsWith(".") || name === "node_modules";

/** @param {Choice} choice @returns {Folder} */
export function openFolder(choice) {
  if ("handle" in choice) return live(choice.handle, choice.isForNewPlan);
  /** @param {string} path @param {string} prefix */
  function isListed(path, prefix) {
    const [name, ...folders] = path.slice(prefix.length).split("/").reverse();
    return path.startsWith(prefix) && isPlanFile(name) && !folders.some(isSkipped);
  }
  return {
    name: choice.name,
    prefix: "",
    isForNewPlan: async () => Boolean(choice.isForNewPlan),
    get: async (path) => choice.files.get(path),
    list: async (folder) => [...choice.files].filter(([path]) => isListed(path, folder && `${folder}/`)),
  };
}

/** Shows a plan folder that was chosen by itself as the folder `at` of a project. @param {Folder} inner @param {string} at @returns {Folder} */
export function mounted({ name, isForNewPlan, get, list, write }, at) {
  const inside = (/** @type {string} */ path) => path.slice(at.length + 1);
  return {
    name,
    prefix: `${at}/`,
    isForNewPlan,
    get: async (path) => (path.startsWith(`${at}/`) ? get(inside(path)) : undefined),
    list: async (folder, pace) => (`${folder}/`.startsWith(`${at}/`) ? (await list(inside(folder), pace)).map(([path, file]) => [`${at}/${path}`, file]) : []),
    write: write && ((path, bytes) => write(inside(path), bytes)),
  };
}

/** @param {FileSystemDirectoryHandle} root @returns {Folder} */
function live(root, isForNewPlan = false) {
  /** @param {string[]} parts */
  async function directory(parts, create = false) {
    let handle = root;
    for (const part of parts.filter(Boolean)) handle = await handle.getDirectoryHandle(part, { create });
    return handle;
  }
  /** @param {string} path */
  async function fileHandle(path) {
    const parts = path.split("/");
    return (await directory(parts.slice(0, -1))).getFileHandle(parts[parts.length - 1]);
  }
  /** @param {FileSystemDirectoryHandle} handle @param {string} prefix @param {Pace} [pace] @returns {Promise<[string, File][]>} */
  async function walk(handle, prefix, pace) {
    /** @type {Promise<[string, File][] | undefined>[]} */
    const found = [];
    for await (const entry of handle.values()) {
      const path = prefix + entry.name;
      // A look in the background asks for only a few files at a time, so that it can stop at once.
      if (pace) await Promise.all([found.at(-FILES_AT_ONCE), pace()]);
      if (entry.kind === "directory" && !isSkipped(entry.name)) found.push(ifPresent(walk(entry, `${path}/`, pace)));
      if (entry.kind === "file" && isPlanFile(entry.name)) found.push(ifPresent(entry.getFile().then((file) => [[path, file]])));
    }
    return (await Promise.all(found)).flatMap((files) => files ?? []);
  }
  return {
    name: root.name,
    prefix: "",
    isForNewPlan: async () => isForNewPlan || Boolean((await root.keys().next()).done),
    get: (path) => ifPresent(fileHandle(path).then((handle) => handle.getFile())),
    list: async (folder, pace) => (await ifPresent(directory(folder.split("/")).then((at) => walk(at, folder && `${folder}/`, pace)))) ?? [],
    async write(path, bytes) {
      const parts = path.split("/");
      const name = parts[parts.length - 1];
      const parent = await directory(parts.slice(0, -1), Boolean(bytes));
      if (!bytes) return parent.removeEntry(name);
      const old = await ifPresent(parent.getFileHandle(name));
      const handle = old ?? (await parent.getFileHandle(name, { create: true }));
      try {
        // The browser writes to a temporary file, and puts that in place on closing.
        const stream = await handle.createWritable();
        await stream.write(bytes);
        await stream.close();
      } catch (cause) {
        // A new file would otherwise stay behind, empty.
        if (!old) await parent.removeEntry(name);
        throw cause;
      }
    },
  };
}

/** @template T @param {Promise<T>} result */
function ifPresent(result) {
  return result.catch((cause) => {
    if (!["NotFoundError", "TypeMismatchError"].includes(cause?.name)) throw cause;
    return undefined;
  });
}
