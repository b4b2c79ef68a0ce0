// Guards on forms: asking before a deletion, acting once on a double click, and not leaving edits unsaved.

const editor = document.querySelector("[data-guard-edits]");
let isEdited = editor?.dataset.guardEdits === "unsaved";

// The second half of a double click lands on a page that has already moved on.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.type === "submit" && (event.detail > 1 || button.ariaDisabled === "true")) event.preventDefault();
});

document.addEventListener(
  "submit",
  (event) => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) return event.preventDefault();
    if (event.target === editor) isEdited = false;
  },
  { capture: true },
);

editor?.addEventListener("input", () => {
  isEdited = true;
  document.querySelector("[data-saved]")?.remove();
});

addEventListener("beforeunload", (event) => isEdited && event.preventDefault());

// The server acts once for each nonce. On a page that Back brings out of the cache, a press is a new request.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const nonce of document.getElementsByName("nonce")) nonce.value += Math.random();
});
