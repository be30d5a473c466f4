import { Refusal } from "../refusal.js";

/** What a user is told when a part of the app did not arrive, or does not run. */
export function notDownloaded() {
  const hint = "check your connection and reload the page. If that does not help, this browser may be too old";
  return new Refusal({ error: "a part of the viewer could not be downloaded", code: "IO", hint });
}
