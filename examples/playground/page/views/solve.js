// Who wins and how, and the value of each option.

/** @import { Options } from "../../engine/protocol.js" */
/** @import { Drawing } from "../results.js" */
import { button, find, make, refill, showTop } from "../dom.js";
import { placeOf } from "../work.js";
import { boardOf, columns } from "./board.js";
import { shapesOf } from "./shapes.js";

/** @type {(text: string, ...controls: HTMLElement[]) => HTMLElement} */
const remark = (text, ...controls) => make("p", { className: "remark" }, text, ...controls);

/**
 * @param {Drawing} drawing
 * @param {boolean} isPatient
 */
async function showVerdict(drawing, isPatient) {
  const { session, ask, task } = drawing;
  const found = await ask("solve", { ...placeOf(session.work), is_patient: isPatient });
  const [first, ...rest] = found.verdict.split("\n");
  const all = task(() => showVerdict(drawing, true));
  const box = find("div", "verdict");
  box.dataset.outcome = found.outcome;
  refill(
    box,
    make("p", { className: "answer" }, first),
    ...rest.map((line) => make("p", {}, line)),
    ...(found.is_partial ? [button("Find every winning move", all)] : []),
    ...(found.thermograph ? [make("figure", {}, shapesOf(found.thermograph))] : []),
  );
}

/**
 * @param {Drawing} drawing
 * @param {Options["options"]} options
 */
function tableOf({ session }, options) {
  const rows = options.map(({ name, to, value, wins }, index) => {
    function open() {
      session.moveTo({ path: [...session.work.path, index + 1] });
      showTop();
    }
    const badge = wins ? [make("span", { className: "badge" }, "wins")] : [];
    return make(
      "tr",
      { className: wins ? "wins" : "" },
      make("th", { scope: "row" }, button(name, open, { className: "move" })),
      make("td", {}, make("pre", { className: to.includes("\n") ? "picture" : "" }, to)),
      make("td", {}, make("span", {}, value), " ", ...badge),
    );
  });
  const headings = ["Move", "Leads to", "Value"].map((text) => make("th", { scope: "col" }, text));
  return make(
    "table",
    { className: "options" },
    make("thead", {}, make("tr", {}, ...headings)),
    make("tbody", {}, ...rows),
  );
}

/**
 * @param {Drawing} drawing
 * @param {boolean} isPatient
 */
async function showOptions(drawing, isPatient) {
  const { session, ask, task } = drawing;
  const place = { ...placeOf(session.work), is_patient: isPatient };
  const { options, count, conclusion } = await ask("options", place);
  const box = find("div", "options");
  if (count === undefined) return refill(box, remark("There are too many options to list."));
  const more = button(
    "Find them",
    task(() => showOptions(drawing, true)),
  );
  refill(
    box,
    conclusion === undefined
      ? remark("The options’ values take longer than the outcome. ", more)
      : remark(conclusion),
    ...(count > 0 ? [tableOf(drawing, options)] : []),
    ...(count > options.length
      ? [remark(`These are the first ${options.length} of ${count}.`)]
      : []),
  );
}

/** @param {Drawing} drawing */
export async function showSolution(drawing) {
  const place = { ...placeOf(drawing.session.work), columns: columns() };
  const { text, board } = await drawing.ask("position", place);
  await showVerdict(drawing, false);
  const position = find("pre", "position");
  position.textContent = text;
  position.hidden = board?.kind === "grid";
  find("div", "diagram").replaceChildren(...(board ? boardOf(board) : []));
  position.classList.toggle("picture", text.includes("\n"));
  // The old options stay for a moment, so that the page does not jump when the new ones are quick.
  const box = find("div", "options");
  box.classList.add("stale");
  drawing.reveal();
  await showOptions(drawing, false);
  box.classList.remove("stale");
}
