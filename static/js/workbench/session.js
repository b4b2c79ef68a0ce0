// The draft with its history, and the round trip that has the server check and draw it.

import { apply, follow, pack, unpack } from "./draft.js";
import { load, loadLatest, save } from "./storage.js";

const PAUSE = 150; // ms without typing before a check
const LONGEST_PAUSE = 1000;
const RETRY = 2000;
const LONG_DRAFT = 50_000;
const UNDO_STEPS = 200;
const STORED_HISTORY = 1_000_000; // characters each way, beyond the nearest step
const REPLACE = { type: "replace" };

export const root = document.getElementById("bench-root");
export const drawn = () => document.getElementById("bench-drawn");
const { key: name, version } = root.dataset;
const key = version ? `${name}:${version}` : name;
const source = document.getElementById("bench-check");
const notice = document.getElementById("bench-notice");

export const session = {
  draft: unpack(root.dataset.start),
  unfinished: null, // {base, text}: what the JSON tab holds while it does not parse
  halfTyped: {}, // the same for fields, by path
  view: { request: drawn().dataset.request, open: null, focus: drawn().dataset.focus, tab: "blocks" },
};
const stacks = { undo: [], redo: [] };
let undrawn = []; // edits made since the page was last drawn
let typingAt = null;
let stored; // the packed draft as this tab last read or wrote it
let start; // the preset or link that a reset returns to, if not the page's own draft
let isUnsaved = false;
let isStoreDue = false;
let isEdited = false; // since the page was last drawn. Taking up a stored draft is no edit.
let revision = 0;
let roundTrip = 0;
let timer;

const emit = (name, detail) => root.dispatchEvent(new CustomEvent(`bench:${name}`, { detail, bubbles: true }));

export function warn(words) {
  notice.textContent = words;
  notice.hidden = !words;
}

/** Where a path read from the page points now. The page is older than the draft until the next reply arrives. */
export const current = (path) => undrawn.reduce(follow, path);

/** The nearest steps of a stack, packed. None is left out in between, so a reload never makes undo skip. */
function nearest(stack) {
  const steps = [];
  let room = STORED_HISTORY;
  for (const step of stack.toReversed()) {
    const draft = pack(step.draft);
    if (steps.length && (room -= draft.length) < 0) break;
    steps.unshift({ ...step, draft });
  }
  return steps;
}

export function store() {
  isStoreDue = false;
  stored = pack(session.draft);
  const history = { undo: nearest(stacks.undo), redo: nearest(stacks.redo) };
  save(key, { ...state(), ...history, draft: stored, start, savedAt: Date.now() }).catch(() => {
    isUnsaved = true;
    warn(root.dataset.unsaved);
  });
}

const catchUp = () => isStoreDue && store();
document.addEventListener("visibilitychange", catchUp);
addEventListener("beforeunload", catchUp);

function send() {
  catchUp();
  const { open, ...view } = session.view;
  const values = { ...view, open: open?.split(".body.")[1] ?? "", draft: pack(session.draft), edited: isEdited };
  htmx.ajax("POST", source.action, { source, swap: "none", values, revision, started: performance.now() });
}

/** Ask for a new drawing. From now on, every reply to an earlier question is out of date. */
export function refresh({ typing = false } = {}) {
  revision += 1;
  root.classList.add("is-checking");
  clearTimeout(timer);
  // A long conversation waits longer, so that checks do not pile up on the server.
  timer = setTimeout(send, typing ? Math.min(Math.max(PAUSE, roundTrip), LONGEST_PAUSE) : 0);
}

const state = () => ({ draft: session.draft, unfinished: session.unfinished, halfTyped: session.halfTyped });

function showHistory() {
  for (const [name, stack] of Object.entries(stacks)) root.querySelector(`[data-history=${name}]`).ariaDisabled = !stack.length;
}

function commit({ draft, unfinished = null, halfTyped = {} }, change, typing) {
  Object.assign(session, { draft, unfinished, halfTyped });
  isEdited = true;
  if (change !== REPLACE) session.view.open = follow(session.view.open, change);
  if (change.type !== "set") undrawn.push(change);
  showHistory();
  emit("changed", change);
  refresh({ typing });
}

function remember(typing) {
  // A run of typing in one field is one step to undo.
  if (!typing || typing !== typingAt) stacks.undo = [...stacks.undo.slice(1 - UNDO_STEPS), state()];
  stacks.redo = [];
  typingAt = typing;
}

export function edit(change, { typing = false } = {}) {
  remember(typing && change.at);
  const isOverwritten = (path) => /set|remove/.test(change.type) && `${path}.`.startsWith(`${change.at}.`);
  const kept = Object.entries(session.halfTyped).map(([path, text]) => [!isOverwritten(path) && follow(path, change), text]);
  commit({ draft: apply(session.draft, change), halfTyped: Object.fromEntries(kept.filter(([path]) => path)) }, change, typing);
  // A long draft is stored at the next pause, or on leaving: storing it at each key would be felt.
  if (typing && stored?.length > LONG_DRAFT) isStoreDue = true;
  else store();
}

function show(draft, request = "") {
  remember(null);
  Object.assign(session.view, { request, focus: "", open: null });
  commit({ draft }, REPLACE);
}

export function revise(requests, selected) {
  show({ ...session.draft, requests }, selected);
  store();
}

/** Swap the whole draft for a packed one, or reset it. */
export function replace(packed = start ?? root.dataset.start) {
  const draft = unpack(packed);
  if (root.hasAttribute("data-links")) start = packed;
  show(draft);
  store();
}

/** Drop whatever has been typed but does not parse. Undo brings it back. */
export function discardUnfinished() {
  show(session.draft);
  store();
}

export function travel(direction) {
  if (!stacks[direction].length) return;
  if (notice.textContent === root.dataset.edited) warn("");
  stacks[direction === "undo" ? "redo" : "undo"].push(state());
  typingAt = null;
  const earlier = stacks[direction].pop();
  if (earlier.draft.requests.length !== session.draft.requests.length) session.view.request = "";
  commit(earlier, REPLACE);
  store();
}

/** A draft of an earlier version of the exercise may no longer fit it, so it waits one undo away. */
async function offerEarlier() {
  const earlier = await loadLatest(`${name}:`).catch(() => null); // the first save will say so
  const { draft } = session;
  if (!earlier || earlier.draft === pack(draft)) return;
  session.draft = unpack(earlier.draft);
  show(draft);
  store();
  warn(root.dataset.edited);
}

/** A record from 0.1.0 has no steps: only the draft that was last `replaced`, and the one that took its place. */
function restoreHistory({ draft, replaced, undo, redo = [] }) {
  const displaced = replaced ? [replaced, start ?? root.dataset.start] : [];
  undo ??= displaced.filter((packed) => pack(unpack(packed)) !== draft).map((packed) => ({ draft: packed }));
  for (const [name, steps] of Object.entries({ undo, redo })) stacks[name] = steps.map((step) => ({ ...step, draft: unpack(step.draft) }));
  showHistory();
}

/** Take up the stored draft, if it is not the one that this tab knows: after a reload, or after edits in another tab. */
export async function resume() {
  const asked = revision;
  const record = await load(key);
  const isOpening = stored === undefined;
  if (!record && isOpening && version) return offerEarlier();
  if (!record || record.draft === stored || isUnsaved || isStoreDue || (asked !== revision && !isOpening)) return;
  ({ draft: stored, start } = record);
  if (stored !== pack(session.draft)) show(unpack(stored));
  isEdited = false;
  if (isOpening) restoreHistory(record);
  Object.assign(session, { unfinished: record.unfinished, halfTyped: record.halfTyped });
}

source.addEventListener("htmx:after:request", (event) => {
  if (event.detail.ctx.revision !== revision) event.preventDefault();
});

source.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.response.status === 503 && ctx.revision === revision) timer = setTimeout(send, RETRY); // the server is busy
  if (ctx.response.status !== 200) return;
  roundTrip = performance.now() - ctx.started;
  undrawn = [];
  isEdited = false;
  Object.assign(session.view, { request: drawn().dataset.request, focus: drawn().dataset.focus });
  root.classList.remove("is-checking");
  emit("drawn");
});

// The page says that the connection is lost. The draft is safe here, so keep asking until it is back.
source.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx?.revision === revision) timer = setTimeout(send, RETRY);
});
