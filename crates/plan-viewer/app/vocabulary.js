// A project's types and statuses, as its facets give them. No view knows a status by its word.

/** @import { Facets, Stage, StatusFacet, Summary } from "./types.js" */

const STAGES = ["upcoming", "ready", "active", "blocked", "achieved", "retired"];

/** @type {Map<string, string>} */
const PLURALS = new Map(Object.entries({ spec: "Specs", bug: "Bugs", decision: "Decisions", milestone: "Milestones", plan: "Plans" }));

/** The engine ignores the case of a status or a type's name. @param {string} one @param {string} other */
export const isSameWord = (one, other) => one.toLowerCase() === other.toLowerCase();

/** What the type filter takes for all that someone can work on. */
export const TASKS = "work,bug";

/** The types that a filter takes. A built-in name brings those that are like it. @param {Facets} facets @param {string} [names] With commas. */
export function typesNamed(facets, names) {
  return facets.types.filter(({ type, typeName }) => !names || names.split(",").some((name) => isSameWord(type, name) || isSameWord(typeName, name)));
}

/** @param {Facets} facets */
export const hasWorkAndBugs = (facets) => TASKS.split(",").every((name) => facets.types.some(({ type }) => type === name));

/** Whether a filter on this name takes several types. @param {Facets} facets @param {string} name */
export function hasSeveralNames(facets, name) {
  return new Set(typesNamed(facets, name).map(({ typeName }) => typeName)).size > 1;
}

/** Each name that the type filter can take, with its label. @param {Facets} facets */
export function typeChoices(facets) {
  const names = new Set(facets.types.flatMap(({ type, typeName }) => (hasSeveralNames(facets, type) ? [type, typeName] : [typeName])));
  return [...names].map((name) => {
    const label = PLURALS.get(name) ?? name.charAt(0).toUpperCase() + name.slice(1);
    return [name, hasSeveralNames(facets, name) ? `${label} of every type` : label];
  });
}

/** The statuses of the types that a filter takes, each once in each stage. @param {Facets} facets @param {string} [name] */
export function statusesOf(facets, name) {
  /** @type {Map<string, StatusFacet>} */
  const merged = new Map();
  for (const facet of typesNamed(facets, name).flatMap((type) => type.statuses)) {
    const key = `${facet.stage} ${facet.status.toLowerCase()}`;
    const known = merged.get(key);
    merged.set(key, known ? { ...known, count: known.count + facet.count } : facet);
  }
  return [...merged.values()].sort((one, other) => STAGES.indexOf(one.stage) - STAGES.indexOf(other.stage));
}

/**
 * A status, with its stage where the word alone would mislead, as for an archived task that says "To Do".
 * @param {Facets} facets
 * @param {{ status: string, stage?: Stage }} item
 */
export function statusLabel(facets, { status, stage }) {
  const known = facets.types.flatMap((type) => type.statuses).filter((facet) => facet.stage === stage && isSameWord(facet.status, status));
  const word = known.at(0)?.status ?? status;
  return known.some((facet) => facet.overridden) ? `${word} (${stage})` : word;
}

/**
 * The statuses that an item can be given.
 * @param {Facets} facets
 * @param {Summary} item
 */
export function settableStatuses(facets, { type, typeName, format, status, stage, attributes }) {
  const own = facets.types.find((facet) => facet.typeName === typeName && facet.format === format);
  // The status of research, and of a milestone whose file has none, follows from other things.
  const isDerived = own?.derivedStatus || type === "research" || (type === "milestone" && !attributes.status);
  const isOverridden = own?.statuses.some((facet) => facet.overridden && facet.stage === stage && isSameWord(facet.status, status));
  return !own || isDerived || isOverridden ? [] : own.statuses.filter(({ valid, overridden }) => valid && !overridden);
}
