// A lab's screen. Nothing is sent until the learner runs their code, asks for help or downloads it.

import { announce } from "../site.js";
import "../strip.js";
import { Draft, preferLanguage, preferredLanguage } from "./drafts.js";
import { Editor } from "./editor.js";
import { grade, Refusal } from "./grading.js";
import { Runtime } from "./runtime.js";

/**
 * @typedef {{ name: string, starter: string, passed: string | null, parts: import("./runtime.js").Parts }} Version
 * @type {{ lab: string, room: string, versions: Record<string, Version> }}
 */
const { lab, room, versions } = JSON.parse(element("lab-setup").textContent ?? "");
const root = element("lab");
const form = /** @type {HTMLFormElement} */ (element("lab-run"));
const languages = Object.keys(versions);
const runtimes = Object.fromEntries(languages.map((each) => [each, new Runtime(each, versions[each].parts)]));
const drafts = Object.fromEntries(languages.map((each) => [each, new Draft(lab, each, room, versions[each].passed || versions[each].starter)]));
const untried = { "lab-goals": element("lab-goals").innerHTML, "lab-result": element("lab-result").innerHTML };
let language = preferredLanguage(languages);
let isRunning = false;
/** @type {Editor} */
let editor;

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} attribute
 * @param {string} name
 */
function press(attribute, name) {
  for (const button of root.querySelectorAll(`.tabs [${attribute}]`)) button.ariaPressed = String(button.getAttribute(attribute) === name);
}

/** @param {string} [words] */
function warn(words = "") {
  Object.assign(element("lab-notice"), { textContent: words, hidden: !words });
}

/** A phone that only reads the task fetches no interpreter. */
function startIfInSight() {
  if (element("lab-editor").offsetParent) runtimes[language].start();
}

/** @param {string} name */
function showPane(name) {
  const tab = root.querySelector(`#lab-panes [data-to-pane=${name}]`);
  if (name === "code" && tab instanceof HTMLElement && !tab.offsetParent) return; // it has a column of its own
  const focused = document.activeElement;
  root.dataset.pane = name;
  press("data-to-pane", name);
  if (focused instanceof HTMLElement && !focused.offsetParent) element(`lab-${name}-pane`).focus({ preventScroll: true });
  scrollTo(0, 0);
  startIfInSight();
}

function showLoading() {
  const { state, fetched, size } = runtimes[language];
  const [status, bar] = [element("lab-status"), element("lab-progress")];
  const words = (status.dataset[isRunning && state === "ready" ? "running" : state] ?? "").replace("{language}", versions[language].name);
  if (status.textContent !== words) status.textContent = words;
  root.dataset.runtime = state;
  bar.hidden = state !== "fetching" && state !== "starting";
  if (state === "fetching") bar.setAttribute("value", String(fetched / size));
  else bar.removeAttribute("value"); // how long a start takes is not known
}

/** @param {Record<string, string>} regions */
function draw(regions) {
  const focused = document.activeElement;
  for (const [id, html] of Object.entries(regions)) element(id).innerHTML = html;
  if (!focused?.isConnected) element("lab-result-pane").focus();
}

/** @param {import("./runtime.js").Output} output */
function showOutput({ text, isCut }) {
  element("lab-output").hidden = !text;
  element("lab-printed").textContent = text;
  element("lab-output-cut").hidden = !isCut;
}

function offerWorkshopCode() {
  element("lab-workshop-newer").hidden = !drafts[language].isOlderThanWorkshop;
  for (const button of root.querySelectorAll("[data-do=workshop]")) button.toggleAttribute("hidden", !drafts[language].fromWorkshop);
}

function showLanguage() {
  root.dataset.syntax = language;
  press("data-to-language", language);
  editor.show(language, drafts[language].content, drafts[language].earlier);
  offerWorkshopCode();
  showLoading();
  startIfInSight();
}

/** @param {string} chosen */
function switchLanguage(chosen) {
  if (chosen === language) return;
  language = chosen;
  preferLanguage(chosen);
  draw(untried);
  showOutput({ text: "", isCut: false });
  root.classList.remove("has-result", "is-outdated");
  if (root.dataset.pane === "result") showPane("task");
  showLanguage();
}

/** @param {boolean} isReplacement */
function edited(isReplacement) {
  root.classList.add("is-outdated");
  warn();
  drafts[language].keep(editor.content, isReplacement).catch(() => warn(root.dataset.unsaved));
  offerWorkshopCode();
}

/** @param {Refusal} refusal */
function showRefusal({ message }) {
  const alert = element("page-alert");
  if (message) alert.innerHTML = message;
  else warn(alert.dataset.offline);
}

async function runOnce() {
  const [chosen, { content }] = [language, editor];
  const runtime = runtimes[language];
  if (!(await runtime.start())) return;
  const { regions, summary, line, output } = await grade(runtime, form, chosen, content);
  if (language !== chosen) return;
  const isCurrent = editor.content.code === content.code;
  draw(regions);
  showOutput(output);
  root.classList.add("has-result");
  root.classList.toggle("is-outdated", !isCurrent);
  editor.mark(isCurrent ? line : null);
  showPane("result");
  element("lab-result-pane").scrollTop = 0;
  announce(summary);
}

/** @param {boolean} state */
function setRunning(state) {
  isRunning = state;
  root.classList.toggle("is-running", state);
  element("lab-run-button").ariaDisabled = String(state);
  showLoading();
}

async function run() {
  if (isRunning) return;
  setRunning(true);
  element("page-alert").replaceChildren();
  warn();
  announce("");
  try {
    await runOnce();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showRefusal(error);
  } finally {
    setRunning(false);
  }
}

/** @param {import("./editor.js").Content} content */
function replaceCode(content) {
  editor.replace(content);
  showPane("code");
  announce(root.dataset.replaced ?? "");
}

function showHelp() {
  showPane("task");
  const stops = element("help").querySelectorAll("[name=help], .hint-given");
  /** @type {HTMLElement | undefined} */ (stops[stops.length - 1])?.focus();
}

/** @param {MouseEvent} event */
function click({ target, detail: clicks }) {
  const control = target instanceof Element && target.closest("[data-to-pane], [data-to-language], [data-do], [data-load-code], [data-to-line]");
  if (!(control instanceof HTMLElement)) return;
  const { toPane, toLanguage, do: action, loadCode: code, toLine } = control.dataset;
  if (toPane) showPane(toPane);
  else if (toLanguage) switchLanguage(toLanguage);
  else if (code) replaceCode({ code, beganAsSolution: true });
  else if (action === "reset") replaceCode({ code: versions[language].starter, beganAsSolution: false });
  else if (action === "workshop") replaceCode(drafts[language].fromWorkshop?.content ?? editor.content);
  else if (action === "undo") editor.undo();
  else if (action === "help") showHelp();
  else {
    showPane("code");
    editor.focus(Number(toLine));
  }
  // A key press goes on into the editor. A tap does not, since the phone's keyboard would cover the code.
  if (!clicks && (code || action === "workshop" || (toPane === "code" && !control.closest("#lab-panes")))) editor.focus();
}

await Promise.all(languages.map((each) => drafts[each].open()));
editor = new Editor(element("lab-editor"), edited);
for (const each of languages) {
  runtimes[each].addEventListener("change", showLoading);
  drafts[each].watch(() => {
    if (each !== language) return;
    editor.replace(drafts[each].content);
    warn(root.dataset.otherTab);
  });
}
showLanguage();

root.addEventListener("click", click);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || document.activeElement?.matches("a")) return;
  event.preventDefault();
  run();
});
element("lab-download").addEventListener("formdata", (event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  formData.set("language", language);
  formData.set("code", editor.content.code);
});
root.classList.add("is-ready");
