// When a part of the page is replaced, the focus lands on its last [data-focus].

document.addEventListener("htmx:after:settle", ({ target }) => {
  if (!target.matches(".part")) return;
  const landing = [...target.querySelectorAll("[data-focus]")].at(-1);
  if (!landing) return;
  landing.focus({ preventScroll: true });
  // A new question is shown from its top; a mark only has to be in sight.
  (landing.matches(".ask, h2") ? target : landing).scrollIntoView({ block: "nearest" });
  landing.scrollIntoView({ block: "nearest" });
});
