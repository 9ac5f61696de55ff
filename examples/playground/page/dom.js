// Making and finding elements. A string child is always text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} action
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(text, action, properties = {}) {
  return make("button", { type: "button", onclick: () => action(), ...properties }, text);
}

/**
 * An element of index.html.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function find(tag, id) {
  const element = document.querySelector(`${tag}#${id}`);
  if (!element) throw new Error(`the page has no ${tag} called ${id}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * Replaces the children. If one of them had the focus, it goes to the first new control, or else
 * to the nearest element that can hold it, so that a keyboard does not lose its place.
 * @param {HTMLElement} parent
 * @param {(Node | string)[]} children
 */
export function refill(parent, ...children) {
  const hadFocus = parent.contains(document.activeElement);
  parent.replaceChildren(...children);
  if (!hadFocus) return;
  const heir = parent.querySelector("button, input") ?? parent.closest("[tabindex]");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * A field for what is typed to the engine, which a phone must not correct.
 * @param {Partial<HTMLInputElement>} properties
 */
export function codeField(properties) {
  const plain = { type: "text", spellcheck: false, autocapitalize: "off" };
  return make("input", { ...plain, autocomplete: "off", ...properties });
}

/** @param {unknown} problem */
export function messageOf(problem) {
  return problem instanceof Error ? problem.message : String(problem);
}

/** Scrolls back to the answer, after a click that may have been far below it. */
export function showTop() {
  find("div", "panel").scrollTop = 0;
  if (find("input", "title").getBoundingClientRect().top < 0) scrollTo({ top: 0 });
}
