// The JSON tab. This module and CodeMirror are fetched only when the tab is first opened.

import * as cm from "../../vendor/codemirror/codemirror.min.js";
import { isObject, parse, valueAt } from "./draft.js";
import { optionFor } from "./platform.js";
import { latest, noticeOf, requestsIn } from "./server.js";
import { drawn, edit, root, session, store } from "./session.js";

const PAUSE = 400; // ms without typing before the server reads what is not strict JSON
const LONGEST_TYPED = 200_000; // characters; a longer text is read that way only when it is pasted
const SDK_ARGUMENTS = ["betas", "extra_body", "extra_headers", "extra_query", "timeout"];
const panel = document.getElementById("bench-json");
const [host, note] = panel.children;
// In a shadow root CodeMirror adopts its style sheets, which the content security policy allows.
const shadow = host.attachShadow({ mode: "open" });
const view = new cm.EditorView({ root: shadow, parent: shadow });
let shown = {}; // the request in the editor, and its path in the draft
let timer;

const look = cm.EditorView.theme({
  "&": { height: "100%", fontSize: "14px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  "&.cm-editor .cm-content": { caretColor: "var(--text)" },
  "&.cm-editor .cm-gutters": { border: "0", background: "var(--panel)", color: "var(--secondary)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--inset)", outline: "1px solid var(--line-strong)" },
});
const colours = cm.HighlightStyle.define([
  { tag: cm.tags.propertyName, color: "var(--action)" },
  { tag: cm.tags.string, color: "light-dark(#0b6277, #7ccfe0)" },
  { tag: [cm.tags.number, cm.tags.bool, cm.tags.null], color: "var(--thinking)" },
]);
const extensions = [
  cm.json(), cm.lineNumbers(), cm.history(), cm.bracketMatching(), cm.indentOnInput(), cm.syntaxHighlighting(colours), look,
  cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
  cm.EditorView.contentAttributes.of({ "aria-label": panel.dataset.label, tabindex: "0" }),
  cm.EditorView.updateListener.of((update) => update.docChanged && typed(update)),
];

function faultyLine(state, error) {
  let offset = /position (\d+)/.exec(error.message)?.[1];
  // Not every browser's message, nor every one of Chromium's, says where.
  if (!offset) cm.ensureSyntaxTree(state, state.doc.length, 200)?.iterate({ enter: (node) => void (node.type.isError && (offset ??= node.from)) });
  return state.doc.lineAt(Math.min(offset ?? Infinity, state.doc.length)).number;
}

/** The envelope that the editor's text stands for, or else the words for why it stands for none. */
function read(state) {
  let value;
  try {
    value = parse(state.doc.toString());
  } catch (error) {
    return panel.dataset.unfinished.replace("{line}", faultyLine(state, error));
  }
  return envelopeOf(value);
}

function envelopeOf(value) {
  if (Array.isArray(value)) return { ...shown.request, body: { ...shown.request.body, messages: value } };
  if (!isObject(value)) return panel.dataset.notRequest;
  if (!isObject(value.body) || "messages" in value) return { ...shown.request, body: value };
  const { conversation_id } = shown.request; // the request stays in its conversation
  const { platform } = value;
  if (value.headers === null) return { conversation_id, platform, headers: null, body: value.body };
  if (!isObject(value.headers)) return { conversation_id, platform, body: value.body };
  // Only the headers that a rule reads: a pasted API key is neither stored nor sent.
  const headers = Object.entries(value.headers).map(([name, text]) => [name.toLowerCase(), text]);
  return { conversation_id, platform, headers: Object.fromEntries(headers.filter(([name]) => /^anthropic-(beta|version)$/.test(name))), body: value.body };
}

function replacesMost({ state, changes, transactions }) {
  let inserted = 0;
  changes.iterChangedRanges((from, to, start, end) => (inserted += end - start));
  return transactions.some((each) => each.isUserEvent("input.paste")) && inserted >= state.doc.length / 2;
}

/** The platform that an envelope names becomes the draft's. */
function accept({ platform, ...request }, typing) {
  note.textContent = "";
  shown.request = request;
  session.unfinished = shown.unfinished = null;
  const along = optionFor(platform) ? [{ type: "set", at: "platform", value: platform }] : [];
  edit({ type: "set", at: shown.base, value: request }, { typing, along });
}

const readOnServer = latest((text) => requestsIn("text", [new Blob([text])]).catch((fault) => ({ notice: noticeOf(fault) })));

/** Take a Python or JavaScript literal, a call, or JSON with a stray comma. A paste is rewritten as JSON; typing is left as typed. */
async function readLoosely(unfinished, isPaste) {
  const { requests = [], skipped = [], named = [], notice } = await readOnServer(unfinished.text);
  if (session.unfinished !== unfinished || shown.base !== unfinished.base) return;
  if (requests.length === 1 && !skipped.length) {
    const [{ headers, body }] = requests;
    const request = envelopeOf(headers !== undefined ? { headers, body } : Object.keys(body).join() === "messages" ? body.messages : body);
    accept({ ...request, platform: named[0] }, !isPaste);
    if (isPaste) rewrite();
  } else if (isPaste) {
    note.textContent = requests.length ? panel.dataset.notRequest : note.textContent || panel.dataset.notRequest;
    // The page may have a use for a whole log, or for an error message.
    root.dispatchEvent(new CustomEvent("bench:pasted", { detail: { requests, skipped, named, notice } }));
  }
}

/** A log, an error message or the arguments of an SDK call may be valid JSON too. */
function isPlainBody(body) {
  return body.messages?.every?.((message) => message?.role) && !SDK_ARGUMENTS.some((name) => name in body);
}

function typed(update) {
  clearTimeout(timer);
  const request = read(update.state);
  const isStrict = typeof request !== "string";
  const isPaste = replacesMost(update);
  if (isStrict && (!isPaste || isPlainBody(request.body))) return accept(request, true);
  note.textContent = isStrict ? "" : request;
  const unfinished = { base: shown.base, text: update.state.doc.toString() };
  session.unfinished = shown.unfinished = unfinished;
  store();
  if (isPaste || unfinished.text.length <= LONGEST_TYPED) timer = setTimeout(readLoosely, isPaste ? 0 : PAUSE, unfinished, isPaste);
}

function rewrite() {
  const { base, request, unfinished } = shown;
  const doc = unfinished?.base === base ? unfinished.text : JSON.stringify(request.body, null, 2);
  view.setState(cm.EditorState.create({ doc, extensions }));
  const reading = read(view.state);
  note.textContent = typeof reading === "string" ? reading : "";
}

/** Show the selected request, unless the editor's own text is where it came from. */
export function show() {
  const asDrawn = drawn().dataset.base;
  const base = valueAt(session.draft, asDrawn) ? asDrawn : `requests.${session.draft.requests.length - 1}`;
  const request = valueAt(session.draft, base);
  const { unfinished } = session;
  if (panel.hidden || (base === shown.base && request === shown.request && unfinished === shown.unfinished)) return;
  shown = { base, request, unfinished };
  rewrite();
}

root.addEventListener("bench:changed", show);
root.addEventListener("bench:drawn", show);
