// Handing in is final, so it sends the draft only when that is what the editor shows.

import { pack } from "./draft.js";
import { current, discardUnfinished, drawn, isUnfinished, root, session } from "./session.js";
import { showUnfinished } from "./unfinished.js";

/** @param {string} selector */
function element(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return found;
}

const unfinished = element("#hand-in-unfinished");
const undrawn = element("#hand-in-undrawn");

element("#hand-in").addEventListener("htmx:config:request", (event) => {
  unfinished.hidden = !isUnfinished();
  // An undo, or a draft taken up from another tab, has not reached the screen yet.
  undrawn.hidden = !unfinished.hidden || current(drawn()?.dataset.base) !== null;
  if (unfinished.hidden && undrawn.hidden) event.detail.ctx.request.body.set("draft", pack(session.draft));
  else event.preventDefault();
});

element("#show-unfinished").addEventListener("click", showUnfinished);

element("#discard-unfinished").addEventListener("click", () => {
  discardUnfinished();
  element("#hand-in .primary").focus();
});

root?.addEventListener("bench:changed", () => {
  if (!isUnfinished()) unfinished.hidden = true;
});
