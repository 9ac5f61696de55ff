// Shows the engine's SVG, with a cursor that the mouse or the arrow keys move over its positions.

/** @import { Picture } from "../../engine/protocol.js" */
import { button, make } from "../dom.js";
import { newRectangle, shapesOf } from "./shapes.js";

const PROMPT = "Choose a position to open it, or use the arrow keys and Enter.";
const LEAST_CURSOR = 5;
// On a narrow screen the picture scrolls, rather than shrink its cells or its text past these.
const LEAST_CELL = 16;
const LEAST_SCALE = 0.75;
const MOST_SCALE = 1.25;

/**
 * The picture in its own colours, whatever the theme.
 * @param {Picture} picture
 */
export function svgFile(picture) {
  return `${new XMLSerializer().serializeToString(shapesOf(picture.svg))}\n`;
}

/**
 * A number in a cell keeps its colour, since the cell does.
 * @param {SVGSVGElement} svg
 * @param {Picture["colours"]} colours
 */
function followTheme(svg, colours) {
  const roles = new Map(Object.entries(colours).map(([role, colour]) => [colour, role]));
  for (const shape of svg.querySelectorAll(":not(text)")) {
    for (const paint of ["fill", "stroke"]) {
      const role = roles.get(shape.getAttribute(paint) ?? "");
      if (role && shape instanceof SVGElement) {
        shape.style.setProperty(paint, `var(--picture-${CSS.escape(role)})`);
      }
    }
  }
}

/**
 * @param {Picture} picture
 * @param {number[]} sizes Of the ranges: the first runs across, and a second one up.
 * @param {{ open(offsets: number[]): void, describe(offsets: number[]): string }} positions
 */
export function pictureOf(picture, sizes, { open, describe }) {
  const { area } = picture;
  const [columns, rows = 1] = sizes;
  const svg = shapesOf(picture.svg);
  const scale = Math.max(LEAST_SCALE, Math.min((LEAST_CELL * columns) / area.width, MOST_SCALE));
  svg.style.setProperty("--least-width", `${scale * Number(svg.getAttribute("width"))}px`);
  followTheme(svg, picture.colours);
  const name = svg.querySelector("title");
  name?.remove();
  const cursor = newRectangle();
  cursor.classList.add("cursor");
  svg.append(cursor);
  const caption = make("figcaption", { ariaLive: "polite" }, PROMPT);
  const frame = make(
    "div",
    { tabIndex: 0, role: "application", ariaLabel: name?.textContent },
    svg,
  );
  let at = [0, 0];

  /** @param {number[] | undefined} offsets */
  function point(offsets) {
    cursor.classList.toggle("shown", offsets !== undefined);
    caption.textContent = offsets ? describe(offsets) : PROMPT;
    if (!offsets) return;
    at = offsets;
    const width = Math.max(area.width / columns, LEAST_CURSOR);
    const height = Math.max(area.height / rows, LEAST_CURSOR);
    const x = area.x + ((at[0] + 0.5) * area.width) / columns - width / 2;
    const y = area.y + ((rows - at[1] - 0.5) * area.height) / rows - height / 2;
    for (const [attribute, value] of Object.entries({ x, y, width, height })) {
      cursor.setAttribute(attribute, String(value));
    }
  }

  /** @param {MouseEvent} event */
  function offsetsUnder({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    const column = Math.floor(((x - area.x) / area.width) * columns);
    const row = Math.floor(((area.y + area.height - y) / area.height) * rows);
    return column >= 0 && column < columns && row >= 0 && row < rows ? [column, row] : undefined;
  }

  // A finger cannot hover, so its first tap only shows the position, and a second opens it.
  let isByTouch = false;
  frame.onpointerdown = ({ pointerType }) => void (isByTouch = pointerType === "touch");
  frame.onpointermove = (event) => event.pointerType !== "touch" && point(offsetsUnder(event));
  frame.onpointerleave = ({ pointerType }) => pointerType !== "touch" && point(undefined);
  frame.onblur = () => !isByTouch && point(undefined);
  frame.onfocus = () => frame.matches(":focus-visible") && point(at);
  frame.onclick = (event) => {
    const offsets = offsetsUnder(event);
    const isShown = cursor.classList.contains("shown") && String(offsets) === String(at);
    if (offsets && (isShown || !isByTouch)) return open(offsets);
    point(offsets);
    if (offsets)
      caption.append(
        " ",
        button("Open", () => open(offsets)),
      );
  };
  frame.onkeydown = (event) => {
    const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
    const step = new Map(Object.entries(steps)).get(event.key);
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (!step) return open(at);
    const stride = event.shiftKey ? 10 : 1;
    point(
      [columns, rows].map((size, i) => Math.max(0, Math.min(at[i] + stride * step[i], size - 1))),
    );
  };
  return make("figure", {}, frame, caption);
}
