// The period along one argument, and a formula for the table.

/** @import { Drawing } from "../results.js" */
import { find, make } from "../dom.js";
import { isInteger } from "../signature.js";
import { spanOf } from "../work.js";
import { NO_ARGUMENTS, NO_INTEGERS, needRange } from "./ranges.js";

/**
 * @param {Drawing} drawing
 * @param {number} along The index of the argument that varies. The others are the position's.
 */
async function showPeriod({ session, ask }, along) {
  const { work } = session;
  const span = spanOf(work);
  const words = span.ranges.map((word, index) =>
    word.includes("..") && index !== along ? work.arguments[index] : word,
  );
  const hasRange = words[along].includes("..");
  if (!hasRange && along < words.length - 1) {
    throw `Give ${session.names[along]} a range, such as 1..100.`;
  }
  // Without a range, the last argument is followed for as long as a proof may take.
  const ranges = hasRange ? words : words.slice(0, along);
  const fixed = session.names.flatMap((name, index) =>
    index === along ? [] : `${name} = ${words[index]}`,
  );
  find("span", "period-fixed").textContent = fixed.length > 0 ? `with ${fixed.join(", ")}` : "";
  find("pre", "period").textContent = (await ask("period", { ...span, ranges })).text;
}

/** @param {Drawing} drawing */
export async function showPattern(drawing) {
  const { session, ask, reveal, task } = drawing;
  const { names, work } = session;
  if (names.length === 0) throw NO_ARGUMENTS;
  const ranged = names.filter((_, index) => work.ranges[index]?.includes(".."));
  const free = names.filter((name, at) => ranged.includes(name) || isInteger(work.arguments[at]));
  if (free.length === 0) throw NO_INTEGERS;

  const along = find("select", "along");
  const chosen = free.includes(along.value)
    ? along.value
    : (ranged.at(-1) ?? free[free.length - 1]);
  along.replaceChildren(...free.map((name) => make("option", {}, name)));
  along.value = chosen;
  find("pre", "period").textContent = "";
  along.onchange = () => session.change({});

  const formula = find("pre", "formula");
  formula.textContent = "";
  find("button", "find-formula").onclick = task(async () => {
    needRange(session);
    formula.textContent = (await ask("formula", spanOf(session.work))).text;
  });
  reveal();
  await showPeriod(drawing, names.indexOf(chosen));
}
