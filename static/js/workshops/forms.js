// Guards on ordinary forms: asking before a deletion, sending once, and not leaving edits unsaved.

let isEdited = false;

document.addEventListener(
  "submit",
  (event) => {
    const { dataset } = event.target;
    if (dataset.sent || (dataset.confirm && !confirm(dataset.confirm))) return event.preventDefault();
    isEdited = false;
    if (!("once" in dataset)) return;
    dataset.sent = "yes";
    setTimeout(() => delete dataset.sent, 5000); // the network may have dropped it
  },
  { capture: true },
);

document.querySelector("[data-guard-edits]")?.addEventListener("input", () => {
  isEdited = true;
  document.querySelector("[data-saved]")?.remove();
});

addEventListener("beforeunload", (event) => isEdited && event.preventDefault());
