// Starts the workbench, and wires up what surrounds the editor: panes, tabs, history, presets and links.

import { isTyping } from "../site.js";
import "./drag.js";
import { reveal } from "./editor.js";
import { drawn, refresh, replace, resume, root, session, travel, warn } from "./session.js";
import { inflate } from "./storage.js";

const json = document.getElementById("bench-json");

function press(attribute, name) {
  for (const button of root.querySelectorAll(`[${attribute}]`)) button.ariaPressed = button.getAttribute(attribute) === name;
}

export function showPane(name) {
  root.dataset.pane = name;
  press("data-to-pane", name);
}

function showJson() {
  // A request that has been sent is shown as a strip in every tab.
  json.hidden = session.view.tab !== "json" || drawn().hasAttribute("data-sent");
  if (!json.hidden) import("./json-tab.js").then((tab) => tab.show(), () => warn(json.dataset.unavailable));
}

export function showTab(name) {
  session.view.tab = root.dataset.view = name;
  press("data-tab", name);
  showJson();
  refresh();
}

async function openLink() {
  const encoded = root.hasAttribute("data-links") && /^#draft=(.*)/.exec(location.hash)?.[1];
  if (!encoded) return;
  // Off the address at once: a reload must bring back the edited draft, not the link's.
  history.replaceState(null, "", location.pathname + location.search);
  try {
    replace(await inflate(encoded));
    showPane("build");
  } catch {
    warn(root.dataset.badLink);
  }
}

function click(event) {
  const control = event.target.closest("[data-to-pane], [data-tab], [data-history], [data-load], .bench [data-show]");
  if (!control) return;
  const { toPane, tab, history: direction, load, show } = control.dataset;
  if (toPane) showPane(toPane);
  else if (tab) showTab(tab);
  else if (direction === "reset") replace();
  else if (direction) travel(direction);
  else {
    event.preventDefault();
    showPane("build");
    if (!control.checkVisibility()) root.querySelector(".bench-body").focus();
    if (load) return replace(load);
    showTab("blocks");
    reveal(control.hash.replace("#bench-", ""), show);
  }
}

document.addEventListener("click", click, { capture: true });
root.addEventListener("bench:drawn", showJson);
root.addEventListener("keydown", (event) => {
  const inField = isTyping({ composedPath: () => event.composedPath() });
  if (inField || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  travel(event.shiftKey ? "redo" : "undo");
});

document.addEventListener("htmx:after:swap", () => {
  const arrival = document.querySelector("[data-load-now]");
  if (!arrival) return;
  const packed = arrival.dataset.loadNow;
  delete arrival.dataset.loadNow;
  replace(packed);
});

await resume();
await openLink();
if (session.unfinished) showTab("json");
addEventListener("hashchange", openLink);
root.classList.add("is-ready");
