// The timeline: choosing, adding and deleting requests, Send, and drawing the eye to what broke.

import { announce } from "../site.js";
import { selectRequest } from "../workbench/editor.js";
import { pack } from "../workbench/draft.js";
import { drawn, replace, revise, root, session } from "../workbench/session.js";
import { ask, noticeOf } from "../workbench/server.js";
import { whenFinished } from "./finished.js";

const STEP = 45; // ms from one row to the next as invalidation travels
const timeline = document.getElementById("timeline");
const sender = document.getElementById("send");
let wanted = null; // a selector for the row to bring into view once the page is drawn
let lastChanged = null;
let isSending = false;

export function showFaultNext() {
  wanted = '.strip-row[data-changed], .strip-row[data-outcome]:not([data-outcome="advice"])';
}

function select(place) {
  selectRequest(String(place));
  showFaultNext();
}

timeline.addEventListener("click", ({ target, clientX, detail: clicks }) => {
  const { requests } = session.draft;
  const place = Number(drawn().dataset.request);
  const control = target.closest("button, #chart");
  if (!control) return;
  if (control.dataset.select) return select(control.dataset.select);
  if (control.id === "chart") {
    const { left, width } = control.getBoundingClientRect();
    const places = control.dataset.places.split(" ");
    return select(places[Math.max(Math.floor(((clientX - left) / width) * control.dataset.slots), 0)] ?? places.at(-1));
  }
  if (!control.closest(".timeline-tools")) return;
  // Until the page has caught up, its selection may be a request that has moved or gone.
  if (clicks > 1 || root.matches(".is-checking")) return;
  if (control.id === "duplicate-request") revise(requests.toSpliced(place, 0, requests[place]), place + 1);
  else if (requests.length > 1) {
    revise(requests.toSpliced(place, 1), Math.max(place - 1, 0));
    announce(root.dataset.deleted);
  }
});

document.getElementById("grouping").addEventListener("click", ({ target }) => {
  if (!target.closest("#one-conversation")) return;
  document.getElementById("bench-result").focus({ preventScroll: true });
  replace(pack({ ...session.draft, one_conversation: true }));
  showFaultNext();
});

async function send() {
  isSending = true;
  const asked = session.draft;
  try {
    const { record, request } = await ask(sender.action, new FormData(sender));
    if (session.draft !== asked) return;
    revise([...asked.requests.with(-1, { ...asked.requests.at(-1), ...record }), request], asked.requests.length);
    wanted = ".bench-strip .strip-row:last-child";
    announce(sender.dataset.sent);
  } catch (fault) {
    document.getElementById("page-alert").replaceChildren(noticeOf(fault));
  } finally {
    isSending = false;
  }
}

sender.addEventListener("submit", (event) => {
  event.preventDefault();
  if (isSending || (event.submitter?.ariaDisabled === "true" && !root.matches(".is-checking"))) return;
  whenFinished(send);
});

/** From the first change downwards, each row's rail goes from solid to what it now is. */
function invalidate(changed) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (let row = changed, delay = 0; row; row = row.nextElementSibling, delay += STEP) {
    row.animate({ backgroundColor: "color-mix(in srgb, var(--warn) 16%, var(--panel))", offset: 0.3 }, { delay, duration: 400 });
    if (row.dataset.cache) row.animate({ backgroundColor: "var(--action)", offset: 0 }, { delay, duration: 200, fill: "backwards", pseudoElement: "::before" });
  }
}

root.addEventListener("bench:drawn", () => {
  const changed = drawn().querySelector(".strip-row[data-changed]");
  const name = changed && `${drawn().dataset.request} ${changed.dataset.path}`;
  if (changed && name !== lastChanged) invalidate(changed);
  lastChanged = name;
  if (wanted) drawn().querySelector(wanted)?.scrollIntoView({ block: "nearest" });
  wanted = null;
});
