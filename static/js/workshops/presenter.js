// The console and the projector: keeping up with the room, and moving it by button, key or clicker.
import { announce, isTyping } from "../site.js";
import "./forms.js";
import { deliver, follow, showRefusal } from "./polling.js";

const KEYS = {
  ArrowRight: "onward",
  PageDown: "onward",
  " ": "onward",
  ArrowLeft: "back",
  PageUp: "back",
  a: "alternative",
  A: "alternative",
};

const place = () => document.querySelector("[data-place]").dataset.place;

const refreshers = [...document.querySelectorAll("[data-poll]")].map((region) =>
  follow(region, async (text) => {
    const before = place();
    await htmx.swap({ text, target: region, sourceElement: region, swap: "innerMorph" });
    if (place() === before) return;
    showRefusal(null);
    announce(document.querySelector("#now, h1.asking, .slide-frame h1").textContent);
    document.querySelector(".console-outline [aria-current]")?.scrollIntoView({ block: "nearest", container: "nearest" });
    if (document.activeElement === document.body) document.getElementById("go-onward").focus({ preventScroll: true });
  }),
);

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.matches("[data-live]")) return;
  event.preventDefault();
  // One try: a move that arrived a minute late would surprise everyone.
  showRefusal(await deliver(form.action, new FormData(form, event.submitter), 1));
  refreshers.forEach((refresh) => refresh());
});

// A click leaves the focus on its button. Space presses that button only for someone who got there by keyboard.
let wasClicked = false;
document.addEventListener("pointerdown", () => (wasClicked = true));

document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") wasClicked = false;
  // A held key would run through the plan, whether it is one of ours or Enter on a button.
  if (event.repeat && (event.key in KEYS || event.key === "Enter")) return event.preventDefault();
  const pressesControl = event.key === " " && !wasClicked && event.target.closest("button, summary");
  if (!(event.key in KEYS) || isTyping(event) || pressesControl) return;
  event.preventDefault();
  document.getElementById(`go-${KEYS[event.key]}`)?.click();
});
