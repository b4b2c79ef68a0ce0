// The Blocks tab: turns what happens to the server's controls into edits, and keeps the focus where the user is working.

import { announce } from "../site.js";
import { highlight } from "../strip.js";
import { asList, parse, place, valueAt } from "./draft.js";
import { respellings } from "./platform.js";
import { current, drawn, edit, refresh, root, session, store } from "./session.js";

const TYPED = "textarea[data-edit], input[data-edit]:not([type=checkbox])";
const SKIP = "hx-morph-skip"; // htmx leaves such a field as the user has it
const body = root.querySelector(".bench-body");
let afterDrawing = null;
let lastFocused = null;

const itemAt = (path) => body.querySelector(`[data-item="${path}"]`);
const rowAt = (path) => `${drawn().dataset.base}.body.${path}`;
const listAt = (path) => asList(valueAt(session.draft, path));

/** The value that a control stands for; undefined means that the field is left out. */
function read(field, at) {
  const { edit: kind, unset } = field.dataset;
  if (kind === "member") {
    const others = String(valueAt(session.draft, at) ?? "").split(",").map((name) => name.trim()).filter((name) => name && name !== field.value);
    return [...others, ...(field.checked ? [field.value] : [])].join(",") || undefined;
  }
  if (unset && !field.value) return undefined;
  if (kind === "line" || kind === "text") return field.value;
  if (kind === "number" && !/^\s*-?[\d.]+\s*$/.test(field.value)) throw new SyntaxError("Not a number.");
  return parse(field.value);
}

export function selectRequest(request) {
  Object.assign(session.view, { request, open: null, focus: "" });
  refresh();
}

function input({ target: field }) {
  if (field.id === "bench-timeline") return selectRequest(field.value);
  const at = field.dataset.edit && current(field.dataset.at);
  if (!at) return;
  const typing = field.matches(TYPED);
  if (typing) field.setAttribute(SKIP, "");
  let value;
  try {
    value = read(field, at);
  } catch {
    field.classList.add("is-unfinished");
    session.halfTyped = { ...session.halfTyped, [at]: field.value };
    return store();
  }
  field.classList.remove("is-unfinished");
  const along = at === "platform" ? respellings(value) : [];
  edit({ type: "set", at: value === undefined && field.dataset.unset ? current(field.dataset.unset) : at, value }, { typing, along });
}

function keepInView(at) {
  const message = /messages\.\d+/.exec(at);
  if (message && !itemAt(rowAt(message[0]))) session.view.focus = message[0];
}

function insert(at, value) {
  edit({ type: "insert", at, value });
  if (at.split(".").at(-2) === "messages") session.view.open = at;
  keepInView(at);
  afterDrawing = () => {
    const field = itemAt(at)?.querySelector(TYPED) ?? itemAt(at)?.querySelector("button");
    field?.focus();
    field?.select?.();
  };
}

function remove(at) {
  const [list, index] = place(at);
  edit({ type: "remove", at });
  announce(root.dataset.deleted);
  afterDrawing = () => (itemAt(at) ?? itemAt(`${list}.${index - 1}`))?.querySelector(".strip-line, [data-grip]").focus();
}

/** Move the item that was drawn at `path`; `destination` maps its present position to the new one. */
export function move(path, destination) {
  const at = current(path);
  if (!at) return;
  const [list, index] = place(at);
  const to = destination(index);
  if (to === index || !(to >= 0 && to < listAt(list).length)) return;
  edit({ type: "move", at, to });
  keepInView(`${list}.${to}`);
  announce(`${root.dataset.moved} ${to}`);
  afterDrawing = () => itemAt(`${list}.${to}`)?.querySelector("[data-grip]").focus();
}

function act(button) {
  button.focus(); // Safari leaves the focus in the field when a button is clicked
  const { do: action, index, value } = button.dataset;
  const path = button.dataset.at ?? button.closest("[data-item]").dataset.item;
  const at = current(index ? `${path}.${index}` : path);
  if (!at) return;
  if (action === "remove") remove(at);
  else if (action === "insert") insert(index ? at : `${at}.${listAt(at).length}`, parse(value));
  else edit({ type: action === "restore" ? "insert" : "set", at, value: parse(value) });
}

/** Open a finding's row and highlight its block. */
export function reveal(row, path) {
  Object.assign(session.view, { open: rowAt(row), focus: row });
  afterDrawing = () => {
    const element = document.getElementById(`bench-${row}`);
    if (element) highlight(element, path);
  };
  refresh();
}

function click({ target, detail: clicks }) {
  const button = target.closest("[data-do], [data-open], [data-unfold], [data-select]");
  if (!button) return;
  const { do: action, unfold, select } = button.dataset;
  if (action) {
    // The second half of a double click would land on whatever has taken the first one's place.
    if (clicks < 2) act(button);
    return;
  }
  if (select) return selectRequest(select);
  if (unfold) {
    session.view.focus = unfold;
    afterDrawing = () => document.getElementById(`bench-open-${unfold}`)?.focus();
  } else {
    const row = current(rowAt(button.parentElement.dataset.path));
    session.view.open = row === session.view.open ? null : row;
  }
  refresh();
}

function arrowKeys(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const item = event.target.closest("[data-item]");
  if (!step || !item || !event.target.matches(event.altKey ? "[data-grip], [data-open]" : "[data-grip]")) return;
  event.preventDefault();
  move(item.dataset.item, (index) => index + step);
}

function changed({ detail: change }) {
  if (change.type === "set") return;
  // Paths have shifted, so each field must take the server's next value. After an undo it no longer maps to any.
  for (const field of body.querySelectorAll(TYPED)) {
    field.removeAttribute(SKIP);
    field.readOnly = change.type === "replace";
  }
}

function noteFocus() {
  const field = document.activeElement;
  lastFocused = root.contains(field) && field;
  // Someone who has gone on to type in a field stays in it, wherever its message has moved to.
  const at = field.matches(TYPED) && current(field.dataset.at);
  if (!at || (at === field.dataset.at && !afterDrawing)) return;
  const { selectionStart, selectionEnd } = field;
  afterDrawing = () => {
    const moved = document.getElementById(`bench-${at}`);
    moved?.focus();
    moved?.setSelectionRange(selectionStart, selectionEnd);
  };
}

function settle() {
  // A morph renews attributes, which a control ignores once it has been touched.
  for (const field of body.querySelectorAll(`select, [data-edit]:not([${SKIP}])`)) {
    const text = session.halfTyped[field.dataset.at];
    field.classList.toggle("is-unfinished", text !== undefined);
    if (field.options) field.selectedIndex = [...field.options].findIndex((option) => option.defaultSelected);
    else if (field.type === "checkbox") field.checked = field.defaultChecked;
    else if (field.value !== (text ?? field.defaultValue)) field.value = text ?? field.defaultValue;
  }
  afterDrawing?.();
  afterDrawing = null;
  if (lastFocused && document.activeElement === document.body) {
    (document.getElementById(lastFocused.id) ?? body.querySelector("[aria-expanded=true]") ?? body).focus({ preventScroll: true });
  }
}

body.addEventListener("input", input);
body.addEventListener("click", click);
body.addEventListener("keydown", arrowKeys);
body.addEventListener("focusout", ({ target }) => target.removeAttribute(SKIP));
root.addEventListener("htmx:before:swap", noteFocus);
root.addEventListener("bench:changed", changed);
root.addEventListener("bench:drawn", settle);
