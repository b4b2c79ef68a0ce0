// Flipping and rating vocabulary cards.
import { announce } from "./site.js";
import { partInUse, turn } from "./slides.js";

function flip(card) {
  const flipped = card.classList.toggle("flipped");
  const front = card.querySelector("[data-flip]");
  front.setAttribute("aria-expanded", flipped);
  front.focus({ preventScroll: true });
  announce(card.querySelector(flipped ? ".card-back .prose" : ".card-term").textContent);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-flip]")) flip(target.closest(".card"));
});

document.addEventListener("keydown", (event) => {
  const card = partInUse(event)?.querySelector(".card.current");
  if (!card) return;
  if ([" ", "Enter"].includes(event.key) && event.target.matches("body, main")) {
    event.preventDefault();
    flip(card);
  } else if (card.matches(".flipped") && ["1", "2"].includes(event.key)) {
    card.querySelectorAll("[name=rating]")[event.key - 1].click();
  }
});

// A rating shows, and the deck moves on, only once the server has kept it.
document.addEventListener("htmx:after:request", ({ target, detail: { ctx } }) => {
  const card = target.closest?.(".card");
  if (!card || ctx.response.status >= 400) return;
  for (const button of card.querySelectorAll("[name=rating]")) {
    button.setAttribute("aria-pressed", button === ctx.request.submitter);
  }
  const deck = card.closest("[data-slides]");
  if (deck && card.matches(".current") && !turn(deck, 1)) announce(deck.dataset.finished);
});
