import type { ErrorCode } from "./types.js";

/** An error as JSON: the shape that the `plan` command and the C library give too. */
export interface ErrorJson {
  error: string;
  code: ErrorCode;
  hint?: string;
  details?: unknown;
}

/** What every promise of a workspace rejects with. */
export class PlanError extends Error {
  override readonly name = "PlanError";
  /** The kind of failure. Test this rather than the message. */
  readonly code: ErrorCode;
  /** What to try instead. */
  declare readonly hint?: string;
  /** More about the failure, as data. Its shape depends on the code. */
  declare readonly details?: unknown;

  constructor({ error, code, ...rest }: ErrorJson, options?: { cause?: unknown }) {
    super(error, options);
    this.code = code;
    Object.assign(this, rest);
  }

  toJSON(): ErrorJson {
    return { error: this.message, code: this.code, hint: this.hint, details: this.details };
  }
}

export function invalidInput(error: string): PlanError {
  return new PlanError({ error, code: "INVALID_INPUT" });
}

/** Engines throw a plain error, with the JSON of ours as its message. */
export function toPlanError(cause: unknown): PlanError {
  if (cause instanceof PlanError) return cause;
  const message = cause instanceof Error ? cause.message : String(cause);
  return message.startsWith('{"')
    ? new PlanError(JSON.parse(message))
    : new PlanError({ error: message, code: "INTERNAL" }, { cause });
}

export function rethrow(cause: unknown): never {
  throw toPlanError(cause);
}
