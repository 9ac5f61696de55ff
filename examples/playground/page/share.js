// The Share dialog, and opening the link that the page was reached by.

/** @import { Session } from "./session.js" */
import { find, messageOf } from "./dom.js";
import { fromFragment, toFragment } from "./link.js";
import { notify } from "./notice.js";

/** @param {Session} session */
export function setUpSharing(session) {
  const field = find("input", "link");
  const copied = find("span", "copied");

  find("button", "share").onclick = async () => {
    if (session.work.rule !== session.ran.rule) session.run();
    try {
      field.value = new URL(`#${await toFragment(session.work)}`, location.href).href;
    } catch (problem) {
      return notify(`This work does not fit in a link: ${messageOf(problem)}.`);
    }
    copied.textContent = "";
    find("div", "left-out").hidden = session.entries.length === 0;
    find("pre", "left-out-entries").textContent = session.entries.join("\n");
    find("dialog", "sharing").showModal();
    field.select();
  };

  find("button", "copy").onclick = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      copied.textContent = "Copied.";
    } catch {
      copied.textContent = "The browser did not allow that. The link is selected for you to copy.";
    }
  };
}

/**
 * The work in the page's address, if there is any. It leaves the address, or a reload would undo
 * all that has been done since.
 */
export async function takeLinkedWork() {
  const fragment = location.hash.slice(1);
  if (!fragment) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    return await fromFragment(fragment);
  } catch (problem) {
    notify(`That link cannot be opened: ${messageOf(problem)}. Your own work is unchanged.`);
  }
}
