// The npm packages as `cargo xtask package` leaves them, and plans to try them on.

import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { root, target } from "../support.js";

/** The unpacked package: `node` or `web`. @param {string} name */
export const packageDir = (name) => join(target, "dist", name);

/** @param {string} name */
export const importPackage = (name) => import(pathToFileURL(join(packageDir(name), "index.js")).href);

/** The Markdown files under a project's root, as `Workspace.open` takes them. @param {string} dir */
export function readProject(dir) {
  const paths = readdirSync(dir, { recursive: true, encoding: "utf8" }).map((path) => join(dir, path));
  const markdown = paths.filter((path) => path.endsWith(".md"));
  return Object.fromEntries(markdown.map((path) => [relative(dir, path), readFileSync(path, "utf8")]));
}

/** The small project that the conformance suite starts from. */
export const sample = readProject(join(root, "tests/conformance/project"));
