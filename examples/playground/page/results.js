// The tabs, and the view that is open: when it is drawn, and what shows in its place if it fails.

/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */
/** @import { Work } from "./work.js" */
import { EngineError } from "../engine/client.js";
import { button, find, make, messageOf, refill } from "./dom.js";
import { showPattern } from "./views/pattern.js";
import { showPlay } from "./views/play.js";
import { Ranges } from "./views/ranges.js";
import { showSolution } from "./views/solve.js";
import { showTable } from "./views/table.js";
import { placeOf } from "./work.js";

/**
 * @typedef {object} Drawing What a view is given each time it is drawn.
 * @property {Session} session
 * @property {import("../engine/protocol.js").Ask} ask Stops when the drawing is out of date.
 * @property {() => void} reveal Says that what the view holds is now current.
 * @property {(work: () => Promise<void>) => () => void} task Wraps a button's work.
 */

/** @type {Record<Work["view"], (drawing: Drawing) => Promise<void>>} */
const VIEWS = { solve: showSolution, table: showTable, pattern: showPattern, play: showPlay };
const NAMES = /** @type {Work["view"][]} */ (Object.keys(VIEWS));

const NO_GAME =
  "The rule ran, and what it printed is in the console. To see a game here, end the rule by " +
  "returning a game, a position, or a function that gives one.";

export class Results {
  #session;
  #editor;
  #ranges;
  #panel = find("div", "panel");
  #problem = find("div", "problem");
  #controller = new AbortController();
  /** The attempts of the latest drawing. */
  #unfinished = 0;
  #isStopped = false;

  /**
   * @param {Session} session
   * @param {Editor} editor
   */
  constructor(session, editor) {
    this.#session = session;
    this.#editor = editor;
    this.#ranges = new Ranges(session);
    NAMES.forEach((view, index) => {
      const tab = find("button", `tab-${view}`);
      tab.onclick = () => session.change({ view });
      tab.onkeydown = (event) => {
        const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
        if (to === undefined) return;
        event.preventDefault();
        const next = find("button", `tab-${NAMES.at(to % NAMES.length)}`);
        next.focus();
        next.click();
      };
    });
  }

  async update() {
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    const session = this.#session;
    const { ran, work } = session;
    this.#unfinished = 0;
    this.#selectTab(work.view);
    this.#clearProblem();
    this.#panel.dataset.state = "stale";
    this.#panel.ariaBusy = "true";
    if (!ran.signature && !ran.problem) return;
    this.#ranges.update();

    /** @type {Drawing} */
    const drawing = {
      session,
      ask: (kind, fields) => session.engine.ask(kind, fields, signal),
      reveal: () => void (this.#panel.dataset.state = "current"),
      task: (action) => () => this.#attempt(action, signal),
    };
    await this.#attempt(async () => {
      if (!ran.signature) throw ran.problem;
      if (ran.signature.kind === "nothing") throw NO_GAME;
      await this.#showTrail(drawing);
      await VIEWS[work.view](drawing);
    }, signal);
  }

  /** Follows a change of the Lua state. Work that the user has stopped is not begun again. */
  follow() {
    if (this.#isStopped) this.#panel.dataset.state = "failed";
    else this.update();
  }

  /** @param {Work["view"]} chosen */
  #selectTab(chosen) {
    for (const view of NAMES) {
      const tab = find("button", `tab-${view}`);
      tab.ariaSelected = String(view === chosen);
      tab.tabIndex = view === chosen ? 0 : -1;
      const body = find("div", `view-${view}`);
      if (view !== chosen && body.contains(document.activeElement)) this.#panel.focus();
      body.hidden = view !== chosen;
    }
    this.#panel.setAttribute("aria-labelledby", `tab-${chosen}`);
  }

  /**
   * The moves from the start, each of which leads back to its position.
   * @param {Drawing} drawing
   */
  async #showTrail({ session, ask }) {
    const { path } = session.work;
    /** @param {string[]} names */
    const show = (names) => {
      const crumbs = ["Start", ...names].map((name, length) =>
        button(name, () => session.moveTo({ path: path.slice(0, length) }), {
          ariaCurrent: length === path.length ? "step" : null,
        }),
      );
      refill(find("nav", "trail"), ...(path.length > 0 ? crumbs : []));
    };
    try {
      show(path.length > 0 ? (await ask("position", placeOf(session.work))).trail : []);
    } catch (problem) {
      if (path === session.work.path) show([]);
      throw problem;
    }
  }

  /**
   * @param {() => Promise<void>} action
   * @param {AbortSignal} signal
   */
  async #attempt(action, signal) {
    if (signal.aborted) return;
    this.#clearProblem();
    this.#panel.ariaBusy = "true";
    this.#unfinished++;
    try {
      await action();
    } catch (problem) {
      if (!signal.aborted) this.#showProblem(problem);
    }
    if (!signal.aborted && --this.#unfinished === 0) this.#panel.ariaBusy = "false";
  }

  #clearProblem() {
    this.#isStopped = false;
    refill(this.#problem);
    for (const note of document.querySelectorAll(".complaint")) note.remove();
    for (const field of document.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
    this.#editor.markError(undefined);
  }

  /**
   * Shows a message at an argument's field, or at its range if the view is using that.
   * @param {number} index
   * @param {string} message
   * @returns {boolean} Whether there is such a field.
   */
  #complain(index, message) {
    const { work, names } = this.#session;
    const isRange = !find("div", "span").hidden && work.ranges[index];
    const field = document.getElementById(`${isRange ? "range" : "argument"}-${index}`);
    if (!field) return false;
    field.ariaInvalid = "true";
    field
      .closest(".field")
      ?.append(make("span", { className: "complaint", role: "alert" }, message));
    this.#showProblem(`The answer will follow once ${names[index]} is mended.`);
    return true;
  }

  /** @param {unknown} problem A string is advice, and no error. */
  #showProblem(problem) {
    const session = this.#session;
    const { isStopped, line, field } = problem instanceof EngineError ? problem : {};
    if (field !== undefined && this.#complain(field, messageOf(problem))) return;
    this.#isStopped = isStopped ?? false;
    const tone = isStopped || typeof problem === "string" ? "plain" : "error";
    const box = make("div", { className: `problem ${tone}` }, make("p", {}, messageOf(problem)));
    if (isStopped) {
      const again = () => (session.ran.problem ? session.run() : this.update());
      box.append(button("Start again", again));
    } else if (line !== undefined && session.work.rule === session.ran.rule) {
      this.#editor.markError(line);
      box.append(button(`Go to line ${line}`, () => this.#editor.goTo(line)));
    }
    this.#problem.replaceChildren(box);
    if (this.#panel.dataset.state === "stale") this.#panel.dataset.state = "failed";
  }
}
