// "Show me" on a finding opens its row and highlights its block. Without scripts, the link still leads to the row.

/** Highlight the block of `row` in which `path` lies, or else the row, and bring it into view. */
export function highlight(row, path) {
  for (const shown of document.querySelectorAll(".is-shown")) shown.classList.remove("is-shown");
  const blocks = [...row.querySelectorAll(".strip-block[data-path]")];
  const target = blocks.find((block) => `${path}.`.startsWith(`${block.dataset.path}.`)) ?? row;
  target.classList.add("is-shown");
  row.querySelector("summary, button")?.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-show]");
  const row = link && !event.defaultPrevented && document.getElementById(link.hash.slice(1));
  if (!row) return;
  event.preventDefault();
  row.querySelector("details")?.setAttribute("open", "");
  highlight(row, link.dataset.show);
});
