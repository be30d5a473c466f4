// The frame around the views: navigation, search, drawing, and following changes.

import { closeDialogs } from "./dialog.js";
import { h } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { morph } from "./morph.js";
import { counted, errorPage, number, prose, sentence } from "./parts.js";
import { currentEntry, placeIn, returnTo, storeEntries } from "./place.js";
import { released } from "./press.js";
import { Refusal } from "./refusal.js";
import { currentRoute, href } from "./route.js";
import { clearToasts, toasts } from "./toast.js";
import { board } from "./views/board.js";
import { create } from "./views/create.js";
import { editor } from "./views/editor.js";
import { graph } from "./views/graph.js";
import { item } from "./views/item.js";
import { list } from "./views/list.js";
import { overview } from "./views/overview.js";
import { problems } from "./views/problems.js";
import { requirements } from "./views/requirements.js";
import { source } from "./views/source.js";
import { lastChange, undo } from "./writing.js";

/** @import { Call, Facets, Page, Scene, UnreadableFile } from "./types.js" */

/** @type {Map<string, (scene: Scene) => Promise<Page>>} */
const VIEWS = new Map(Object.entries({ overview, board, list, graph, requirements, problems, item, source, edit: editor, new: create }));
const TABS = ["Overview", "Board", "List", "Graph", "Requirements", "Problems"];
const POLL_MS = 500;
const BUSY_MS = 50;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {UnreadableFile[]} files At least one. */
function unreadableNotice(files) {
  return h(
    "p",
    {},
    h("strong", {}, `${counted(files.length, "file")} could not be read, so this may be incomplete: `),
    `${files[0].path}${files.length > 1 ? " and others" : ""}. `,
    h("a", { href: href("problems") }, "See the problems"),
  );
}

/**
 * Takes over the document and shows the plan that `call` answers for.
 * @param {Call} call
 * @param {{ actions?: HTMLElement, banner?: HTMLElement, untilChanged?: () => Promise<void> }} host What the host
 *   adds to the frame, and how to wait for a change if it can tell.
 */
export function start(call, { actions, banner, untilChanged } = {}) {
  const name = h("span");
  const problemCount = h("span", { class: "count", hidden: true });
  const tabs = TABS.map((tab) => h("a", { href: href(tab.toLowerCase()) }, tab, tab === "Problems" && problemCount));
  const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: find });
  const trouble = h("div", { class: "banner error", role: "alert", hidden: true });
  const unreadable = h("div", { class: "banner warning", role: "region", "aria-label": "Unreadable files", hidden: true });
  const main = h("main", { tabindex: -1 }, h("div", { class: "state" }, h("div", { class: "spinner" })));
  const undoButton = h("button", { class: "button", hidden: true, onclick: takeBack }, "Undo");
  const newButton = h("a", { class: "button primary", href: href("new"), hidden: true }, "New");
  const bar = h(
    "div",
    { class: "bar app" },
    h("button", { class: "skip button", onclick: () => main.focus() }, "Skip to the content"),
    h("a", { class: "brand", href: href("overview") }, h("img", { src: "icon.svg", alt: "plangraph" }), name),
    h("nav", { class: "tabs", "aria-label": "Views" }, tabs),
    h("div", { class: "search", role: "search" }, search, h("kbd", { "aria-hidden": "true" }, "/")),
    h("div", { class: "actions" }, undoButton, newButton, actions),
  );
  document.body.replaceChildren(h("header", { class: "top" }, bar, trouble, unreadable, banner), main, toasts);

  /** What holds until the plan changes. @type {Pick<Scene, "project" | "facets" | "blank"> | undefined} */
  let known;
  /** @type {{ hash: string, place: string, entry: Record<string, any> } | undefined} */
  let onScreen;
  /** The version whose problems were counted last. @type {string | undefined} */
  let validated;
  let [drawing, outdated, planChanged] = [false, false, true];
  let [writes, lastWrite] = [0, Promise.resolve()];

  /** Draws the current address. Requests that come meanwhile become one, so typing builds no queue. */
  async function draw() {
    outdated = true;
    if (drawing || writes) return;
    drawing = true;
    main.setAttribute("aria-busy", "true");
    while (outdated && !writes) {
      outdated = false;
      const page = await load().catch(errorPage);
      await released();
      if (!outdated) show(page);
    }
    drawing = false;
    if (!outdated) main.removeAttribute("aria-busy");
    if (known && validated !== known.project.version) countProblems(known.project.version);
  }

  async function load() {
    if (planChanged || !known) {
      [planChanged, known] = [false, undefined];
      const project = await call("project", {});
      const { facets, unreadable: files = [] } = await call("list", { limit: 0, facets: true });
      unreadable.hidden = !files.length;
      unreadable.replaceChildren(...(files.length ? [unreadableNotice(files)] : []));
      const blank = project.writable ? await call("form", {}).catch(() => undefined) : undefined;
      known = { project, facets: /** @type {Facets} */ (facets), blank };
      undoButton.hidden = !project.writable;
      newButton.hidden = !blank;
      name.textContent = project.name;
    }
    const route = currentRoute();
    const view = VIEWS.get(route.view);
    if (!view) throw new Refusal({ error: `there is no view \`${route.view}\``, code: "NOT_FOUND" });
    return view({ ...route, ...known, call, edit, redraw: () => void draw(), kept: currentEntry(), from: onScreen?.hash });
  }

  /** @param {Page} page */
  function show({ title, content, shown }) {
    const { view, subject, query } = currentRoute();
    const before = onScreen;
    const now = { hash: location.hash, place: href(view, { page: query.page, at: query.at }, subject), entry: currentEntry() };
    onScreen = now;
    document.title = `${title} · ${known?.project.name ?? "plangraph"}`;
    main.dataset.view = view;
    // `disabled` would drop the focus just as the button has been pressed.
    undoButton.ariaDisabled = lastChange ? null : "true";
    undoButton.title = lastChange ? `Undo ${lastChange.what}` : "Nothing to undo";
    tabs.forEach((tab) => (tab.ariaCurrent = tab.hash === href(view) ? "page" : null));
    if (before?.place === now.place) {
      morph(main, content);
    } else {
      clearToasts();
      closeDialogs();
      main.replaceChildren(content);
      if (before && document.activeElement !== search) main.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    const isReturn = before?.entry !== now.entry && Boolean(now.entry.place);
    if (isReturn) returnTo(main, now.entry.place);
    shown?.(before?.hash !== now.hash, isReturn);
  }

  /** Runs before the page that is on the screen is left. */
  function keepPlace() {
    if (onScreen) onScreen.entry.place = placeIn(main);
  }

  /** @type {Scene["edit"]} */
  function edit(write) {
    // The page must not be swapped under a write, or the next one would carry an old revision.
    writes += 1;
    outdated = true;
    main.setAttribute("aria-busy", "true");
    const result = lastWrite.then(write);
    lastWrite = result.catch(() => {}).then(() => {
      writes -= 1;
      planChanged = true;
      void draw();
    });
    return result;
  }

  function takeBack() {
    void edit(() => undo(call));
  }

  async function drawn() {
    while (drawing || writes) await sleep(BUSY_MS);
  }

  /** @param {string} version */
  async function countProblems(version) {
    validated = version;
    const { errors = 0, warnings = 0 } = (await call("validate", {}).catch(() => undefined))?.counts ?? {};
    problemCount.textContent = number(errors || warnings);
    problemCount.title = errors ? counted(errors, "error") : counted(warnings, "warning");
    problemCount.className = errors ? "count error" : "count";
    problemCount.hidden = !errors && !warnings;
  }

  /** Looks again after each change. A host that cannot tell is asked in turn, and less often if it is slow. */
  async function follow() {
    let pause = POLL_MS;
    for (;;) {
      await (untilChanged && !document.hidden ? untilChanged().catch(() => sleep(POLL_MS)) : sleep(pause));
      await drawn();
      if (document.hidden) continue;
      const began = performance.now();
      await look();
      pause = Math.min(Math.max(POLL_MS, 4 * (performance.now() - began)), 20 * POLL_MS);
    }
  }

  async function look() {
    try {
      const { version, writable } = await call("project", {});
      const recovered = !trouble.hidden;
      trouble.hidden = true;
      if (!recovered && version === known?.project.version && writable === known.project.writable) return;
      planChanged = true;
      void draw();
    } catch (cause) {
      if (!trouble.hidden) return;
      const why = prose(sentence(Refusal.from(cause).message));
      trouble.replaceChildren(h("p", {}, h("strong", {}, "This page may be out of date. "), why));
      trouble.hidden = false;
    }
  }

  function find() {
    const { view, query } = currentRoute();
    if (view === "list" || view === "board") {
      history.replaceState(history.state, "", href(view, { ...query, q: search.value, page: undefined }));
    } else {
      keepPlace();
      history.pushState(null, "", href("list", { q: search.value }));
    }
    void draw();
  }

  function navigate() {
    keepPlace();
    search.value = currentRoute().query.q ?? "";
    void draw();
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", navigate);
  addEventListener("pagehide", () => {
    keepPlace();
    storeEntries();
  });
  listenToKeys({ main, search, drawn, undo: takeBack });
  navigate();
  void follow();
}
