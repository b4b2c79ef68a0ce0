// The draft with its history, and the round trip that has the server check and draw it.

import { apply, follow, pack, unpack } from "./draft.js";
import { loadLatest, loadNewest, save } from "./storage.js";
import { noteHeld, tellOtherTabs, watchOtherTabs } from "./tabs.js";

const PAUSE = 150; // ms without typing before a check
const LONGEST_PAUSE = 1000;
const RETRY = 2000;
const LONG_DRAFT = 50_000;
const UNDO_STEPS = 200;
const STORED_HISTORY = 1_000_000; // characters each way, beyond the nearest step
const REPLACE = { type: "replace" };
const OTHER_TAB = Symbol(); // what is taken up from there is one step to undo, like a run of typing

export const root = document.getElementById("bench-root");
export const drawn = () => document.getElementById("bench-drawn");
const { key: name, version } = root.dataset;
// The draft is stored under the first name, and may have been begun under another.
const keys = [name, ...JSON.parse(root.dataset.otherKeys ?? "[]")].map((each) => (version ? `${each}:${version}` : each));
const [key] = keys;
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
let isTakenUp = false; // from another tab, whose steps to undo are stored in place of this one's
let otherTabsDraft;
let start; // the preset or link that a reset returns to, if not the page's own draft
let isUnsaved = false;
let isStoreDue = false;
let isEdited = false; // since the page was last drawn. Taking up a stored draft is no edit, nor is undo or redo.
let storedEdit; // a draft that was stored as an edit, whose page may have been left before its check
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

const hasUnfinished = ({ unfinished, halfTyped }) => Boolean(unfinished) || Object.keys(halfTyped ?? {}).length > 0;
export const isUnfinished = () => hasUnfinished(session);

// A draft that is `following` a practice URL holds its calls, perhaps `repaired`. Any other edit makes it the person's own.
const asOwn = ({ following, repaired, ...draft }) => draft;
const isOwn = (step) => !step.draft.following || hasUnfinished(step);
const isReplaceable = () => !isOwn(session) && !session.draft.repaired;

/** The nearest steps of a stack, packed. A reload may make undo skip an agent's calls, but none of the person's own work. */
function nearest(stack) {
  const steps = [];
  let room = STORED_HISTORY;
  let hasOwn = false;
  for (const step of stack.toReversed()) {
    if (hasOwn && room < 0) break;
    const draft = pack(step.draft);
    const isFree = !steps.length || (!hasOwn && isOwn(step));
    hasOwn ||= isOwn(step);
    if (!isFree) room -= draft.length;
    if (isFree || room >= 0) steps.unshift({ ...step, draft });
  }
  return steps;
}

export function store() {
  isStoreDue = isTakenUp = false;
  stored = pack(session.draft);
  noteHeld(key, stored);
  const history = { undo: nearest(stacks.undo), redo: nearest(stacks.redo) };
  const record = { ...state(), ...history, draft: stored, start, isEdited: isEdited || session.draft === storedEdit };
  save(key, { ...record, savedAt: Date.now() }).then(() => tellOtherTabs(key), () => {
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
  const resumed = session.draft === storedEdit && !isFromOtherTab(); // that tab sends its own edit
  const values = { ...view, open: open?.split(".body.")[1] ?? "", draft: pack(session.draft), edited: isEdited, resumed, origin: session.draft.origin ?? "" };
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
  if (notice.textContent === root.dataset.otherTab) warn("");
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

/** The changes that go `along` with it only set values, and are undone with it. */
export function edit(change, { typing = false, along = [] } = {}) {
  remember(typing && change.at);
  const isOverwritten = (path) => /set|remove/.test(change.type) && `${path}.`.startsWith(`${change.at}.`);
  const kept = Object.entries(session.halfTyped).map(([path, text]) => [!isOverwritten(path) && follow(path, change), text]);
  const draft = [change, ...along].reduce((before, each) => apply(before, each), asOwn(session.draft));
  commit({ draft, halfTyped: Object.fromEntries(kept.filter(([path]) => path)) }, change, typing);
  // A long draft is stored at the next pause, or on leaving: storing it at each key would be felt.
  if (typing && stored?.length > LONG_DRAFT) isStoreDue = true;
  else store();
}

function swap(step, request = "") {
  Object.assign(session.view, { request, focus: "", open: null });
  commit(step, REPLACE);
}

function show(draft, request) {
  remember(null);
  swap({ draft }, request);
}

export function revise(requests, selected, { isRepair = false } = {}) {
  const draft = isRepair && session.draft.following ? { ...session.draft, repaired: true } : asOwn(session.draft);
  show({ ...draft, requests }, selected);
  store();
}

/** Show an agent's calls, open on the latest. Fewer of the same are no step to undo, so that what they displaced stays near. */
export function followCalls(draft) {
  if (!isReplaceable() || (draft.following && draft.following !== session.draft.following)) remember(null);
  start = pack(draft);
  swap({ draft }, String(draft.requests.length - 1));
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
  show(session.draft, session.view.request);
  store();
}

export function travel(direction) {
  if (!stacks[direction].length) return;
  if (notice.textContent === root.dataset.edited) warn("");
  stacks[direction === "undo" ? "redo" : "undo"].push(state());
  typingAt = null;
  const earlier = stacks[direction].pop();
  if (earlier.draft.requests.length !== session.draft.requests.length) session.view.request = "";
  const wasEdited = isEdited;
  commit(earlier, REPLACE);
  isEdited = wasEdited;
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

const typedIn = ({ unfinished, halfTyped }) => JSON.stringify([unfinished, halfTyped]);

export const isFromOtherTab = () => session.draft === otherTabsDraft;

/** Take up what another tab has stored, and say so. What this tab had is one undo away. */
async function takeUp() {
  const [asked, typed] = [revision, typedIn(session)];
  const record = await loadNewest(keys);
  if (!record || isUnsaved || isStoreDue || asked !== revision || typed !== typedIn(session)) return;
  if (record.draft !== (stored ?? pack(session.draft)) || typedIn(record) !== typed) {
    ({ draft: stored, start } = record);
    const draft = unpack(stored);
    const isMoreCalls = isReplaceable() && draft.following === session.draft.following;
    if (!isMoreCalls) remember(OTHER_TAB);
    swap({ ...record, draft }, draft.following && String(draft.requests.length - 1));
    isEdited = false;
    isTakenUp = true;
    otherTabsDraft = draft;
    storedEdit = record.isEdited && draft;
    noteHeld(key, stored);
    if (!isMoreCalls) warn(root.dataset.otherTab);
  }
  if (isTakenUp && document.hasFocus()) store();
}

/** Open the stored draft, and from then on watch for other tabs' changes to it. */
export async function resume() {
  const record = await loadNewest(keys);
  watchOtherTabs(key, takeUp);
  if (stored !== undefined) return; // the person was quicker
  if (!record) return version && offerEarlier();
  ({ draft: stored, start } = record);
  if (stored !== pack(session.draft)) show(unpack(stored));
  isEdited = false;
  storedEdit = record.isEdited && session.draft;
  restoreHistory(record);
  Object.assign(session, { unfinished: record.unfinished, halfTyped: record.halfTyped });
  if (noteHeld(key, stored) && isOwn(session)) warn(root.dataset.otherTab);
}

source.addEventListener("htmx:after:request", (event) => {
  if (event.detail.ctx.revision !== revision) event.preventDefault();
});

source.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.response.status === 503 && ctx.revision === revision) timer = setTimeout(send, RETRY); // the server is busy
  if (ctx.response.status !== 200) return;
  roundTrip = performance.now() - ctx.started;
  undrawn = [];
  if (ctx.revision === revision) isEdited = false; // else an edit came during the swap, and is yet to be sent
  Object.assign(session.view, { request: drawn().dataset.request, focus: drawn().dataset.focus });
  root.classList.remove("is-checking");
  emit("drawn");
});

// The page says that the connection is lost. The draft is safe here, so keep asking until it is back.
source.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx?.revision === revision) timer = setTimeout(send, RETRY);
});
