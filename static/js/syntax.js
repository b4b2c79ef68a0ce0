// The programming language that all listings share, remembered from page to page.
const SYNTAX = "midturn.syntax";

/** @param {string | null} syntax */
function showSyntax(syntax) {
  for (const radio of document.querySelectorAll("[data-syntax]")) {
    if (radio instanceof HTMLInputElement) radio.checked ||= radio.value === syntax;
  }
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.matches("[data-syntax]"))) return;
  showSyntax(target.value);
  localStorage.setItem(SYNTAX, target.value);
});

showSyntax(localStorage.getItem(SYNTAX));
