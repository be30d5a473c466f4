// Compiled, not run, by tarballs.test.js.

import { type ContextOutput, type ErrorCode, PlanError, Workspace } from "@plangraph/node";
import * as web from "@plangraph/web";

const folder: Workspace = await Workspace.open({ dir: "plan" });
const context: ContextOutput = await folder.context({ id: "WORK-002", include: ["source"], maxBytes: 1000 });
export const bodies: string[] = context.related.map((related) => related.body);
export const total: number = (await folder.list()).total;
await folder.update({ id: "WORK-002", check: "one" });
await folder.update({ id: "WORK-002", check: ["one", "two"], dryRun: true });

const memory = await Workspace.open({ files: new Map([["plan/a.md", ""]]) });
const browser = await web.Workspace.open({ files: { "plan/a.md": "", "plan/b.md": new Uint8Array() }, wasm: "/plan.wasm" });
for (const plan of [memory, browser]) {
  const { changedFiles } = await plan.create({ type: "work", title: "Write it" });
  changedFiles["plan/a.md"] satisfies string | null;
}

const risk = await folder.create({ type: "risk", title: "Full disk", parent: "SPEC-001", attrs: { due: "2026-05-01" } });
await folder.list({ type: [risk.typeName, "bug"], stage: risk.stage });
await folder.next({ type: risk.typeName });
risk.type satisfies web.EntityType;
(await browser.lookedFor()).files satisfies string[];

const found = await Workspace.discover("src");
await found.setFile(`${found.root satisfies string}/plan/a.md`, new Uint8Array());
for await (const event of found.watch()) event.becameReady[0].title satisfies string;
(await (await Workspace.open({ files: { "plan/a.md": new Uint8Array() } })).create({ type: "work", title: "A" })).changedFiles satisfies object;

export function codeOf(error: unknown): ErrorCode | undefined {
  return error instanceof PlanError || error instanceof web.PlanError ? error.code : undefined;
}

// @ts-expect-error -- the id is required
await folder.context({});
// @ts-expect-error -- a misspelled field
await folder.update({ id: "WORK-002", dryrun: true });
// @ts-expect-error -- an edit to a folder is already saved
export const saved = (await folder.update({ id: "WORK-002" })).changedFiles;
// @ts-expect-error -- there are no folders in a browser
await web.Workspace.open({ dir: "plan" });
// @ts-expect-error -- not one of the codes
export const unknown = codeOf(null) === "NO_SUCH_CODE";
