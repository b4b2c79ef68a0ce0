// A double click sends a form once. The second request would find the work done, and its answer is the one that is shown.

const PAUSE = 3000; // ms, after which a form whose request was stopped can be sent again
/** @type {WeakMap<EventTarget, number>} */
const sentAt = new WeakMap();

document.addEventListener("submit", (event) => {
  if (!event.target) return;
  if (event.timeStamp - (sentAt.get(event.target) ?? -PAUSE) < PAUSE) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
