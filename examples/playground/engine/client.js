// The page's handle on the engine: it starts workers, sends one request at a time, and stops work.

/** @import { Failure, FromWorker, Kinds, Progress, Request, ToWorker } from "./protocol.js" */

// Work that has not stopped by itself in this time is ended with its worker.
const GRACE_MILLISECONDS = 400;

export class EngineError extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.message);
    this.line = failure.line;
    this.field = failure.field;
    this.isStopped = failure.is_stopped ?? false;
  }
}

const stopped = () => new EngineError({ message: "Stopped.", is_stopped: true });

/**
 * @typedef {object} Job
 * @property {Request} request
 * @property {(result: any) => void} resolve
 * @property {(problem: EngineError) => void} reject
 * @property {boolean} [isQuiet] What it prints is dropped.
 *
 * @typedef {object} EngineListener
 * @property {(text: string) => void} print
 * @property {(kind: keyof Kinds | undefined) => void} working Undefined when the engine is idle.
 * @property {(progress: Progress) => void} progress
 * @property {() => void} lostState
 */

export class Engine {
  #module;
  #script;
  #listener;
  #lastingBlob = URL.createObjectURL(new Blob());
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Job[]} */
  #waiting = [];
  /** @type {{ job: Job, permit: string, deadline?: ReturnType<typeof setTimeout> } | undefined} */
  #running;
  /**
   * The request that ran the rule, which a new worker repeats.
   * @type {Request | undefined}
   */
  #setup;

  /**
   * @param {WebAssembly.Module} module
   * @param {Blob} script The worker's, which is held so that a new worker needs no network.
   * @param {EngineListener} listener
   */
  constructor(module, script, listener) {
    this.#script = URL.createObjectURL(script);
    this.#module = module;
    this.#listener = listener;
  }

  /**
   * Runs a rule in a new Lua state.
   * @param {string} text
   */
  async run(text) {
    this.stop();
    this.#endWorker();
    this.#setup = undefined;
    const signature = await this.ask("run", { text });
    this.#setup = /** @type {Request} */ ({ kind: "run", text });
    return signature;
  }

  /**
   * @template {keyof Kinds} Kind
   * @param {Kind} kind
   * @param {Kinds[Kind][0]} fields
   * @param {AbortSignal} [signal]
   * @returns {Promise<Kinds[Kind][1]>}
   */
  ask(kind, fields, signal) {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) return reject(stopped());
      const job = { request: { kind, ...fields }, resolve, reject };
      signal?.addEventListener("abort", () => this.#cancel(job));
      this.#waiting.push(job);
      this.#advance();
    });
  }

  /** Stops all work. */
  stop() {
    for (const job of this.#waiting.splice(0)) job.reject(stopped());
    if (this.#running) this.#cancel(this.#running.job);
    this.#listener.working(undefined);
  }

  /** @param {Job} job */
  #cancel(job) {
    job.reject(stopped());
    job.isQuiet = true;
    this.#waiting = this.#waiting.filter((other) => other !== job);
    if (this.#running?.job !== job) return;
    URL.revokeObjectURL(this.#running.permit);
    this.#running.deadline ??= setTimeout(() => this.#abandon(), GRACE_MILLISECONDS);
  }

  #advance() {
    if (this.#running) return;
    if (!this.#worker && this.#waiting.length > 0) this.#startWorker();
    const job = this.#waiting.shift();
    this.#listener.working(job?.request.kind);
    if (!job) return;
    this.#running = { job, permit: URL.createObjectURL(new Blob()) };
    this.#send({ request: job.request, permit: this.#running.permit });
  }

  /** @param {ToWorker} message */
  #send(message) {
    this.#worker?.postMessage(message);
  }

  #startWorker() {
    const worker = new Worker(this.#script);
    /** @param {FromWorker} message */
    const receive = (message) => worker === this.#worker && this.#receive(message);
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => receive({ crash: event.message ?? "its worker did not start" });
    this.#worker = worker;
    this.#send({ module: this.#module, lastingBlob: this.#lastingBlob });
    if (!this.#setup) return;
    // If the rule fails this time, so does the request that needs it.
    this.#waiting.unshift({
      request: this.#setup,
      resolve() {},
      reject: (problem) => this.#waiting.shift()?.reject(problem),
      isQuiet: true,
    });
  }

  /** @param {FromWorker} message */
  #receive(message) {
    const job = this.#running?.job;
    if ("crash" in message) {
      job?.reject(new EngineError({ message: `The engine failed: ${message.crash}` }));
      this.#abandon();
    } else if ("printed" in message) {
      if (!job?.isQuiet) this.#listener.print(message.printed);
    } else if ("progress" in message) {
      this.#listener.progress(message.progress);
    } else {
      this.#release();
      if (message.reply.failure) job?.reject(new EngineError(message.reply.failure));
      else job?.resolve(message.reply.result);
      this.#advance();
    }
  }

  #release() {
    if (this.#running) URL.revokeObjectURL(this.#running.permit);
    clearTimeout(this.#running?.deadline);
    this.#running = undefined;
  }

  #endWorker() {
    this.#release();
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #abandon() {
    this.#endWorker();
    this.#listener.lostState();
    this.#advance();
  }
}
