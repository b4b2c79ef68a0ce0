// A participant's page. A half-made choice, and an answer on its way, both outlive a poll and a reload.
import { offer } from "./late.js";
import { deliver, follow, showRefusal } from "./polling.js";
import { recall, remember } from "./unsent.js";

const form = document.getElementById("stage");
const drawn = document.getElementById("drawn");

const moment = () => drawn.firstElementChild.dataset.moment;
const choice = () => ({ moment: moment(), fields: Object.fromEntries(new FormData(form)) });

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

/** A refusal waits until the page has caught up with the room, or the catching up would take it away unread. */
async function post(address, fields) {
  const reply = await deliver(address, { ...fields, csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
  await refresh();
  if (!reply.response.ok && !offer(address, reply.text)) showRefusal(reply);
}

async function send(vote) {
  remember("vote", { ...vote, isSent: true });
  const isShown = () => vote.moment === moment();
  if (isShown()) showSending(true);
  await post(form.action, vote.fields);
  if (recall("vote")?.moment === vote.moment) remember("vote", vote);
  if (isShown()) showSending(false);
}

/** The last edits of a round that has closed. While it is open, its editor sends them itself. */
async function sendRepair({ address, draft }) {
  if (document.getElementById("bench-check")?.action.endsWith(address)) return;
  await post(address, { draft });
  if (recall("repair")?.address === address) remember("repair", null);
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
  if ("page" in stage.dataset || "page" in shown.dataset) return new Promise(() => location.reload());
  showRefusal(null);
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
  addEventListener(name, ({ target }) => {
    if (!target.closest?.("#drawn fieldset:not(:disabled)")) return;
    remember("vote", choice());
    showRefusal(null);
  });
}

showGiven();
const [vote, repair] = [recall("vote"), recall("repair")];
if (vote?.moment === moment()) fillIn(vote.fields);
if (vote?.isSent) send({ ...vote, isSent: false });
if (repair) sendRepair(repair);
