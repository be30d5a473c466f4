/** Why a call failed, in the shape that every surface of the engine shares. */
export class Refusal extends Error {
  /** @param {{ error: string, code: string, hint?: string, details?: any }} json */
  constructor({ error, code, hint, details }) {
    super(error);
    this.code = code;
    this.hint = hint;
    this.details = details;
  }

  /** @param {any} cause Anything that was thrown. */
  static from(cause) {
    const { message = String(cause), code, hint, details } = cause ?? {};
    return new Refusal({ error: message, code: typeof code === "string" ? code : "INTERNAL", hint, details });
  }

  toJSON() {
    return { error: this.message, code: this.code, hint: this.hint, details: this.details };
  }
}
