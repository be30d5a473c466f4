// What the scripted researchers, reviewers and leads know and say.

export const core = ["codebase-analyst", "dependency-researcher", "prior-art-researcher", "test-strategist"];
export const reviewers = ["architecture", "completeness", "testability", "risk", "conventions"].map((name) => `${name}-reviewer`);
export const uiReviewers = ["ux-reviewer", "accessibility-reviewer"];
export const complex = "Add WebSocket real-time notifications across frontend, backend, and database layers";
export const visual = "Add React dashboard with charts and filters";

/** The role that a turn's prompt was written for. */
export const roleOf = ({ prompt }) => /You are the ([a-z-]+) (on a research team|on a team that reviews|of a (research )?team)/.exec(prompt)?.[1];

export function report(role, claim = `A finding of the ${role}.`) {
  return {
    summary: `The ${role} looked at the orders module.`,
    findings: [{ claim, confidence: "high", sources: ["server/orders.js:1", "WORK-001"] }],
    constraints: [],
    recommendations: ["Send an Event<Order> when an order is placed & paid."],
    openQuestions: [],
  };
}

/** What the lead of either team answers. */
export const synthesis = {
  recommendation: { text: "Go ahead with one event for each order.", findings: [1] },
  agreements: [],
  conflicts: [],
  challenges: [{ finding: 1, verdict: "upheld", text: "Nothing in placeOrder says otherwise." }],
};

/** A plan to review, as its id, its path and its text. */
export const subject = {
  id: "notify-buyers",
  path: "docs/plans/notify-buyers.md",
  text: "# Plan: Notify buyers\n\n## Objective\n\nTell buyers of their orders.\n\n## Steps\n\n1. Send an event from placeOrder.\n2. Drop the mail table.\n",
};

const fixes = {
  "testability-reviewer": { old: "Send an event", new: "Send and test an event" },
  "risk-reviewer": { old: "Drop the mail table.", new: "Drop the mail table once `sent < 1 && idle > 9`." },
};

/** A reviewer's report on that plan. Two roles propose an edit, and the others have `fix: null`. */
export function review(role) {
  const [category, severity] = role === "risk-reviewer" ? ["rollback", "high"] : ["unclear", "low"];
  const finding = { category, severity, target: "Steps", problem: `A finding of the ${role}.`, fix: fixes[role] ?? null };
  return { summary: `The ${role} read the plan.`, findings: [finding] };
}

export const step = { text: "Send an event from placeOrder.", why: "Nothing tells buyers.", verify: "A client gets it." };
