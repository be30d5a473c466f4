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

start(async (name, input) => {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${localStorage.getItem(KEY)}` };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(input) }).catch(() => {
    throw new Refusal({ error: "the server does not answer", code: "IO", hint: "is `plan serve` still running?" });
  });
  const json = await response.json();
  if (!response.ok) throw new Refusal(json);
  return json;
});
