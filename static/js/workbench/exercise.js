// A draft that has passed, or that began as the solution, says so in `origin`. The mark goes wherever the draft does:
// through edits, undo, storage and other tabs. Only Reset starts one without it. tutorial/learning/tries.py reads it.

import { pack, unpack } from "./draft.js";
import "./main.js";
import { isFromOtherTab, replace, root, session, store } from "./session.js";

root?.addEventListener("bench:drawn", () => {
  // The tab that made the edit marks it. A mark from here could reach that tab before its repair is recorded.
  if (session.draft.origin || isFromOtherTab() || document.querySelector("#goals [data-met=false]")) return;
  session.draft = { ...session.draft, origin: "passed" };
  store();
});

// A device that has no draft of its own opens on the repair in the record.
const repair = document.getElementById("repaired")?.dataset.repair;
const hasHistory = root?.querySelector("[data-history=undo][aria-disabled=false], [data-history=redo][aria-disabled=false]");
if (repair && !hasHistory && pack(session.draft) === pack(unpack(root?.dataset.start))) replace(repair);
