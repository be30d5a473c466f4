// Plans of the shapes that make parsers and graph code slow. Each is a function of a scale, and all stay
// within the limits at a scale of 1. The entity to work on is always `W`.

const MB = 1_000_000;

const work = (id, body, attributes = 'status="ready"') =>
  `{% work id="${id}" ${attributes} %}\n\n# About ${id}\n\n${body}\n\n## Notes\n\n- [ ] Mine\n\n{% /work %}\n`;
const plan = (body, front = "") => `---\nid: W\n${front}\n---\n# Plan: A\n\n${body}\n\n## Notes\n\n- [ ] Mine\n`;
const times = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join("");
const needs = (count, id) => `## Blocked by\n\n${times(count, (n) => `- {% ref "${id(n)}" /%}\n`)}`;

/** One file that repeats `unit`: `count` times, or for a megabyte. */
function repeat(unit, { count = MB / unit.length, start = "", end = "", wrap = (body) => work("W", body) } = {}) {
  return (scale) => ({ "plan/W.md": wrap(start + unit.repeat(count * scale) + end) });
}

/** 20,000 files. `file` gets each one's id, the next one's, and whether it is the last. */
function many(file, more = () => ({})) {
  return (scale) => {
    const [count, files] = [20_000 * scale, {}];
    const id = (n) => (n % count === 0 ? "W" : `WORK-${n}`);
    for (let n = 0; n < count; n++) files[`plan/${id(n)}.md`] = file(id(n), id(n + 1), n === count - 1);
    return { ...files, ...more(count, id) };
  };
}

const deep = (marker) => `${marker.repeat(99)}a\n\n`;
const stairs = times(99, (n) => `${"  ".repeat(n)}- [ ] a\n`);
const inFront = (text) => plan("", text);

export const shapes = {
  "deep quotes": repeat(deep(">"), { count: 2000 }),
  "deep lists": repeat(stairs),
  "lazy lines in a deep list": repeat("b\n", { start: deep("- ").trimEnd() }),
  "blank lines in a deep list": repeat("\n", { start: deep("- "), count: MB / 4 }),
  "deep indentation": (scale) => ({ "plan/W.md": work("W", times(1400 * Math.sqrt(scale), (n) => `${" ".repeat(n)}a\n\n`)) }),
  "long table": repeat("| a | b |\n", { start: "| a | b |\n|---|---|\n" }),
  "wide table": (scale) => ({ "plan/W.md": work("W", ["|a", "|-", "|b"].map((cell) => cell.repeat(150_000 * scale)).join("\n")) }),
  "open tags": repeat("{% a ", { count: 90_000 }),
  "nested tags": repeat("{% if %}\n", { count: 90_000 }),
  "open comments": repeat("<!-- a ", { end: "\n\n-->" }),
  "open brackets": repeat("["),
  "open links": repeat("[a]("),
  "nested images": repeat("![[]()", { count: 90_000 }),
  "nested brackets": (scale) => ({ "plan/W.md": work("W", `${"[".repeat((MB * scale) / 2)}a${"]".repeat((MB * scale) / 2)}`) }),
  "nested emphasis": (scale) => ({ "plan/W.md": work("W", `${"*a **a ".repeat(70_000 * scale)}b${" a** a*".repeat(70_000 * scale)}`) }),
  "unmatched emphasis": repeat("*a_ "),
  "unmatched backticks": (scale) => ({ "plan/W.md": work("W", times(1400 * Math.sqrt(scale), (n) => `a${"`".repeat(n)}`)) }),
  "link definitions": (scale) => ({ "plan/W.md": work("W", times(50_000 * scale, (n) => `[${n}]: a\n`) + "\n" + "[1] ".repeat(50_000 * scale)) }),
  "markup in a heading": repeat("*[`a<", { start: "## " }),
  "many tables": repeat(`|a|b|\n|-|-|\n${"|a|b|\n".repeat(2600)}\n`, { count: 60 }),
  "wide tables with short rows": repeat(`${"|a".repeat(300)}\n${"|-".repeat(300)}\n${"b\n".repeat(300)}\n`),
  "a long definition in each section": repeat(`## A\n[a]: ${"b".repeat(600)}\n\n${"[a] ".repeat(150)}\n`),
  "nesting that only the renderer sees": repeat(`a\n     ${"- ".repeat(200)}b\n\n`),
  "bare addresses": repeat("_www.a_@b.c]("),
  "one long word": repeat("é"),
  fences: repeat("```\na\n```\n", { count: 90_000 }),
  sections: repeat("## A\n", { count: 90_000 }),
  "100,000 criteria": (scale) => ({ "plan/W.md": work("W", times(99_990 * scale, (n) => `- [ ] Check ${n}\n`)) }),
  "one criterion many times": repeat("- [~] a\n", { count: 90_000, start: `## ${"a".repeat(MB / 10)}\n` }),
  "one dependency many times": (scale) => ({ "plan/W.md": work("W", needs(50_000 * scale, () => "S")) }),
  "broken references": (scale) => ({ "plan/W.md": work("W", times(50_000 * scale, (n) => `{% ref "WORK-${n}" /%} `)) }),
  steps: repeat("1. Do. Why: a. Verify: b.\n", { start: "## Steps\n", wrap: plan }),
  "labels in one step": repeat(" Why: a*:", { start: "## Steps\n1. Do", wrap: plan }),
  "planned files": repeat("  - a.rs (modified) — b\n", { start: "## Files\n- src/\n", wrap: plan }),
  "open briefs": repeat("<details>\n<summary>Research Brief</summary>\n", { wrap: plan }),
  "sources of a brief": (scale) => ({
    "plan/W.md": work("W", ""),
    "claudedocs/agent-outputs/a.md": `# A\n## Sources\n${times(30_000 * scale, (n) => `- \`S\` https://example.com/${n}\n`)}`,
  }),
  "a long manifest": (scale) => ({
    "plan/W.md": work("W", ""),
    "claudedocs/agent-outputs/MANIFEST.jsonl": times(20_000 * scale, (n) => `{"id":"a${n % 10_000}","file":"a.md","agent_type":"research","linked_tasks":["W"]}\n`),
  }),
  "comments in front matter": (scale) => ({ "plan/W.md": inFront(`a: b${" ".repeat(MB * scale)}# c\n${" # c\n".repeat(200_000 * scale)}`) }),
  "one task with all the subtasks": (scale) => ({
    "plan.toml": '[[sources]]\nformat = "kiro"\ndir = ".kiro/specs"\n',
    "plan/W.md": work("W", ""),
    ".kiro/specs/a/tasks.md": `# A\n\n- [ ] 1. Do\n${times(20_000 * scale, (n) => `  - [ ] 1.${n + 1} Do\n`)}`,
  }),
  "a feature with many stories": (scale) => ({
    "plan.toml": '[[sources]]\nformat = "spec-kit"\ndir = "specs"\n',
    "plan/W.md": work("W", ""),
    "specs/001-a/spec.md": `# A\n\n${times(10_000 * scale, (n) => `### User Story ${n + 1} - A\n`)}`,
    "specs/001-a/tasks.md": `# A\n\n${times(10_000 * scale, (n) => `- [ ] T${1000 + n} [US${n + 1}] Do\n`)}`,
  }),
  "a chain": many((id, next, last) => work(id, needs(last ? 0 : 1, () => next), 'status="ready" source="S"')),
  "a decision record of table heads": (scale) => ({
    "plan.toml": '[[sources]]\nformat = "adr"\ndir = "doc/adr"\n',
    "plan/W.md": work("W", ""),
    "doc/adr/0001-a.md": `# A\n\n${"| Status | Date |\n|-|-|\n".repeat(40_000 * scale)}`,
  }),
  "a cycle": many((id, next) => work(id, needs(1, () => next))),
  "a chain of parents": many((id, next, last) => work(id, "", last ? "" : `status="ready" parent="${next}"`)),
  "a cycle of parents": many((id, next) => work(id, "", `parent="${next}"`)),
  "one parent of all": many((id) => work(id, "", id === "W" ? 'status="ready"' : 'parent="W"')),
  "a chain of decisions' sources": many((id, next) => `{% decision id="${id}" source="${next}, S" %}\n- [ ] Mine\n{% /decision %}`),
  "one item that waits for all": many(
    (id) => work(id, "", 'status="cancelled"'),
    (count, id) => ({ "plan/W.md": work("W", needs(count - 1, (n) => id(n + 1))) }),
  ),
  "all with one id": many((id) => (id === "W" ? work(id, "") : id.endsWith("0") ? work(id, needs(1, () => "A")) : work("A", "", 'status="done"'))),
};

/** Files of several megabytes that are past a limit, each with what its refusal says. */
export const refused = [
  ["nest deeper", work("W", `${">".repeat(3 * MB)}${"a\n".repeat(2 * MB)}`)],
  ["nest deeper", work("W", `${"- ".repeat(MB)}${"a\n".repeat(2 * MB)}`)],
  ["nest deeper", work("W", times(200, (n) => `${"  ".repeat(100 * n)}${"- ".repeat(100)}a\n`) + "a\n".repeat(MB))],
  ["more tags", work("W", "{%".repeat(4 * MB))],
  ["more list items", work("W", "-\n".repeat(4 * MB))],
  ["more attributes", work("W", "", "a=1 ".repeat(2 * MB))],
  ["more attributes", inFront("a:\n".repeat(2 * MB))],
  ["this value", inFront(`a: ${"[".repeat(4 * MB)}`)],
  ["this value", inFront(`a:\n  ${"- ".repeat(2 * MB)}`)],
  ["this value", work("W", "", `source="${"a,".repeat(4 * MB)}"`)],
  ["the id", work("W".repeat(3 * MB), '{% ref "A" /%}'.repeat(100_000))],
  ["8 MiB", work("W", "a".repeat(50 * MB))],
];

/** What all shapes may refer to. */
export const neighbours = { "plan/S.md": '{% spec id="S" %}\n{% /spec %}\n' };
