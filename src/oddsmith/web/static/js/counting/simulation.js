// The one simulation behind the counting view. It follows the game and the system, with no button to press.

import { Query, send, Task } from "../core/requests.js";

/** @import { JobOut } from "#api" */

const TYPING_MS = 500;

export class Simulation {
  starting = new Task();
  /** @type {Query<JobOut>} */
  #job = new Query({ changes: (job) => job.status === "running" });
  /** The request that is wanted, as JSON. */
  #wanted = "";
  /** @type {{id: string, request: string} | null} */
  #run = null;

  /**
   * @param {object | undefined} request undefined while there is no sound one
   * @returns {import("../core/requests.js").Answer<JobOut>} about the run of exactly that request
   */
  of(request) {
    const wanted = request ? JSON.stringify(request) : "";
    if (wanted !== this.#wanted) {
      this.#wanted = wanted;
      this.starting.error = undefined;
      if (request && wanted !== this.#run?.request) this.starting.runInTurn(() => this.#start(wanted, request));
    }
    const run = this.#run?.request === wanted ? this.#run : null;
    const answer = this.#job.ask(run && `jobs/${run.id}`);
    const error = this.starting.error ?? answer.error;
    return { ...answer, error, retry: () => this.forget() };
  }

  /**
   * Take up a run from the Library.
   * @param {string} id
   * @param {object} request as the form now gives it
   */
  adopt(id, request) {
    this.#run = { id, request: JSON.stringify(request) };
    this.#job.forget();
  }

  /** The next drawing finds its run again, or starts one. */
  forget() {
    this.#run = null;
    this.#wanted = "";
    this.#job.forget();
  }

  /** @param {JobOut} job */
  resume(job) {
    this.starting.run(async () => this.#job.put(`jobs/${job.id}`, await send("POST", `jobs/${job.id}/resume`)));
  }

  /**
   * A run that nobody waits for any more is deleted, unless it has finished.
   * @param {string} wanted
   * @param {object} request
   */
  async #start(wanted, request) {
    if (this.#run) await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
    if (wanted !== this.#wanted) return;
    if (this.#run) {
      const path = `jobs/${this.#run.id}`;
      this.#run = null;
      /** @type {JobOut | null} */
      const before = await send("GET", path).catch(() => null);
      if (before && before.status !== "done") await send("DELETE", path);
    }
    /** @type {JobOut} */
    const job = await send("POST", "jobs/count?reuse=true", request);
    this.#run = { id: job.id, request: wanted };
  }
}
