// The dialogs: examples, the practice endpoint, export and sharing.

import { ask, latest, noticeOf } from "../workbench/server.js";
import { whenFinished } from "./finished.js";

const dialogOf = (name) => document.getElementById(`${name}-dialog`);
const exporter = dialogOf("export");
const withText = document.getElementById("share-text");
const fetchFile = latest(ask);
let file = null; // {name, text}: what Download saves
let hadCalls = false;

/** Ask for a file and its preview. Until they arrive, the last ones cannot be taken by mistake. */
async function prepare(name, fields) {
  const reply = document.getElementById(`${name}-reply`);
  const focused = reply.contains(document.activeElement) && document.activeElement.id;
  file = null;
  reply.ariaBusy = reply.inert = true;
  try {
    file = await fetchFile(reply.dataset.url, fields);
    reply.innerHTML = file.html;
  } catch (fault) {
    reply.replaceChildren(noticeOf(fault));
  }
  document.getElementById("export-text").textContent = file?.text;
  reply.ariaBusy = reply.inert = false;
  if (focused) document.getElementById(focused)?.focus();
}

function prepareExport() {
  const strict = document.getElementById("export-strict")?.checked ?? "";
  prepare("export", [["format", exporter.querySelector("[name=format]:checked").value], ["strict", strict]]);
}

const prepareShare = () => prepare("share", [["text", withText.checked]]);

export function open(name) {
  const reply = document.getElementById(`${name}-reply`);
  if (reply) reply.textContent = reply.dataset.waiting;
  withText.checked = false; // a choice for one link, never a setting
  dialogOf(name).showModal();
  if (name === "export") prepareExport();
  if (name === "share") prepareShare();
}

function download() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([file.text]));
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

exporter.addEventListener("change", prepareExport);
withText.addEventListener("change", prepareShare);
document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-dialog], [data-download], dialog [data-load]");
  if (!control) return;
  const { dialog, format, load } = control.dataset;
  if (format) exporter.querySelector(`[value=${format}]`).checked = true;
  if (dialog === "export" || dialog === "share") whenFinished(() => open(dialog));
  else if (dialog) open(dialog);
  else if (load) control.closest("dialog").close();
  else download();
});

// An agent's first call closes the panel, to show the timeline that it fills.
document.addEventListener("practice:calls", ({ detail: { count, shown, asked } }) => {
  if (count && shown && (asked || !hadCalls)) dialogOf("practice").close();
  hadCalls = count > 0;
});
