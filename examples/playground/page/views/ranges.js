// The fields that say what the table and the formula are over.

/** @import { Question } from "../../engine/protocol.js" */
/** @import { Session } from "../session.js" */
import { onSettled, showValue } from "../arguments.js";
import { codeField, find, make, refill } from "../dom.js";
import { isInteger } from "../signature.js";

const NO_RANGE = "Give an argument a range, such as 1..20.";
export const NO_INTEGERS =
  "This view does not apply: it runs through whole numbers, and no argument of this game is one.";
export const NO_ARGUMENTS =
  "This view needs an argument to vary. Let the rule return a function, or a game without a start.";

/**
 * Throws advice unless some argument has a range.
 * @param {Session} session
 */
export function needRange({ names, work }) {
  if (names.length === 0) throw NO_ARGUMENTS;
  if (work.ranges.some((range) => range.includes(".."))) return;
  throw work.arguments.some(isInteger) ? NO_RANGE : NO_INTEGERS;
}

export class Ranges {
  #session;
  #question = find("select", "question");
  /** @type {HTMLInputElement[]} */
  #fields = [];
  #shape = "";

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#question.onchange = () =>
      session.change({ question: /** @type {Question} */ (this.#question.value) });
  }

  update() {
    const { work, names } = this.#session;
    const isUsed = work.view === "table" || work.view === "pattern";
    find("div", "span").hidden = !isUsed || names.length === 0;
    this.#question.value = work.question;
    if (this.#shape !== JSON.stringify(names)) {
      this.#shape = JSON.stringify(names);
      this.#fields = names.map((name, index) =>
        codeField({ id: `range-${index}`, ariaLabel: `Range of ${name}` }),
      );
      refill(find("div", "ranges"), ...names.map((name, index) => this.#labelled(name, index)));
    }
    this.#fields.forEach((field, index) => {
      const range = work.ranges[index] ?? "";
      showValue(field, range);
      field.placeholder = work.arguments[index];
    });
  }

  /**
   * @param {string} name
   * @param {number} index
   */
  #labelled(name, index) {
    const field = this.#fields[index];
    onSettled(field, () => {
      if (!field.isConnected || field.value.trim() === this.#session.work.ranges[index]) return;
      this.#session.change({ ranges: this.#fields.map(({ value }) => value.trim()) });
    });
    return make("div", { className: "field" }, make("label", { htmlFor: field.id }, name), field);
  }
}
