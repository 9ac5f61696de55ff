// A user's work: all that a link carries and a reload keeps.

/** @import { Question, Step } from "../engine/protocol.js" */

/**
 * @typedef {object} Work
 * @property {string} title
 * @property {string} rule The editor's text.
 * @property {boolean} edited Whether the rule has changed since the moves below were made.
 * @property {string} shape Of the rule that the arguments were meant for, if that is known.
 * @property {string[]} arguments
 * @property {boolean} misere
 * @property {number[]} path The moves from the start to the position.
 * @property {"solve" | "table" | "pattern" | "play"} view
 * @property {string[]} ranges An empty one stands for the position's argument.
 * @property {Question} question
 * @property {Step[]} steps The moves of the match.
 * @property {boolean} second Whether the engine moves first.
 * @property {number} strength
 */

/** @type {Work} */
export const BLANK = {
  title: "Untitled",
  rule: "",
  edited: false,
  shape: "",
  arguments: [],
  misere: false,
  path: [],
  view: "solve",
  ranges: [],
  question: "outcome",
  steps: [],
  second: false,
  strength: 1,
};

export const LONGEST_TITLE = 80;
export const MOST_ARGUMENTS = 32;
const MOST_MOVES = 100_000;

/** @typedef {(value: any) => boolean} Check */

/** @type {Check} */
const isText = (value) => typeof value === "string";
/** @type {Check} */
const isFlag = (value) => typeof value === "boolean";
/** @type {Check} */
const isPlace = (value) => Number.isSafeInteger(value) && value > 0;
/** @type {(isItem: Check, most: number) => Check} */
const listOf = (isItem, most) => (value) =>
  Array.isArray(value) && value.length <= most && value.every(isItem);

/** @type {Record<keyof Work, Check>} */
const CHECKS = {
  title: (value) => isText(value) && value.length <= LONGEST_TITLE,
  rule: isText,
  edited: isFlag,
  shape: isText,
  arguments: listOf(isText, MOST_ARGUMENTS),
  misere: isFlag,
  path: listOf(isPlace, MOST_MOVES),
  view: (value) => ["solve", "table", "pattern", "play"].includes(value),
  ranges: listOf(isText, MOST_ARGUMENTS),
  question: (value) => ["outcome", "grundy", "remoteness", "score", "genus"].includes(value),
  steps: listOf((step) => isPlace(step) || isText(step), MOST_MOVES),
  second: isFlag,
  strength: (value) => typeof value === "number" && value >= 0 && value <= 1,
};

/**
 * Checks work that comes from outside. Only the rule is required.
 * @param {any} given
 * @returns {Work}
 */
export function checkedWork(given) {
  if (!isText(given?.rule)) throw new Error("it holds no rule");
  const fields = Object.entries(CHECKS).map(([field, isValid]) => {
    const value = given[field] ?? BLANK[/** @type {keyof Work} */ (field)];
    if (!isValid(value)) throw new Error(`its field "${field}" is not valid`);
    return [field, value];
  });
  return Object.fromEntries(fields);
}

/**
 * The position that the work is at.
 * @param {Work} work
 */
export function placeOf({ arguments: words, misere, path }) {
  return { arguments: words, misere, path };
}

/**
 * The positions that the work's table is over.
 * @param {Work} work
 */
export function spanOf({ arguments: words, ranges, misere, question }) {
  return { ranges: words.map((word, index) => ranges[index] || word), misere, question };
}
