// Turns a catalog game's source into a rule that stands alone, and is safe to change.

import { readFileSync } from "node:fs";

/** The games whose rules are Lua that needs no theorem to list a move. */
export const EDITABLE = new Set(
  `clobber connect_four domineering dots_and_boxes euclid fibonacci_nim hex notakto staircase_nim
   subtract_a_square thirty_one tic_tac_toe wythoff`.split(/\s+/),
);

/** @param {string} name */
const read = (name) =>
  readFileSync(new URL(`../../../lua/nimber/${name}.lua`, import.meta.url), "utf8");

const CHECKS = `
function helpers.check_integers(name, least, ...)
  local values = type(...) == "table" and ... or { ... }
  for _, value in ipairs(values) do
    helpers.check_integer(value, name, least)
  end
  return values
end

function helpers.check_integer(value, name, least)
  if math.type(value) == "integer" and value >= least then return value end
  helpers.refuse("%s must be an integer from %d up, not %s", name, least, value)
end

function helpers.refuse(message, ...)
  error(message:format(...), 0)
end
`;

// A formula or a promise would no longer hold of a rule that has been changed.
const FORMULAS =
  /^( +)(grundy|loses|moves_to_value|moves_with_label) = (function[^]*?^\1end|.*),\n/gm;

/** @type {[RegExp, string][]} */
const REWRITES = [
  [/^ *---.*\n/gm, ""],
  [/^local \w+ = require "nimber[\w.]*"\n/gm, ""],
  [/^ +(id|version|fixed) = .*\n/gm, ""],
  [FORMULAS, ""],
  [/^ {2}local sides\n {2}core\.views_without_turn[^]*?^ {2}end\n/gm, ""],
  [/^local function grundy[^]*?^end\n\n/gm, ""],
  [
    /^local (\w+) = require "nimber.shared_games"\(function([^]*?)^end\)/gm,
    "local function $1$2end",
  ],
  [/require "nimber.game"/g, "nimber.game"],
  [/require\("nimber.core"\)|\bcore(?=\.(pool|subtraction))/g, "nimber"],
  [/\berrors\.\w+\((\s*)"\w+",\s*/g, "helpers.refuse($1"],
  [/\b(board|core|shape)(?=\s*\.\w+\()/g, "helpers"],
];

/** @param {string} source */
const rewritten = (source) => REWRITES.reduce((text, [from, to]) => text.replace(from, to), source);

/**
 * The rule, followed by the library's helpers that it uses.
 * @param {string} name
 */
export function standalone(name) {
  const source = read(`games/${name}`);
  const rule = rewritten(source).trim();
  let used = "";
  // A helper comes before those that it calls.
  const helpers = (rewritten(read("board")) + CHECKS).matchAll(
    /^function helpers(\.\w+\()[^]*?^end\n/gm,
  );
  for (const [helper, call] of helpers) if ((rule + used).includes(call)) used += `${helper}\n`;
  const last = rule.lastIndexOf("\nreturn function") + 1;
  const note = source.match(FORMULAS)
    ? `-- For huge numbers, return nimber.games.${name},\n-- which has a formula.\n`
    : "";
  const head = `local nimber = require "nimber"\n${used && "local helpers = {} -- see below\n"}`;
  return `${head}\n${rule.slice(0, last)}${used}${note}${rule.slice(last)}\n`;
}
