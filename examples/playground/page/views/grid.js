// Shows the engine's grid as a table, which is one stop for Tab and has the arrow keys within it.

/** @import { Grid } from "../../engine/protocol.js" */
import { make } from "../dom.js";

/**
 * The first range runs across, as it does in the picture.
 * @param {Grid} grid
 * @returns {Grid}
 */
function transposed(grid) {
  const { corner, headings, rows } = grid;
  return {
    ...grid,
    corner: corner.split("\\").reverse().join("\\"),
    headings: rows.map(({ label }) => label),
    rows: headings.map((label, at) => ({ label, cells: rows.map(({ cells }) => cells[at]) })),
  };
}

/**
 * @param {Grid} grid
 * @param {number[]} sizes Of the ranges. One range is folded into rows.
 * @param {(offsets: number[]) => void} open
 */
export function gridOf(grid, sizes, open) {
  const { corner, headings, rows, marked, legend } = sizes.length === 2 ? transposed(grid) : grid;
  const width = headings.length;
  /** @type {HTMLTableCellElement[]} */
  const all = [];
  /** @param {string} text */
  function cellOf(text) {
    const cell = make("td", { className: text === marked ? "marked" : "" }, text);
    all.push(cell);
    return cell;
  }
  const heads = [corner, ...headings].map((text) => make("th", { scope: "col" }, text));
  const body = rows.map(({ label, cells }) =>
    make("tr", {}, make("th", { scope: "row" }, label), ...cells.map(cellOf)),
  );
  const table = make(
    "table",
    { role: "grid", ariaLabel: "The answers" },
    make("thead", {}, make("tr", {}, ...heads)),
    make("tbody", {}, ...body),
  );
  let current = 0;
  all[current].tabIndex = 0;

  /** @param {number} index */
  const openAt = (index) =>
    open(sizes.length === 1 ? [index] : [index % width, Math.floor(index / width)]);

  table.onclick = ({ target }) => {
    if (target instanceof HTMLTableCellElement && all.includes(target)) openAt(all.indexOf(target));
  };
  table.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (!step) return openAt(current);
    if (!all[current + step]) return;
    const left = all[current];
    current += step;
    all[current].tabIndex = 0;
    all[current].focus();
    left.removeAttribute("tabindex");
  };
  const note = legend ? [make("p", { className: "remark" }, legend)] : [];
  return make("div", {}, make("div", { className: "grid" }, table), ...note);
}
