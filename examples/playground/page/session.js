// The current work, the rule that the engine has run, and saving the work whenever it changes.

/** @import { Signature } from "../engine/protocol.js" */
/** @import { Engine } from "../engine/client.js" */
/** @import { Work } from "./work.js" */
import { messageOf } from "./dom.js";
import { notify } from "./notice.js";
import { argumentNames, fitted } from "./signature.js";
import { ownId, save } from "./storage.js";
import { BLANK } from "./work.js";

export class Session {
  work = BLANK;
  /**
   * The rule that was last run, and how that went. It has neither result while it is running.
   * @type {{ rule: string, signature?: Signature, problem?: unknown }}
   */
  ran = { rule: "" };
  /**
   * What has been entered in the console since the rule was run.
   * @type {string[]}
   */
  entries = [];
  /** Called when the views are out of date. */
  onChange = () => {};

  /** @type {string | undefined} */
  #id;
  #isSaved = true;

  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
  }

  get names() {
    const { signature } = this.ran;
    return signature ? argumentNames(signature, this.work.arguments.length) : [];
  }

  /**
   * Replaces the work, and runs its rule.
   * @param {Work} work
   * @param {string} [id] If it is one of the user's own rules.
   */
  open(work, id) {
    this.work = work;
    this.#id = id;
    this.ran = { rule: work.rule };
    this.record({});
    return this.run();
  }

  async run() {
    // The moves that were made under another rule may not be legal under this one.
    if (this.work.edited) this.record({ edited: false, path: [], steps: [] });
    this.entries = [];
    /** @type {typeof this.ran} */
    const ran = (this.ran = { rule: this.work.rule });
    const running = this.engine.run(ran.rule);
    this.onChange();
    try {
      ran.signature = await running;
    } catch (problem) {
      ran.problem = problem;
    }
    if (ran !== this.ran) return;
    if (ran.signature && ran.signature.kind !== "nothing") {
      this.record(fitted(this.work, ran.signature));
    }
    this.onChange();
  }

  /**
   * Changes the work, and brings the views up to date.
   * @param {Partial<Work>} changes
   */
  change(changes) {
    this.record(changes);
    this.onChange();
  }

  /**
   * Goes to another position, where a new match begins.
   * @param {Partial<Work>} changes
   */
  moveTo(changes) {
    this.change({ path: [], steps: [], ...changes });
  }

  /**
   * Changes the work in a way that the views need not hear of.
   * @param {Partial<Work>} changes
   */
  record(changes) {
    const isEdit = "rule" in changes || "title" in changes;
    if (isEdit || this.#id) this.#id = this.#isSaved ? ownId(this.#id, this.work.rule) : this.#id;
    this.work = { ...this.work, ...changes };
    try {
      save(this.work, this.#id);
      this.#isSaved = true;
    } catch (problem) {
      const reason = messageOf(problem);
      if (this.#isSaved)
        notify(`This browser cannot save your work. Share keeps it in a link. (${reason})`);
      this.#isSaved = false;
    }
  }

  /**
   * The user has deleted one of their rules, which must not be saved again until it is edited.
   * @param {string} id
   */
  forget(id) {
    if (id !== this.#id) return;
    this.#id = undefined;
    this.record({});
  }
}
