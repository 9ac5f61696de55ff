// Loads the engine, and joins the parts of the page.

/** @import { Section } from "../gallery/sections.js" */
/** @import { Work } from "./work.js" */
import { Engine } from "../engine/client.js";
import { Arguments } from "./arguments.js";
import { Console } from "./console.js";
import { find, messageOf, showTop } from "./dom.js";
import { Editor } from "./editor.js";
import { setUpGallery } from "./gallery.js";
import { notify } from "./notice.js";
import { Results } from "./results.js";
import { Session } from "./session.js";
import { setUpSharing, takeLinkedWork } from "./share.js";
import { Status } from "./status.js";
import { loadCurrent } from "./storage.js";
import { setUpTheme } from "./theme.js";
import { BLANK, LONGEST_TITLE } from "./work.js";

const LOST_STATE = "Lua had to be restarted, so the variables that were set here are gone.";

/** @param {string} name */
async function fetchFile(name) {
  if (location.protocol === "file:") throw new Error("it must be opened through a web server");
  const response = await fetch(name).catch(() => undefined);
  if (!response?.ok) throw new Error(`${name} did not load`);
  return response;
}

async function loadModule() {
  const bytes = await (await fetchFile("nimber.wasm")).arrayBuffer();
  return WebAssembly.compile(bytes).catch((problem) => {
    const reason = "it needs a browser whose WebAssembly has SIMD and exceptions";
    throw new Error(`${reason} (${messageOf(problem)})`);
  });
}

/**
 * @param {WebAssembly.Module} module
 * @param {Blob} script
 * @param {Section[]} sections
 */
async function start(module, script, sections) {
  const status = new Status(() => engine.stop());
  const engine = new Engine(module, script, {
    print: (text) => output.write("printed", text),
    working: (kind) => status.working(kind),
    progress: (progress) => status.progress(progress),
    lostState() {
      output.write("note", LOST_STATE);
      if (session.entries.splice(0).length > 0) results.follow();
    },
  });
  const session = new Session(engine);
  const output = new Console(session, () => results.follow());
  const editor = new Editor(find("div", "editor"), {
    run: () => session.run(),
    edit(rule) {
      session.record({ rule, edited: rule !== session.ran.rule });
      showHeading();
    },
  });
  const fields = new Arguments(session);
  const results = new Results(session, editor);
  const title = find("input", "title");

  function showHeading() {
    find("span", "edited").hidden = session.work.rule === session.ran.rule;
    document.title = `${session.work.title || BLANK.title} · nimber`;
  }

  /** @type {(work: Work, id?: string) => void} */
  function open(work, id) {
    title.value = work.title;
    editor.open(work.rule);
    output.clear();
    session.open(work, id);
  }

  session.onChange = () => {
    showHeading();
    fields.update();
    results.update();
  };
  title.maxLength = LONGEST_TITLE;
  title.oninput = () => {
    session.record({ title: title.value });
    showHeading();
  };
  find("button", "run").onclick = () => {
    session.run();
    // On a phone the answer is above the editor.
    showTop();
  };
  setUpGallery(sections, { open, forget: (id) => session.forget(id) });
  setUpSharing(session);
  addEventListener("hashchange", async () => {
    const work = await takeLinkedWork();
    if (work) open(work);
  });

  const linked = await takeLinkedWork();
  const saved = linked ? undefined : loadCurrent();
  open(linked ?? saved?.work ?? { ...BLANK, ...sections[0].entries[0].work }, saved?.id);
}

setUpTheme();
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.onmousedown = ({ target }) => target === dialog && dialog.close();
}
Promise.all([
  loadModule(),
  fetchFile("worker.js").then((response) => response.blob()),
  fetchFile("gallery.json").then((response) => response.json()),
])
  .then(([module, script, sections]) => start(module, script, sections))
  .then(
    () => document.body.classList.add("ready"),
    (problem) => notify(`The page cannot start: ${messageOf(problem)}.`),
  )
  .finally(() => find("p", "loading").remove());
