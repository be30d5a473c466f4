// All that a view depends on is in the address: `#/view/subject?name=value`.

/** @import { Route } from "./types.js" */

/** @returns {Route} */
export function currentRoute() {
  const [, view = "", subject = "", query = ""] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return {
    view: view || "overview",
    subject: decode(subject),
    query: Object.fromEntries([...new URLSearchParams(query)].filter(([, value]) => value)),
  };
}

/**
 * @param {string} view
 * @param {Record<string, string | number | undefined>} query
 * @param {string} subject
 */
export function href(view, query = {}, subject = "") {
  const given = Object.entries(query).filter(([, value]) => value);
  const search = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return `#/${view}${subject && `/${encodeURIComponent(subject)}`}${search && `?${search}`}`;
}

/** @param {string} id */
export function itemHref(id) {
  return href("item", {}, id);
}

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
