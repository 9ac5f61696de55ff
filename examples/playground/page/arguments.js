// The fields that choose the position: the rule's arguments, and misère play.

/** @import { Session } from "./session.js" */
import { button, codeField, find, make, refill } from "./dom.js";
import { NEW_ARGUMENT, isInteger, leastArguments } from "./signature.js";
import { MOST_ARGUMENTS } from "./work.js";

const TYPING_MILLISECONDS = 400;

/** @type {WeakSet<HTMLInputElement>} */
const unsettled = new WeakSet();

/**
 * Calls `commit` when the user leaves the field, presses Enter, or pauses in typing.
 * @param {HTMLInputElement} field
 * @param {() => void} commit
 */
export function onSettled(field, commit) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  function settle() {
    clearTimeout(timer);
    if (unsettled.delete(field)) commit();
  }
  field.oninput = () => {
    clearTimeout(timer);
    unsettled.add(field);
    if (field.value.trim()) timer = setTimeout(settle, TYPING_MILLISECONDS);
  };
  // There is no change event if the text is again what it was when the field was entered.
  field.onchange = field.onblur = settle;
  field.addEventListener("keydown", ({ key }) => key === "Enter" && settle());
}

/**
 * Sets the field, unless the user is typing in it.
 * @param {HTMLInputElement} field
 * @param {string} text
 */
export function showValue(field, text) {
  if (!unsettled.has(field) && field.value.trim() !== text) field.value = text;
}

export class Arguments {
  #session;
  #list = find("div", "arguments");
  #misere = find("input", "misere");
  /** @type {HTMLInputElement[]} */
  #fields = [];
  /** The fields are made anew only when this changes, so that they keep the focus. */
  #shape = "";

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#misere.onchange = () => session.moveTo({ misere: this.#misere.checked });
  }

  update() {
    const { work, ran, names } = this.#session;
    this.#misere.checked = work.misere;
    if (!ran.signature && !ran.problem) return;
    const hasGame = ran.signature !== undefined && ran.signature.kind !== "nothing";
    find("div", "position-fields").hidden = !hasGame;
    const shape = JSON.stringify([ran.signature, names]);
    if (shape !== this.#shape) {
      this.#shape = shape;
      this.#fields = [];
      refill(this.#list, ...names.map((name, at) => this.#field(name, at)), ...this.#resizers());
    }
    this.#fields.forEach((field, index) => {
      const word = work.arguments[index];
      showValue(field, word);
      field.style.width = `${Math.max(field.value.length, 3) + 2}ch`;
      field.parentElement?.classList.toggle("integer", isInteger(word));
    });
  }

  /**
   * @param {string} name
   * @param {number} index
   */
  #field(name, index) {
    const field = codeField({ id: `argument-${index}` });
    this.#fields[index] = field;
    const commit = () => {
      const words = this.#session.work.arguments;
      if (!field.isConnected || field.value.trim() === words[index]) return;
      this.#session.moveTo({ arguments: words.with(index, field.value.trim()) });
    };
    /** @param {bigint} amount */
    const add = (amount) => {
      if (!isInteger(field.value)) return;
      field.value = String(BigInt(field.value) + amount);
      commit();
    };
    onSettled(field, commit);
    field.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      add(event.key === "ArrowUp" ? 1n : -1n);
    };
    return make(
      "div",
      { className: "field" },
      make("label", { htmlFor: field.id }, name),
      make(
        "div",
        { className: "stepper" },
        button("−", () => add(-1n), { ariaLabel: `Decrease ${name}`, tabIndex: -1 }),
        field,
        button("+", () => add(1n), { ariaLabel: `Increase ${name}`, tabIndex: -1 }),
      ),
    );
  }

  /** The buttons that add and remove arguments, for a rule that takes any number. */
  #resizers() {
    const session = this.#session;
    const { signature } = session.ran;
    if (!signature?.is_variadic) return [];
    const count = session.work.arguments.length;
    /** @param {number} length */
    const resize = (length) => {
      const { arguments: words, ranges } = session.work;
      session.moveTo({
        arguments: Array.from({ length }, (_, index) => words[index] ?? NEW_ARGUMENT),
        ranges: ranges.slice(0, length),
      });
      this.#fields.at(-1)?.focus({ preventScroll: true });
    };
    const more = { className: "quiet", ariaLabel: "Add an argument" };
    const fewer = { className: "quiet", ariaLabel: "Remove the last argument" };
    return [
      ...(count < MOST_ARGUMENTS ? [button("Add", () => resize(count + 1), more)] : []),
      ...(count > leastArguments(signature)
        ? [button("Remove", () => resize(count - 1), fewer)]
        : []),
    ];
  }
}
