// The entry under `plan serve`: calls go to the server.

import { Refusal } from "./refusal.js";
import { start } from "./shell.js";

const KEY = "plangraph-token";

// The token moves from the address to storage, so that other tabs have it and copied links do not.
const token = new URLSearchParams(location.search).get("token");
if (token) {
  localStorage.setItem(KEY, token);
  history.replaceState(null, "", location.pathname + location.hash);
}

/** @param {string} name @param {object} input @param {AbortSignal} [signal] */
async function call(name, input, signal) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${localStorage.getItem(KEY)}` };
  const request = { method: "POST", headers, body: JSON.stringify(input), signal };
  const response = await fetch(`api/${name}`, request).catch(() => {
    throw new Refusal({ error: "the server does not answer", code: "IO", hint: "is `plan serve` still running?" });
  });
  const json = await response.json();
  if (!response.ok) throw new Refusal(json);
  return json;
}

/** How many changes the server had counted at its last answer. @type {number | undefined} */
let seen;

/**
 * Waits until the plan may have changed. A browser has only a few connections to one server, so a tab that is
 * hidden gives its own up.
 */
async function untilChanged() {
  const waiting = new AbortController();
  document.addEventListener("visibilitychange", () => waiting.abort(), { signal: waiting.signal });
  const after = seen;
  // After a failure the server may be a new one, whose count says nothing about the old one's.
  seen = undefined;
  try {
    seen = (await call("changes", { after }, waiting.signal)).count;
  } finally {
    waiting.abort();
  }
}

start(call, { untilChanged });
