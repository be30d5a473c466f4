// What the scripted researchers know and say.

export const core = ["codebase-analyst", "dependency-researcher", "prior-art-researcher", "test-strategist"];
export const complex = "Add WebSocket real-time notifications across frontend, backend, and database layers";
export const visual = "Add React dashboard with charts and filters";

/** The role that a turn's prompt was written for. */
export const roleOf = ({ prompt }) => /You are the ([a-z-]+) on a research team/.exec(prompt)?.[1];

export function report(role, claim = `A finding of the ${role}.`) {
  return {
    summary: `The ${role} looked at the orders module.`,
    findings: [{ claim, confidence: "high", sources: ["server/orders.js:1", "WORK-001"] }],
    constraints: [],
    recommendations: ["Send an event when an order is placed."],
    openQuestions: [],
  };
}

export const step = { text: "Send an event from placeOrder.", why: "Nothing tells buyers.", verify: "A client gets it." };
