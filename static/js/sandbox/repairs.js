// Repairs for the selected request, fetched after its verdict and applied as one step to undo.

import { drawn, revise, root, session, travel } from "../workbench/session.js";
import { ask, latest, noticeOf } from "../workbench/server.js";

const PAUSE = 300; // ms after a verdict, so that someone who is typing asks for none
const panel = document.getElementById("repairs");
const repaired = document.getElementById("repaired");
const fetchRepairs = latest(() => ask(panel.dataset.url));
let offered = {}; // the draft and the place that the panel is about, and what each button makes of that request
let timer;

const isCurrent = ({ draft, place }) => draft === session.draft && place === drawn().dataset.request;

function fill(content, about) {
  if (panel.contains(document.activeElement)) panel.parentElement.focus({ preventScroll: true });
  offered = about;
  if (typeof content === "string") panel.innerHTML = content;
  else panel.replaceChildren(content);
  panel.hidden = !panel.children.length;
  panel.ariaBusy = false;
  // One filled button at a time: the test is the next step only when no repair is left.
  repaired.querySelector("[data-dialog]").classList.toggle("primary", !about.requests?.length);
}

async function renew() {
  const about = { draft: session.draft, place: drawn().dataset.request };
  try {
    const { html, requests } = await fetchRepairs();
    if (isCurrent(about)) fill(html, { ...about, requests });
  } catch (fault) {
    fill(noticeOf(fault), {});
  }
}

export function offerRepairs(pause = 0) {
  clearTimeout(timer);
  if (isCurrent(offered)) return void (panel.ariaBusy = false);
  if (!document.getElementById("timeline-drawn").hasAttribute("data-has-findings")) return fill("", {});
  if (offered.place !== drawn().dataset.request) fill("", {});
  panel.ariaBusy = true;
  timer = setTimeout(renew, pause);
}

root.addEventListener("bench:changed", ({ detail: change }) => {
  clearTimeout(timer);
  if (change.type === "replace") fill("", {}); // even dimmed, another conversation's repair would mislead
  panel.ariaBusy = true;
  repaired.hidden = true;
});
root.addEventListener("bench:drawn", () => {
  if (repaired.dataset.place !== drawn().dataset.request) repaired.hidden = true;
  offerRepairs(document.activeElement.matches("#bench-root :is(textarea, input), #bench-json *") ? PAUSE : 0);
});

panel.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("[data-repair]");
  if (!button || clicks > 1 || !isCurrent(offered)) return;
  const { place, requests } = offered;
  revise(session.draft.requests.with(place, requests[button.dataset.repair]), place, { isRepair: true });
  repaired.dataset.place = place;
  repaired.hidden = false;
  document.getElementById("repaired-later").hidden = Number(place) === session.draft.requests.length - 1;
  repaired.querySelector("button").focus();
});

document.getElementById("undo-repair").addEventListener("click", ({ detail: clicks }) => {
  if (clicks > 1) return;
  panel.parentElement.focus();
  travel("undo");
});
