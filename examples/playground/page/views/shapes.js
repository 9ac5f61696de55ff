// Takes SVG from the engine, which shares its memory with a stranger's rule: only shapes and text.

const SVG = "http://www.w3.org/2000/svg";
const ELEMENTS = new Set(["svg", "title", "g", "rect", "path", "circle", "text"]);
const ATTRIBUTES = new Set(
  `cx cy d data-place dy fill font-family font-size font-weight height opacity r role rx
   shape-rendering stroke stroke-dasharray stroke-linecap stroke-width text-anchor transform viewBox
   width x y`.split(/\s+/),
);

/**
 * @param {Element} source
 * @returns {SVGElement}
 */
function copyShapes(source) {
  const copy = document.createElementNS(SVG, source.localName);
  for (const { name, value } of source.attributes) {
    const isPaint = name === "fill" || name === "stroke";
    if (ATTRIBUTES.has(name) && (!isPaint || /^#?\w+$/.test(value))) copy.setAttribute(name, value);
  }
  for (const child of source.childNodes) {
    if (child instanceof Text) copy.append(child.data);
    if (child instanceof Element && ELEMENTS.has(child.localName)) copy.append(copyShapes(child));
  }
  return copy;
}

/** @param {string} svg */
export function shapesOf(svg) {
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  if (root.localName !== "svg") throw new Error("The engine's picture is not SVG.");
  return /** @type {SVGSVGElement} */ (copyShapes(root));
}

export const newRectangle = () => document.createElementNS(SVG, "rect");
