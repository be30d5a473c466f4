/** The calls that change files. An edit that is not among them would reach the engine alone, and never be saved. */
export const WRITES = new Set(["create", "update", "edit", "delete", "supersede", "renumber", "batch", "bulk_update", "review_apply", "undo"]);
