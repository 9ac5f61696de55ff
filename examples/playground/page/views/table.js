// The answers over ranges, as a picture and as a grid. A click on either opens that position.

/** @import { Drawing } from "../results.js" */
import { find, make, refill, showTop } from "../dom.js";
import { download } from "../download.js";
import { spanOf } from "../work.js";
import { gridOf } from "./grid.js";
import { pictureOf, svgFile } from "./picture.js";
import { needRange } from "./ranges.js";

const OUTCOMES = new Map(Object.entries({ ".": "a win", L: "a loss", D: "a draw" }));

/** @param {Drawing} drawing */
export async function showTable({ session, ask, reveal, task }) {
  const { work, names } = session;
  needRange(session);
  const span = spanOf(work);
  const { axes, count, picture, grid } = await ask("table", span);

  /** @param {number[]} offsets One for each axis. */
  function argumentsAt(offsets) {
    const words = [...span.ranges];
    axes.forEach(({ index, first }, at) => {
      words[index] = String(BigInt(first) + BigInt(offsets[at]));
    });
    return words;
  }
  /** @param {number[]} offsets */
  function open(offsets) {
    session.moveTo({ arguments: argumentsAt(offsets), view: "solve" });
    showTop();
  }
  /** @param {number[]} offsets */
  function describe(offsets) {
    const words = argumentsAt(offsets);
    const place = axes.map(({ index }) => `${names[index]} = ${words[index]}`).join(", ");
    const cell = axes.length === 2 ? offsets[0] * axes[1].size + offsets[1] : offsets[0];
    const answer = grid?.rows.flatMap(({ cells }) => cells)[cell]?.trim();
    return answer
      ? `${place}: ${(span.question === "outcome" && OUTCOMES.get(answer)) || answer}`
      : place;
  }

  const sizes = axes.map(({ size }) => size);
  const absence = sizes.length > 2 ? "have more than two ranges" : "are too many for a grid";
  refill(
    find("div", "picture"),
    ...(picture ? [pictureOf(picture, sizes, { open, describe })] : []),
  );
  refill(
    find("div", "grid"),
    grid
      ? gridOf(grid, sizes, open)
      : make("p", { className: "remark" }, `These ${count} positions ${absence}. The CSV has all.`),
  );

  const saveSvg = find("button", "save-svg");
  saveSvg.hidden = !picture;
  saveSvg.onclick = () => picture && download(session.work.title, "svg", svgFile(picture));
  find("button", "save-csv").onclick = task(async () => {
    download(session.work.title, "csv", (await ask("csv", span)).text);
  });
  reveal();
}
