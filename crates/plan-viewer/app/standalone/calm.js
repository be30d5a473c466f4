// Looking through a large folder slows the whole browser, so it stands still while the user is doing something.

/** How long after the user's last action it goes on. */
const CALM_MS = 1000;

export class Calm {
  #from = performance.now() + CALM_MS;
  #waitedMs = 0;
  /** @type {Promise<void> | undefined} */
  #waiting;

  /** Notes an action of the user. */
  disturb() {
    this.#from = performance.now() + CALM_MS;
  }

  /** Gives a promise to wait for, unless it is calm now. */
  wait() {
    if (performance.now() < this.#from) this.#waiting ??= this.#sleep();
    return this.#waiting;
  }

  /** The time in milliseconds, without what was spent waiting. */
  clock() {
    return performance.now() - this.#waitedMs;
  }

  async #sleep() {
    const began = performance.now();
    do {
      await new Promise((resolve) => setTimeout(resolve, this.#from - performance.now()));
    } while (performance.now() < this.#from);
    this.#waitedMs += performance.now() - began;
    this.#waiting = undefined;
  }
}
