// The box that shares earlier work is never found ticked. The back/forward cache ignores autocomplete="off".

addEventListener("pageshow", ({ persisted }) => {
  const box = document.querySelector("[name=earlier]");
  if (persisted && box instanceof HTMLInputElement) box.checked = false;
});
