// Bringing your own: text pasted into the box, onto the page or over the JSON tab, and files dropped or chosen.

import { isTyping } from "../site.js";
import { pack } from "../workbench/draft.js";
import { showPane } from "../workbench/main.js";
import { optionFor } from "../workbench/platform.js";
import { replace, root, session } from "../workbench/session.js";
import { Refusal, latest, noticeOf, requestsIn } from "../workbench/server.js";
import { filesInFolders } from "./folders.js";
import { showFaultNext } from "./timeline.js";

const LONGEST_SHOWN = 200_000; // characters; a text box with more would stall the page
const FORM_OVERHEAD = 400; // bytes for each part
const form = document.getElementById("paste");
const box = document.getElementById("paste-text");
const chooser = document.getElementById("paste-files");
const answer = document.getElementById("paste-answer");
const reply = document.getElementById("paste-reply");
let pasted = null; // the requests of the last paste, and of the one before it

/** Say how the paste is going in a line, or answer it at length. With neither, clear both. */
function say({ line = "", notice = "" } = {}) {
  document.getElementById("paste-status").replaceChildren(line);
  answer.hidden = !notice;
  reply.replaceChildren(notice);
}

const read = latest(async (name, parts) => {
  const size = parts.reduce((sum, part) => sum + part.size + FORM_OVERHEAD, FORM_OVERHEAD);
  if (size > form.dataset.limit) throw new Refusal({ words: form.dataset.tooLarge });
  // A pasted folder passes for a file until it is read, and would then look like a lost connection.
  await Promise.all(parts.map((part) => part.slice(0, 1).text())).catch(() => Promise.reject(new Refusal({ words: form.dataset.noFile })));
  return requestsIn(name, parts);
});

/** What is built from one request, or joined by hand, is one conversation. A log may hold several. */
function load({ requests, skipped = [], named = [], isJoined = false }, earlier) {
  const platform = named[0] ?? session.draft.platform;
  replace(pack({ platform, one_conversation: isJoined || requests.length === 1, requests }));
  showPane("build");
  showFaultNext();
  pasted = { requests, earlier };
  const done = document.getElementById("paste-done").content.cloneNode(true);
  const holds = { many: requests.length > 1, one: requests.length === 1 && !earlier, another: requests.length === 1 && earlier, joinable: earlier, mixed: named.length > 1 };
  const platformName = optionFor(platform)?.text ?? platform;
  for (const part of done.querySelectorAll("[data-when]")) {
    if (!holds[part.dataset.when]) part.remove();
    else if (!part.children.length) part.textContent = part.textContent.replace("{count}", requests.length).replace("{platform}", platformName);
  }
  const notice = document.getElementById("paste-skipped").content.cloneNode(true);
  notice.querySelector("ul").append(...skipped.map((words) => Object.assign(document.createElement("li"), { textContent: words })));
  say({ line: done, notice: skipped.length ? notice : "" });
}

/** The result lies beyond every row of the strip, which is a long way by keyboard. */
function focusNextStep() {
  const next = [document.querySelector("[data-join]"), document.getElementById("bench-result"), box];
  if (document.activeElement.matches("body, .sandbox-bar *, #bench-result")) next.find((each) => each?.checkVisibility()).focus({ preventScroll: true });
}

async function bring(name, parts, text = "") {
  say({ line: form.dataset.reading });
  try {
    const found = await read(name, parts);
    if (text && box.value === text) box.value = "";
    load(found, pasted?.requests);
    focusNextStep();
  } catch (fault) {
    say({ notice: noticeOf(fault) });
    // An error message has had its answer, and frees the box for the request behind it. Anything else stays to be repaired.
    if (!reply.querySelector("[data-answered]")) box.value ||= text.length <= LONGEST_SHOWN ? text : "";
    else if (box.value === text) box.value = "";
  }
}

const bringText = (text) => bring("text", [new Blob([text])], text);
const byName = new Intl.Collator("en", { numeric: true });
const bringFiles = (files, field = "file") => bring(field, [...files].sort((one, other) => byName.compare(one.name, other.name)));

async function bringDropped(dropped) {
  const search = filesInFolders(dropped, form.dataset.logName);
  if (!search) return bringFiles(dropped.files);
  const files = await search.catch(() => []);
  return files.length ? bringFiles(files, "folder") : say({ notice: noticeOf(new Refusal({ words: form.dataset.noFile })) });
}

document.addEventListener("paste", (event) => {
  const replacesBox = event.target === box && box.selectionEnd - box.selectionStart === box.value.length;
  if (!replacesBox && (isTyping(event) || event.target.closest?.("#bench-json") || document.querySelector("dialog[open]"))) return;
  const { files } = event.clipboardData;
  const text = event.clipboardData.getData("text/plain");
  if (!files.length && !text.trim()) return;
  event.preventDefault();
  if (replacesBox) box.value = "";
  if (files.length) bringFiles(files);
  else bringText(text);
});

// The JSON tab hands over a paste that is not one request.
root.addEventListener("bench:pasted", ({ detail: { notice, ...found } }) => (notice ? say({ notice }) : load(found)));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  box.focus();
  bringText(box.value);
});
box.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
document.getElementById("paste-choose").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
  if (chooser.files.length) bringFiles(chooser.files);
  chooser.value = "";
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation(); // the JSON editor would insert the file's text
    document.body.classList.toggle("is-dropping", type === "dragover");
    if (type === "drop") bringDropped(event.dataTransfer);
  }, { capture: true });
}

document.addEventListener("click", ({ target }) => {
  const { join } = target.closest("[data-join]")?.dataset ?? {};
  if (join) {
    const requests = join === "before" ? [...pasted.requests, ...pasted.earlier] : [...pasted.earlier, ...pasted.requests];
    load({ requests, isJoined: true });
    focusNextStep();
  } else if (target.closest("#paste-dismiss")) {
    say();
    box.focus();
  } else if (target.closest("[data-load]") && !answer.contains(target)) say();
});

// What was said about a paste, and the offer to join it to another, hold only until the draft moves on.
root.addEventListener("bench:changed", () => {
  pasted = null;
  document.getElementById("paste-status").replaceChildren();
});
