// Walkthrough steps and cards: one in sight at a time. The address keeps the place for a reload or another language.
import { announce, isTyping } from "./site.js";

const slidesOf = (group) => [...group.querySelectorAll(".slide")];

function show(group, slide) {
  const slides = slidesOf(group);
  for (const other of slides) {
    other.classList.toggle("current", other === slide);
    other.classList.remove("flipped");
    other.querySelector("[data-flip]")?.setAttribute("aria-expanded", "false");
  }
  for (const button of group.querySelectorAll("[data-turn]")) {
    button.setAttribute("aria-disabled", !slides[slides.indexOf(slide) + Number(button.dataset.turn)]);
  }
}

/** Move by one slide, and return whether there was one to move to. */
export function turn(group, direction) {
  const slides = slidesOf(group);
  const current = group.querySelector(".slide.current");
  const slide = slides[slides.indexOf(current) + direction];
  if (!slide) return false;
  const focusInside = current.contains(document.activeElement);
  show(group, slide);
  history.replaceState(history.state, "", `#${slide.dataset.place}`);
  const front = slide.querySelector("[data-flip]");
  if (focusInside) (front ?? group.querySelector(`[data-turn="${direction}"]`)).focus({ preventScroll: true });
  announce(slide.querySelector("[data-said]").innerText);
  return true;
}

/** The part that a key press is for: the one that holds the focus or, if none does, the first in sight. */
export function partInUse(event) {
  if (isTyping(event)) return null;
  const inSight = (part) => {
    const { top, bottom } = part.getBoundingClientRect();
    return bottom > 100 && top < innerHeight - 100;
  };
  const parts = "[data-slides], form:has(.question, .sides)";
  return event.target.closest(parts) ?? [...document.querySelectorAll(parts)].find(inSight);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-turn]");
  if (button) turn(button.closest("[data-slides]"), Number(button.dataset.turn));
});

document.addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  // Radios and wide listings have their own use for the arrows.
  const group = direction && !event.target.matches("input, pre, .table-scroll") && partInUse(event);
  if (!group?.matches?.("[data-slides]")) return;
  event.preventDefault();
  turn(group, direction);
});

const kept = [...document.querySelectorAll(".slide")].find((slide) => location.hash === `#${slide.dataset.place}`);
if (kept) {
  show(kept.closest("[data-slides]"), kept);
  kept.scrollIntoView({ block: "nearest" });
}
