// Handing in is final, so it sends the draft only when that is what the editor shows.

import { pack, unpack } from "./draft.js";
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
const untouched = element("#hand-in-untouched");
const starters = JSON.parse(untouched.dataset.starters ?? "[]").map(unpack).map(pack);

element("#hand-in").addEventListener("htmx:config:request", (event) => {
  unfinished.hidden = !isUnfinished();
  // An undo, or a draft taken up from another tab, has not reached the screen yet.
  undrawn.hidden = !unfinished.hidden || current(drawn()?.dataset.base) !== null;
  const { request, sourceEvent } = event.detail.ctx;
  const [draft, isOnScreen] = [pack(session.draft), unfinished.hidden && undrawn.hidden];
  // The click may have been meant for the repair before, whose button was in the same place.
  untouched.hidden = !isOnScreen || !starters.includes(draft) || sourceEvent.submitter === element("#hand-in-anyway");
  if (isOnScreen && untouched.hidden) request.body.set("draft", draft);
  else event.preventDefault();
});

element("#show-unfinished").addEventListener("click", showUnfinished);

element("#discard-unfinished").addEventListener("click", () => {
  discardUnfinished();
  element("#hand-in .primary").focus();
});

root?.addEventListener("bench:changed", () => {
  if (!isUnfinished()) unfinished.hidden = true;
  untouched.hidden = true;
});
