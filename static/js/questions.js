// Answering from the keyboard, and putting messages in order.
import { announce } from "./site.js";
import { partInUse } from "./slides.js";

/** The radio that a digit stands for. */
function radioFor(form, digit) {
  if (form.querySelector("[data-kind=point]")) {
    // The strip numbers its own rows. Pressing again moves on through a message's blocks.
    const inRow = [...form.querySelectorAll(`.strip-row[data-path="messages.${digit}"] [type=radio]`)];
    return inRow[(inRow.findIndex((radio) => radio.checked) + 1) % inRow.length];
  }
  // A prediction has several groups: digits fill the empty ones in turn, then change the one in focus.
  const radios = [...form.querySelectorAll("[type=radio]")];
  const empty = radios.find((radio) => !form.elements[radio.name].value);
  const name = (empty ?? radios.find((radio) => radio === document.activeElement) ?? radios[0])?.name;
  return radios.filter((radio) => radio.name === name)[digit - 1];
}

function choose(form, digit) {
  const control = form.querySelectorAll(".sides button")[digit - 1] ?? radioFor(form, digit);
  control?.focus();
  control?.click();
}

function move(button) {
  const piece = button.closest("li");
  const list = piece.parentElement;
  // The neighbour is what moves, so that the pressed button keeps the focus.
  if (button.dataset.move < 0) piece.previousElementSibling && piece.after(piece.previousElementSibling);
  else piece.nextElementSibling && piece.before(piece.nextElementSibling);
  list.querySelectorAll("select").forEach((select, index) => (select.selectedIndex = index));
  announce(`${list.dataset.moved} ${piece.querySelector("select").value}`);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".pieces [data-move]");
  if (button) move(button);
});

document.addEventListener("keydown", (event) => {
  if (event.repeat) return;
  if (event.key === "Enter" && event.target.matches(".question-foot [data-focus], tbody[data-focus]")) {
    event.target.closest(".task")?.querySelector(".onward")?.click();
  } else if (/^\d$/.test(event.key)) {
    const form = partInUse(event);
    if (form?.matches("form")) choose(form, Number(event.key));
  }
});
