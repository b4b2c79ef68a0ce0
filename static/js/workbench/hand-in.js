// Handing in is final, so it sends the draft only when that is what the editor shows.

import { pack } from "./draft.js";
import { reveal } from "./editor.js";
import { showPane, showTab } from "./main.js";
import { current, discardUnfinished, drawn, root, session } from "./session.js";

const form = document.getElementById("hand-in");
const unfinished = document.getElementById("hand-in-unfinished");
const undrawn = document.getElementById("hand-in-undrawn");

const isUnfinished = () => Boolean(session.unfinished) || Object.keys(session.halfTyped).length > 0;

form.addEventListener("htmx:config:request", (event) => {
  unfinished.hidden = !isUnfinished();
  // An undo, or a draft taken up from another tab, has not reached the screen yet.
  undrawn.hidden = !unfinished.hidden || current(drawn().dataset.base) !== null;
  if (unfinished.hidden && undrawn.hidden) event.detail.ctx.request.body.set("draft", pack(session.draft));
  else event.preventDefault();
});

document.getElementById("show-unfinished").addEventListener("click", () => {
  const path = Object.keys(session.halfTyped)[0]?.split(".body.")[1];
  session.view.request = ""; // the one being edited
  showPane("build");
  showTab(session.unfinished ? "json" : "blocks");
  if (session.unfinished) root.querySelector(".bench-body").focus();
  else reveal(/^(messages\.\d+|tools|system)/.exec(path)?.[0] ?? "request", path);
});

document.getElementById("discard-unfinished").addEventListener("click", () => {
  discardUnfinished();
  form.querySelector(".primary").focus();
});

root.addEventListener("bench:changed", () => {
  if (!isUnfinished()) unfinished.hidden = true;
});
