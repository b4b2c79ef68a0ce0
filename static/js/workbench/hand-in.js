// Handing in is final, so it sends the draft only when that is what the editor shows.

import { pack } from "./draft.js";
import { reveal } from "./editor.js";
import { showPane, showTab } from "./main.js";
import { current, discardUnfinished, drawn, root, session } from "./session.js";

/** @param {string} selector */
function element(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return found;
}

const unfinished = element("#hand-in-unfinished");
const undrawn = element("#hand-in-undrawn");

const isUnfinished = () => Boolean(session.unfinished) || Object.keys(session.halfTyped).length > 0;

element("#hand-in").addEventListener("htmx:config:request", (event) => {
  unfinished.hidden = !isUnfinished();
  // An undo, or a draft taken up from another tab, has not reached the screen yet.
  undrawn.hidden = !unfinished.hidden || current(drawn()?.dataset.base) !== null;
  if (unfinished.hidden && undrawn.hidden) event.detail.ctx.request.body.set("draft", pack(session.draft));
  else event.preventDefault();
});

element("#show-unfinished").addEventListener("click", () => {
  const path = Object.keys(session.halfTyped)[0]?.split(".body.")[1];
  session.view.request = ""; // the one being edited
  showPane("build");
  showTab(session.unfinished ? "json" : "blocks");
  if (session.unfinished) element(".bench-body").focus();
  else reveal(/^(messages\.\d+|tools|system)/.exec(path)?.[0] ?? "request", path);
});

element("#discard-unfinished").addEventListener("click", () => {
  discardUnfinished();
  element("#hand-in .primary").focus();
});

root?.addEventListener("bench:changed", () => {
  if (!isUnfinished()) unfinished.hidden = true;
});
