// Talking to the server. A view reads through a `Query` and acts through a `Task`.
//
// A view never stores an answer. Each time it is drawn, it says what it wants to know, and gets the answer to exactly
// that question or none. So an answer to an earlier question cannot pass for the present one.

import { redraw } from "./frame.js";

const POLL_MS = 500;
const RETRY_MS = 2000;

/** What went wrong, in words for the page. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {{field?: string, status?: number}} [about] the field at fault, and the status if the server answered
   */
  constructor(message, { field, status } = {}) {
    super(message);
    this.field = field;
    this.status = status;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} its JSON, or else its bytes
 */
export async function send(method, path, body, signal) {
  const headers = { "content-type": "application/json" };
  let response;
  let answer;
  try {
    response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body), signal });
    const isJson = response.status !== 204 && response.headers.get("content-type") === headers["content-type"];
    answer = await (isJson ? response.json() : response.blob());
  } catch {
    throw new Refusal("The server does not answer. Is “oddsmith serve” still running?");
  }
  if (response.ok) return answer;
  const message = answer.detail ?? `The server failed (${response.status}). Its terminal says why.`;
  throw new Refusal(message, { field: answer.field, status: response.status });
}

/** @param {unknown} error */
function asRefusal(error) {
  if (error instanceof Refusal) return error;
  reportError(error);
  return new Refusal(`The page failed: ${error}`);
}

/**
 * With neither a value nor an error, it is on its way.
 * @template T
 * @typedef {object} Answer
 * @property {T} [value]
 * @property {Refusal} [error]
 * @property {T} [earlier] the last value that there was, which may be shown only as out of date
 * @property {() => void} retry
 */

/** @template T */
export class Query {
  /** @type {string | null} */
  #question = null;
  /** @type {Answer<T>} */
  #answer = { retry: () => this.forget() };
  #request = new AbortController();
  #isScheduled = false;

  /**
   * @param {object} [how]
   * @param {number} [how.waitMs] after a change, for typing to pause
   * @param {(value: T) => boolean} [how.changes] whether a value must be asked for again and again
   */
  constructor({ waitMs = 0, changes = () => false } = {}) {
    this.waitMs = waitMs;
    this.changes = changes;
  }

  /**
   * @param {string | null} path null while there is nothing to ask
   * @param {object} [body] with one, it is posted
   * @returns {Answer<T>}
   */
  ask(path, body) {
    const isFirst = this.#answer.earlier === undefined && this.#question === null;
    const isNew = this.#turnTo(path, body);
    const { value, error } = this.#answer;
    if (path === null || this.#isScheduled) return this.#answer;

    if (isNew) this.#fetchAfter(isFirst ? 0 : this.waitMs, path, body);
    else if (value !== undefined && this.changes(value)) this.#fetchAfter(POLL_MS, path, body);
    else if (error && error.status === undefined) this.#fetchAfter(RETRY_MS, path, body);
    return this.#answer;
  }

  /**
   * For an answer that came with an action.
   * @param {string} path
   * @param {T} value
   */
  put(path, value) {
    this.forget();
    this.#turnTo(path, undefined);
    this.#settle({ value });
  }

  /** The next drawing asks afresh. */
  forget() {
    this.#turnTo(null, undefined);
  }

  /**
   * @param {string | null} path
   * @param {object | undefined} body
   * @returns {boolean} whether it is another question
   */
  #turnTo(path, body) {
    const question = path && `${path} ${JSON.stringify(body)}`;
    if (question === this.#question) return false;
    this.#question = question;
    this.#request.abort();
    this.#request = new AbortController();
    this.#settle({});
    return true;
  }

  /** @param {{value?: T, error?: Refusal}} outcome */
  #settle(outcome) {
    const { value, earlier, retry } = this.#answer;
    this.#answer = { ...outcome, earlier: value ?? earlier, retry };
    this.#isScheduled = false;
  }

  /**
   * @param {number} ms
   * @param {string} path
   * @param {object | undefined} body
   */
  async #fetchAfter(ms, path, body) {
    const { signal } = this.#request;
    this.#isScheduled = true;
    if (ms) await new Promise((resolve) => setTimeout(resolve, ms));
    const outcome = await send(body ? "POST" : "GET", path, body, signal).then(
      (value) => ({ value }),
      (error) => ({ error: asRefusal(error) }),
    );
    if (signal.aborted) return;
    this.#settle(outcome);
    redraw();
  }
}

/** Something that the user asked for. Its failure stays until the next attempt. */
export class Task {
  /** @type {Refusal | undefined} */
  error;
  #waiting = 0;
  /** It resolves once all the work so far has ended. */
  done = Promise.resolve();

  get isBusy() {
    return this.#waiting > 0;
  }

  /**
   * Unless it is busy, so that a second click cannot act on what its maker has not seen.
   * @param {() => Promise<unknown>} work
   */
  run(work) {
    if (!this.isBusy) this.runInTurn(work);
  }

  /** @param {() => Promise<unknown>} work */
  runInTurn(work) {
    this.#waiting += 1;
    this.error = undefined;
    this.done = this.done.then(async () => {
      this.error = undefined;
      try {
        await work();
      } catch (error) {
        this.error = asRefusal(error);
      }
      this.#waiting -= 1;
      redraw();
    });
    redraw();
  }
}
