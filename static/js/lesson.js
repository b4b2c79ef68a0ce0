// A lesson page: its parts, and the programming language that all its examples share.
import "./cards.js";
import "./landing.js";
import "./questions.js";
import "./language-switch.js"; // last, since it works the controls of the others

const SYNTAX = "midturn.syntax";

function showSyntax(syntax) {
  for (const radio of document.querySelectorAll("[data-syntax]")) radio.checked ||= radio.value === syntax;
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-syntax]")) return;
  showSyntax(target.value);
  localStorage.setItem(SYNTAX, target.value);
});

showSyntax(localStorage.getItem(SYNTAX));

// What an example is about is its last message, so one that overflows its box opens at the end.
for (const listing of document.querySelectorAll(".part-example .listing pre")) listing.scrollTop = listing.scrollHeight;
