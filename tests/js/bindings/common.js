// What @plangraph/node and @plangraph/web both promise for files in memory.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { sample } from "./packages.js";

export const WORK_2 = "plan/work/WORK-002-add-a-book-to-a-list.md";

export function testFilesInMemory({ Workspace, PlanError }) {
  const invalid = (message) => ({ name: "PlanError", code: "INVALID_INPUT", message });

  test("an error carries its code and hint, and leaves the workspace usable", async () => {
    const plan = await Workspace.open({ files: sample });
    const error = await plan.update({ id: "WORK-02", status: "done" }).catch((error) => error);
    assert.ok(error instanceof PlanError && error instanceof Error);
    assert.equal(error.code, "NOT_FOUND");
    assert.match(error.hint, /WORK-002/);
    assert.equal(JSON.parse(JSON.stringify(error)).error, error.message);
    assert.equal((await plan.show({ id: "WORK-002" })).status, "ready");
  });

  test("one file can be replaced, added or removed", async () => {
    const plan = await Workspace.open({ files: new Map(Object.entries(sample)) });
    const next = async () => (await plan.next()).items[0].id;
    await plan.setFile(WORK_2, sample[WORK_2].replace('"ready"', '"done"'));
    assert.equal(await next(), "WORK-003");
    assert.equal(await plan.removeFile(WORK_2), true);
    assert.equal(await plan.removeFile(WORK_2), false);
    assert.equal(await next(), "BUG-001");
    await plan.setFile("plan/moved.md", sample[WORK_2]);
    assert.equal(await next(), "WORK-002");
  });

  test("calls run in the order they are made, on the input as it was then", async () => {
    const plan = await Workspace.open({ files: sample });
    const input = { id: "WORK-002" };
    const seen = Array.from({ length: 40 }, (_, n) => {
      plan.update(Object.assign(input, { assignee: `agent-${n}` }));
      return plan.show({ id: "WORK-002" });
    });
    const closed = plan.close();
    for (const [n, shown] of (await Promise.all(seen)).entries()) {
      assert.equal(shown.attributes.assignee, `agent-${n}`);
    }
    await closed;
  });

  test("a closed workspace refuses calls, and may be closed again", async () => {
    const plan = await Workspace.open({ files: sample });
    await plan.close();
    await assert.rejects(plan.list(), invalid(/closed/));
    await plan.close();
  });

  test("an edit records the clock's date unless `today` is given", async () => {
    const resolve = async (today) => {
      const plan = await Workspace.open({ files: sample, today });
      const { changedFiles } = await plan.update({ id: "WORK-002", resolve: "Done." });
      return /Completed: (\S+)/.exec(changedFiles[WORK_2])[1];
    };
    const now = () => new Date().toISOString().slice(0, 10);
    const [before, recorded, after] = [now(), await resolve(undefined), now()];
    assert.ok(before <= recorded && recorded <= after, recorded);
    assert.equal(await resolve("2024-02-29"), "2024-02-29");
  });

  test("columns count code points, not UTF-16 units or bytes", async () => {
    const text = '{% spec id="SPEC-001" status="draft" %}\n# A\n📚é {% ref "SPEC-404" /%}\n{% /spec %}\n';
    const plan = await Workspace.open({ files: { "plan/SPEC-001.md": text } });
    const broken = (await plan.validate()).issues.find((issue) => issue.target === "SPEC-404");
    assert.deepEqual([broken.line, broken.column], [3, 4]);
  });

  test("a byte order mark and CRLF survive an edit", async () => {
    const text = "\uFEFF" + sample[WORK_2].replaceAll("\n", "\r\n");
    const plan = await Workspace.open({ files: { ...sample, [WORK_2]: text } });
    const { changedFiles } = await plan.update({ id: "WORK-002", status: "review" });
    assert.deepEqual(changedFiles, { [WORK_2]: text.replace('"ready"', '"review"') });
  });

  test("bad options are refused by name", async () => {
    for (const [options, message] of [
      [undefined, /must be an object/],
      ["plan", /must be an object/],
      [{}, /`files`/],
      [{ file: {} }, /`file` is not an option/],
      [{ files: ["plan/a.md"] }, /`files` must be an object/],
      [{ files: { "plan/a.md": [1] } }, /`plan\/a.md` must be a string/],
      [{ files: { "../a.md": "" } }, /\.\.\/a\.md/],
      [{ files: {}, dir: "plan" }, /`dir` is not an option/],
      [{ files: {}, today: "2026-02-30" }, /`today` must be a date/],
    ]) {
      await assert.rejects(Workspace.open(options), invalid(message), JSON.stringify(options));
    }
  });

  test("bad arguments reject, and never throw", async () => {
    const plan = await Workspace.open({ files: sample });
    await assert.rejects(plan.show("WORK-002"), invalid(/must be an object/));
    await assert.rejects(plan.show(), invalid(/id/));
    await assert.rejects(plan.list({ limit: 1n }), invalid(/not JSON/));
    await assert.rejects(plan.list({ limit: "ten" }), invalid(/ten/));
    await assert.rejects(plan.setFile(WORK_2), invalid(/must be a string/));
    await assert.rejects(plan.removeFile(2), invalid(/`path`/));
    await assert.rejects(plan.call("lst"), { name: "PlanError", message: /lst/ });
  });

  test("a file may be bytes, in any encoding that the command reads", async () => {
    const text = sample[WORK_2];
    const marked = `\uFEFF${text}`;
    for (const [bytes, expected] of [
      [Buffer.from(text), text],
      [runInNewContext("Uint8Array").from(Buffer.from(text)), text],
      [Buffer.from(marked), marked],
      [Buffer.from(marked, "utf16le"), marked],
      [Buffer.from(marked, "utf16le").swap16(), marked],
    ]) {
      const plan = await Workspace.open({ files: { ...sample, [WORK_2]: bytes } });
      const { changedFiles } = await plan.update({ id: "WORK-002", status: "review" });
      assert.deepEqual(changedFiles, { [WORK_2]: expected.replace('"ready"', '"review"') });
    }
  });
}
