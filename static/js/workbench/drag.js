// Dragging a message or a block by its grip. Pointer events cover mouse, pen and touch alike.

import { place } from "./draft.js";
import { move } from "./editor.js";
import { root } from "./session.js";

root.addEventListener("pointerdown", (down) => {
  const grip = down.target.closest("[data-grip]");
  if (!grip || down.button) return;
  const item = grip.closest("[data-item]");
  const items = [...item.parentElement.querySelectorAll(":scope > [data-item]")];
  const dragging = new AbortController();
  let target = item;

  const track = ({ clientY }) => {
    delete target.dataset.drop;
    target = items.find((other) => clientY < other.getBoundingClientRect().bottom) ?? items.at(-1);
    if (target !== item) target.dataset.drop = items.indexOf(target) < items.indexOf(item) ? "before" : "after";
    item.classList.add("is-dragged");
    if (target !== item) target.scrollIntoView({ block: "nearest" });
  };
  const finish = ({ type, key }) => {
    if (type === "keydown" && key !== "Escape") return;
    dragging.abort();
    delete target.dataset.drop;
    item.classList.remove("is-dragged");
    if (type === "pointerup" && target !== item) move(item.dataset.item, () => place(target.dataset.item)[1]);
  };

  grip.focus();
  grip.setPointerCapture(down.pointerId);
  addEventListener("pointermove", track, { signal: dragging.signal });
  for (const type of ["pointerup", "pointercancel", "keydown"]) addEventListener(type, finish, { signal: dragging.signal });
});
