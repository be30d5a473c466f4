import type { PlanEvent } from "./types.js";

/** What src/events.rs exports. */
export interface NativeEvents {
  next(callback: (json: string | null) => void): void;
  stop(): void;
}

/** The changes to a plan. Node keeps running while one is awaited, and not otherwise. */
export class Events implements AsyncIterableIterator<PlanEvent> {
  #started: Promise<NativeEvents>;
  #onEnd: () => void;

  constructor(started: Promise<NativeEvents>, onEnd: () => void) {
    this.#started = started;
    this.#onEnd = onEnd;
    // A failure to start is thrown by `next`, so it is handled even if that is never called.
    started.catch(onEnd);
  }

  async next(): Promise<IteratorResult<PlanEvent, undefined>> {
    const native = await this.#started;
    const json = await new Promise<string | null>((resolve) => native.next(resolve));
    return json === null ? { done: true, value: undefined } : { done: false, value: JSON.parse(json) };
  }

  /** Unlike that of a generator, this also ends a `next` that is waiting. */
  async return(): Promise<IteratorResult<PlanEvent, undefined>> {
    this.#onEnd();
    (await this.#started.catch(() => undefined))?.stop();
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}
