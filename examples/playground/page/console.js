// The console: a REPL in the rule's Lua state, and the place where a script's output goes.

/** @import { Session } from "./session.js" */
import { find, make, messageOf } from "./dom.js";
import { placeOf } from "./work.js";

const MOST_CHARACTERS = 200_000;
const MOST_BLOCKS = 500;
// Of a character, as a share of the font's size.
const CHARACTER_WIDTH = 0.62;

/** @param {string[]} texts In order. */
function commonStart(texts) {
  const [first, last] = [texts[0], texts[texts.length - 1]];
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, length);
}

export class Console {
  #session;
  #onEntry;
  #log = find("div", "log");
  #input = find("textarea", "entry");
  /** @type {string[]} */
  #history = [];
  /** The place in the history. At its end is the entry being written. */
  #recalled = 0;
  #draft = "";
  #characters = 0;
  #isScrollDue = false;
  /** The text that Tab has nothing more to offer for, so that Tab moves the focus on. */
  #completed = "";

  /**
   * @param {Session} session
   * @param {() => void} onEntry Called after an entry has run, which may have changed the rule.
   */
  constructor(session, onEntry) {
    this.#onEntry = onEntry;
    this.#session = session;
    this.#input.oninput = () => this.#setEntry(this.#input.value);
    this.#input.onkeydown = (event) => {
      if (!event.isComposing && this.#press(event)) event.preventDefault();
    };
    find("button", "clear").onclick = () => this.clear();
  }

  clear() {
    this.#log.replaceChildren();
    this.#characters = 0;
  }

  /**
   * @param {"entry" | "printed" | "value" | "error" | "note"} kind
   * @param {string} text
   */
  write(kind, text) {
    const last = this.#log.lastElementChild;
    if (kind === "printed" && last?.className === kind) last.append(text);
    else this.#log.append(make("pre", { className: kind }, text));
    this.#characters += text.length;
    while (this.#characters > MOST_CHARACTERS || this.#log.childElementCount > MOST_BLOCKS) {
      const block = this.#log.firstChild;
      const oldest = block === this.#log.lastChild ? block?.firstChild : block;
      this.#characters -= oldest?.textContent?.length ?? 0;
      oldest?.remove();
    }
    if (this.#isScrollDue) return;
    this.#isScrollDue = true;
    requestAnimationFrame(() => {
      this.#isScrollDue = false;
      this.#log.scrollTop = this.#log.scrollHeight;
    });
  }

  /** @param {string} text */
  #setEntry(text) {
    if (this.#input.value !== text) this.#input.value = text;
    this.#input.rows = Math.min(text.split("\n").length, 8);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was used.
   */
  #press({ key, shiftKey }) {
    const { value, selectionStart } = this.#input;
    const [before, after] = [value.slice(0, selectionStart), value.slice(selectionStart)];
    if (shiftKey) return false;
    if (key === "Enter") this.#submit(value);
    else if (key === "ArrowUp" && !before.includes("\n")) this.#recall(-1);
    else if (key === "ArrowDown" && !after.includes("\n")) this.#recall(1);
    else if (key === "Tab" && /[\w.:]$/.test(value) && !after && value !== this.#completed) {
      this.#complete(value);
    } else return false;
    return true;
  }

  /** @param {number} step */
  #recall(step) {
    if (this.#recalled === this.#history.length) this.#draft = this.#input.value;
    this.#recalled = Math.max(0, Math.min(this.#recalled + step, this.#history.length));
    this.#setEntry(this.#history[this.#recalled] ?? this.#draft);
  }

  /** @param {string} text */
  async #complete(text) {
    const { engine, work } = this.#session;
    this.#completed = text;
    const asked = engine.ask("complete", { ...placeOf(work), text });
    const { lines } = await asked.catch(() => ({ lines: [] }));
    if (lines.length === 0 || this.#input.value !== text) return;
    this.#setEntry((this.#completed = commonStart(lines)));
    if (lines.length === 1) return;
    const start = text.search(/\w*$/);
    this.write("note", lines.map((line) => line.slice(start)).join("  "));
  }

  /** @param {string} text */
  async #submit(text) {
    if (!text.trim()) return;
    const { engine, work } = this.#session;
    const fontSize = parseFloat(getComputedStyle(this.#log).fontSize);
    const width = Math.floor(this.#log.clientWidth / (fontSize * CHARACTER_WIDTH)) - 4;
    this.#setEntry("");
    this.#recalled = this.#history.push(text);
    this.write("entry", text);
    const echo = this.#log.lastElementChild;
    const { entries } = this.#session;
    entries.push(text);
    try {
      const result = await engine.ask("evaluate", { ...placeOf(work), text, width });
      if (result.text !== undefined) this.write("value", result.text);
      if (!result.is_unfinished) return this.#onEntry();
      entries.splice(entries.lastIndexOf(text), 1);
      if (echo?.isConnected) this.#characters -= text.length;
      echo?.remove();
      this.#history.splice(this.#history.lastIndexOf(text), 1);
      this.#recalled = this.#history.length;
      this.#setEntry(`${text}\n${this.#input.value}`);
    } catch (problem) {
      this.write("error", messageOf(problem));
      if (entries === this.#session.entries) this.#onEntry();
    }
  }
}
