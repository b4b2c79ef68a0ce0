// JSON or a number that has been typed but does not parse yet, and so is no part of the draft.

import { reveal } from "./editor.js";
import { showPane, showTab } from "./main.js";
import { root, session } from "./session.js";

export function showUnfinished() {
  /** @type {{base: string} | null} */
  const inJsonTab = /** @type {any} */ (session.unfinished);
  const [base, path] = (inJsonTab?.base ?? Object.keys(session.halfTyped)[0]).split(".body.");
  session.view.request = String(Number(root?.dataset.sentCount) + Number(base.split(".")[1]));
  showPane("build");
  showTab(inJsonTab ? "json" : "blocks");
  if (inJsonTab) /** @type {HTMLElement | null} */ (document.querySelector(".bench-body"))?.focus();
  else reveal(/^(messages\.\d+|tools|system)/.exec(path)?.[0] ?? "request", path);
}
