// Export, Share and Send take the draft, so they wait until it is what the editor shows.

import { discardUnfinished, isUnfinished, root } from "../workbench/session.js";
import { showUnfinished } from "../workbench/unfinished.js";

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("unfinished-dialog"));
let waiting = () => {};

/** @param {() => void} action */
export function whenFinished(action) {
  if (!isUnfinished()) return action();
  waiting = action;
  dialog.showModal();
}

document.getElementById("show-unfinished")?.addEventListener("click", () => {
  dialog.close();
  showUnfinished();
});
document.getElementById("discard-unfinished")?.addEventListener("click", discardUnfinished);

// It has been discarded, or the server has read it as a Python or JavaScript literal.
root?.addEventListener("bench:changed", () => {
  if (!dialog.open || isUnfinished()) return;
  dialog.close();
  waiting();
});
