// A participant's page. A half-made choice, and an answer on its way, both outlive a poll and a reload.
import { deliver, follow } from "./polling.js";

const form = document.getElementById("stage");
const drawn = document.getElementById("drawn");
const STORED = "midturn-vote";

const moment = () => `${form.action} ${drawn.firstElementChild.dataset.moment}`;
const csrf = () => ({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });

function remember(vote) {
  try {
    sessionStorage.setItem(STORED, JSON.stringify(vote));
  } catch {
    // Without storage only a reload loses the choice.
  }
}

function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(STORED));
  } catch {
    return null;
  }
}

const choice = () => ({ moment: moment(), address: form.action, fields: Object.fromEntries(new FormData(form)) });

function fillIn(fields) {
  for (const control of drawn.querySelectorAll("[type=radio], select")) {
    if (control.type === "radio") control.checked = fields[control.name] === control.value;
    else if (fields[control.name]) control.value = fields[control.name];
  }
  const pieces = drawn.querySelector(".pieces:has(select)");
  const place = (piece) => piece.querySelector("select").value;
  pieces?.append(...[...pieces.children].sort((one, other) => place(one) - place(other)));
}

function showSending(isSending) {
  const button = drawn.querySelector(".send button");
  if (!button) return;
  button.dataset.label ??= button.textContent;
  button.textContent = isSending ? button.dataset.sending : button.dataset.label;
  button.ariaDisabled = drawn.querySelector("fieldset").disabled = isSending;
}

async function send(vote) {
  remember({ ...vote, isSent: true });
  const isShown = () => vote.moment === moment();
  if (isShown()) showSending(true);
  const isSaved = await deliver(vote.address, { ...vote.fields, ...csrf() });
  if (recall()?.moment === vote.moment) remember(vote);
  if (!isSaved && isShown()) showSending(false);
  refresh();
}

function showGiven() {
  const given = drawn.querySelector("[data-given]");
  if (given) fillIn(JSON.parse(given.dataset.given));
}

function draw(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const [shown, stage] = [drawn.firstElementChild, template.content.firstElementChild];
  if (stage.dataset.moment === shown.dataset.moment) return;
  if ("page" in stage.dataset || "page" in shown.dataset) return location.reload();
  drawn.replaceChildren(stage);
  showGiven();
  scrollTo(0, 0);
  stage.querySelector("[data-landing]").focus({ preventScroll: true });
}

const refresh = follow(form, draw);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (drawn.querySelector("fieldset:not(:disabled) > [name=place]")) send(choice());
});

// On the window, so that it runs after the click that moves a message.
for (const name of ["change", "click"]) {
  addEventListener(name, ({ target }) => target.closest?.("#drawn fieldset:not(:disabled)") && remember(choice()));
}

const earlier = recall();
if (earlier?.moment === moment()) fillIn(earlier.fields);
if (earlier?.isSent && earlier.address === form.action) send({ ...earlier, isSent: false });
showGiven();
