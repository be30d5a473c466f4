// A small plan with one of everything that the viewer marks.

const ref = (id) => `{% ref "${id}" /%}`;

export function entity(type, id, attributes, title, body = "") {
  return `{% ${type} ${type === "milestone" ? "name" : "id"}="${id}" ${attributes} %}\n\n# ${title}\n\n${body}\n\n{% /${type} %}\n`;
}

function work(number, attributes, title, blockers = [], criteria = "- [ ] It works") {
  const waits = blockers.length ? `\n\n## Blocked by\n\n${blockers.map((id) => `- ${ref(id)}`).join("\n")}` : "";
  const id = `WORK-00${number}`;
  return [`plan/${id}-a.md`, entity("work", id, `milestone="v1" ${attributes}`, title, `## Acceptance Criteria\n\n${criteria}${waits}`)];
}

export const files = Object.fromEntries([
  ["plan/v1.md", entity("milestone", "v1", 'status="active"', "First release")],
  ["plan/SPEC-001-a.md", entity("spec", "SPEC-001", 'status="accepted"', "Timers", "Idle users are signed out.")],
  work(1, 'status="ready" priority="high" source="SPEC-001" tags="auth"', "Add the idle timer", [], "- [ ] Same\n- [ ] Same\n- [ ] Other"),
  work(2, 'status="ready" priority="low"', "Warn before expiry", ["WORK-001"]),
  work(3, 'status="in-progress" assignee="agent-1"', "Write the help page"),
  work(4, 'status="draft"', "Chicken", ["WORK-005"]),
  work(5, 'status="draft"', "Egg", ["WORK-004", "WORK-404"]),
  work(6, 'status="done"', "Choose the clock", [], "- [x] Chosen"),
  ["docs/plans/expiry.md", "---\nstatus: todo\n---\n# Plan: Expire logins\n\n## Objective\n\nSign out.\n\n## Steps\n\n1. Add it. Why: none. Verify: test.\n"],
]);

export const SCRIPT = "<img src=x onerror=alert(1)><script>alert(2)</script>";

/** Script text wherever a file can put text. */
export const scripted = {
  "plan/v1.md": entity("milestone", SCRIPT, `status="active" target="${SCRIPT}"`, `\`${SCRIPT}\``),
  "plan/WORK-001-a.md": entity(
    "work",
    "WORK-001",
    `status="in-progress" ${["assignee", "milestone", "tags", "priority"].map((name) => `${name}="${SCRIPT}"`).join(" ")}`,
    `\`${SCRIPT}\``,
    `${SCRIPT}\n\n[link](javascript:alert(3))\n\n- [ ] ${SCRIPT}\n\n## Blocked by\n\n- ${ref(`'${SCRIPT}`)}`,
  ),
  "plan/WORK-002-a.md": entity("work", "WORK-002", `status="${SCRIPT}"`, "Plain", ref("WORK-001")),
};

const filler = "Some prose.\n\n".repeat(80);

/** A long page with a link to a heading far down, beside a file that cannot be read. */
export const linked = {
  "plan/SPEC-001-a.md": entity("spec", "SPEC-001", "", "Long", `[Jump](#größe--form-1)\n\n## Größe & Form\n\n${filler}## Größe & Form\n\n${filler}`),
  "plan/WORK-001-a.md": "{% work id=“WORK-001” %}",
};

/** A project with a type, statuses and parents of its own. Here `done` is not the end. */
export const own = {
  "plan.toml": '[types.work]\nstatuses = { done = "active", live = "achieved" }\n[types.epic]\nlike = "work"\nstatuses = { shaped = "ready" }\n',
  "plan/EPIC-001-a.md": entity("epic", "EPIC-001", 'status="shaped"', "Sign in"),
  "plan/WORK-001-a.md": entity("work", "WORK-001", 'status="live" parent="EPIC-001"', "Store passwords"),
  "plan/WORK-002-a.md": entity("work", "WORK-002", 'status="done" parent="EPIC-001"', "Draw the form"),
  "plan/notes.md": "# Notes\n",
};

const task = (id, title, status, more = "", body = "") => `---\nid: ${id}\ntitle: ${title}\nstatus: ${status}\n${more}---\n${body}`;

/** A Backlog.md project in the folder `dir`. Its draft and its archived task say "To Do" too. */
export const backlog = (dir) => ({
  [`${dir}/config.yml`]: 'project_name: "Books"\nstatuses: ["To Do", "Doing", "Shelved"]\n',
  [`${dir}/tasks/task-1 - Scan.md`]: task("TASK-1", "Scan a book", "To do", "", "\n## Acceptance Criteria\n\n- [ ] #1 A barcode is read\n"),
  [`${dir}/tasks/task-1.1 - Focus.md`]: task("TASK-1.1", "Focus the camera", "Shelved", "parent_task_id: TASK-1\n"),
  [`${dir}/tasks/task-2 - Sort.md`]: task("TASK-2", "Sort the shelf", "To Do", "dependencies: [TASK-1]\n"),
  [`${dir}/drafts/draft-1 - Lend.md`]: task("DRAFT-1", "Lend a book", "To Do"),
  [`${dir}/archive/tasks/task-2 - Fax.md`]: task("TASK-2", "Fax the list", "To Do"),
});

export const LOGIN_TASKS = ".kiro/specs/login/tasks.md";
export const CHANGE_TASKS = "openspec/changes/add-codes/tasks.md";

/** A project with Kiro, OpenSpec and ADRs, in which a spec of each of the first two is called `login`. */
export const mixed = {
  ".kiro/specs/login/requirements.md":
    "# Sign in\n\n### Requirement 1: Passwords\n\nAs a reader I want to sign in.\n\n#### Acceptance Criteria\n\n1. The form SHALL hide the password\n",
  ".kiro/specs/login/design.md": "# Design\n\nHashes are salted, as [decided](../../../notes/log/0001-salt-hashes.md).\n",
  [LOGIN_TASKS]: "# Tasks\n\n- [ ] 1. Draw the form\n  - _Requirements: 1.1_\n- [ ] 2. Check the password\n",
  "openspec/specs/login/spec.md":
    "# Login\n\n## Purpose\n\nReaders sign in, so that their lists follow them between devices.\n\n## Requirements\n\n" +
    "### Requirement: Lock after 3 tries?\n\nIt SHALL lock.\n\n#### Scenario: Third try\n\n- WHEN it fails again\n",
  "openspec/changes/add-codes/.openspec.yaml": "schema: spec-driven\nskip_specs: true\n",
  "openspec/changes/add-codes/proposal.md": "# Change: Add codes\n\n## Why\n\nPasswords leak.\n",
  [CHANGE_TASKS]: "## 1. Codes\n\n- [ ] 1.1 Send a code\n- [ ] 1.2 Ask for it\n",
  ".adr-dir": "notes/log\n",
  "notes/log/0001-salt-hashes.md": "# 1. Salt hashes\n\n## Status\n\nAccepted\n\n## Context\n\nTables exist.\n",
};

/** A plan with both kinds of next step. */
export const followed = {
  "docs/plans/shelf.md":
    "# Plan: Sort the shelf\n\n## Steps\n\n1. [ ] Sort by author.\n\n## Next Steps\n\n" +
    `- Sort by \`year\` too ${SCRIPT}\n- Lend books\n\n  \`\`\`text\n  Add lending.\n  Keep it small.\n  \`\`\`\n`,
};
