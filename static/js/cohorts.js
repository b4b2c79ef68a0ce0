// A lead's pages: the length of the chosen path, times in the reader's zone, and arrow keys in the grid.

function showTotal(picks) {
  const total = picks.querySelector("[data-total]");
  const minutes = [...picks.querySelectorAll(":checked")].reduce((sum, box) => sum + Number(box.dataset.minutes), 0);
  total.textContent = minutes ? total.dataset.total.replace("{minutes}", minutes) : "";
}

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The next link in one direction, past any cells that have none. */
function neighbour(cell, [down, right]) {
  const rows = cell.closest("table").rows;
  const next = rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + right];
  return next && (next.querySelector("a") ?? neighbour(next, [down, right]));
}

/** Make the grid one tab stop, where it would otherwise be over a thousand. */
function steerWithArrows(grid) {
  let current = grid.querySelector("a");
  for (const link of grid.querySelectorAll("a")) link.tabIndex = link === current ? 0 : -1;
  grid.addEventListener("keydown", (event) => {
    const cell = event.target.closest("td, th");
    const next = cell && MOVES[event.key] && !event.altKey && !event.metaKey && neighbour(cell, MOVES[event.key]);
    if (!next) return;
    event.preventDefault();
    current.tabIndex = -1;
    current = next;
    current.tabIndex = 0;
    current.focus();
  });
}

for (const picks of document.querySelectorAll(".lesson-picks")) {
  showTotal(picks);
  picks.addEventListener("change", () => showTotal(picks));
}
for (const time of document.querySelectorAll("[data-local-time]")) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
}
document.querySelectorAll(".skill-grid").forEach(steerWithArrows);
