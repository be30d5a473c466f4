// The entry under `plan serve`: calls go to the server, and a banner says when that cannot do what the user asks.

import { h } from "./dom.js";
import { prose } from "./parts.js";
import { released } from "./press.js";
import { Refusal } from "./refusal.js";
import { start } from "./shell.js";
import { toast } from "./toast.js";

const KEY = "plangraph-token";
/** After this long without an answer, the server is asked for a file, which it gives at once however busy it is. */
const SLOW_MS = 1000;
/** If that takes this long too, the server is standing still. */
const SILENT_MS = 2000;
/** The server answers `changes` after 20 seconds at the latest. */
const LONGEST_WAIT_MS = 21_000;

const NOTICES = {
  silent: ["The server is not answering.", "`plan serve` may be paused. What you have done here will go through when it runs again."],
  outdated: ["This page can only read.", "`plan serve` was restarted, or this link is from an earlier run. Open the link that it printed last."],
  tokenless: ["This page can only read.", "Changes need the link that `plan serve` printed."],
};

const banner = h("div", { class: "banner warning", role: "status", hidden: true });
let isSilent = false;
let isWritable = true;
/** The notice in the banner. @type {string[] | undefined} */
let shown;

/** The token leaves the address, so that copied links do not have it. */
let offeredToken = new URLSearchParams(location.search).get("token");
const cameWithToken = Boolean(offeredToken);
if (cameWithToken) history.replaceState(history.state, "", location.pathname + location.hash);

async function showNotice() {
  await released();
  const readOnly = cameWithToken || localStorage.getItem(KEY) ? NOTICES.outdated : NOTICES.tokenless;
  const notice = isSilent ? NOTICES.silent : isWritable ? undefined : readOnly;
  if (notice === shown) return;
  shown = notice;
  banner.hidden = !notice;
  banner.replaceChildren(...(notice ? [h("p", {}, h("strong", {}, `${notice[0]} `), prose(notice[1]))] : []));
}

/** @type {Promise<void> | undefined} */
let probing;

/** Tells a server that stands still from one that is slow. One that has gone fails each call, which the shell reports. */
async function probe() {
  const timer = setTimeout(() => {
    isSilent = true;
    void showNotice();
  }, SILENT_MS);
  await fetch("icon.svg", { method: "HEAD" }).catch(() => {});
  clearTimeout(timer);
  isSilent = false;
  probing = undefined;
  await showNotice();
}

/**
 * A request is never given up: a paused server has it already, and will carry it out.
 * @param {string} name
 * @param {object} input
 * @param {string | null} token
 * @param {AbortSignal} [signal]
 */
async function post(name, input, token, signal) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
  const watchdog = setInterval(() => (probing ??= probe()), name === "changes" ? LONGEST_WAIT_MS : SLOW_MS);
  let response, json;
  try {
    response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(input), signal });
    json = await response.json();
  } catch {
    throw new Refusal({ error: "the server does not answer", code: "IO", hint: "is `plan serve` still running?" });
  } finally {
    clearInterval(watchdog);
  }
  if (!response.ok) throw new Refusal(json);
  return json;
}

/** All tabs share the stored token, so one from a link replaces it only if the server takes it. @param {string} token */
async function adopt(token) {
  // Anything else could not even be sent in a header.
  if (/^\w+$/.test(token) && (await post("project", {}, token)).writable) localStorage.setItem(KEY, token);
  offeredToken = null;
}

/** @param {string} name @param {object} input @param {AbortSignal} [signal] */
async function call(name, input, signal) {
  if (offeredToken) await adopt(offeredToken);
  const output = await post(name, input, localStorage.getItem(KEY), signal);
  if (name === "project") {
    isWritable = output.writable;
    void showNotice();
  }
  return output;
}

/** How many changes the server had counted at its last answer. @type {number | undefined} */
let seen;

/**
 * Waits until the plan may have changed, or another tab has brought a new token. A browser has only a few connections
 * to one server, so a tab that is hidden gives its own up.
 */
async function untilChanged() {
  const waiting = new AbortController();
  document.addEventListener("visibilitychange", () => waiting.abort(), { signal: waiting.signal });
  addEventListener("storage", () => waiting.abort(), { signal: waiting.signal });
  const after = seen;
  // After a failure the server may be a new one, whose count says nothing about the old one's.
  seen = undefined;
  try {
    seen = (await call("changes", { after }, waiting.signal)).count;
  } finally {
    waiting.abort();
  }
}

// A page that can only read still shows boxes, and a click on one or on its words needs an answer.
addEventListener("click", ({ target }) => {
  const isBox = target instanceof Element && target.matches(".pg-box, :has(> .pg-box)");
  if (isBox && !isWritable) toast("error", "Not saved.", "This page can only read.");
});

start(call, { untilChanged, banner });
