// A log of many conversations opens on its causes. The server draws that list and one timeline, and this picks which to show.

import { showPane } from "../workbench/main.js";
import { root, session } from "../workbench/session.js";

const pane = /** @type {HTMLElement} */ (document.querySelector(".bench-learn"));
/** @type {{id: string, top: number} | null} */
let left = null; // the control that led into a conversation, and how far the list was scrolled
let isOpening = false;
let isNew = true;

/** @param {boolean} isInside */
const showConversation = (isInside) => root?.toggleAttribute("data-in-conversation", isInside);

pane.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const link = target.closest("#overview [data-select]");
  if (link) {
    left = { id: link.id, top: pane.scrollTop };
    isOpening = true; // once its timeline has been drawn
  } else if (target.closest("#overview-back")) {
    showConversation(false);
    pane.scrollTop = left?.top ?? 0;
    (document.getElementById(left?.id ?? "") ?? document.getElementById("overview-title"))?.focus();
  }
});

root?.addEventListener("bench:changed", (event) => {
  if (/** @type {CustomEvent} */ (event).detail.type !== "replace") return;
  // A repair, a sent request or an agent's call names the request to show. A new log names none.
  isNew = !session.view.request;
  isOpening = false;
  if (isNew) left = null;
  else showConversation(true);
});

root?.addEventListener("bench:drawn", () => {
  const title = document.getElementById("overview-title");
  if (isOpening) {
    showConversation(true);
    pane.scrollTop = 0;
    /** @type {HTMLElement | null} */ (pane.querySelector(".timeline [aria-current]"))?.focus();
  } else if (isNew && title) {
    const hasFocus = document.activeElement?.matches("body, #bench-result, #paste *, #timeline-drawn *");
    showConversation(false);
    showPane("learn");
    pane.scrollTop = 0;
    if (hasFocus) title.focus({ preventScroll: true });
  } else if (!title) showConversation(true); // an edit that makes a list possible does not switch to it
  isOpening = isNew = false;
});
