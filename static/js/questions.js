// Answering from the keyboard, and putting messages in order.
import { announce } from "./site.js";
import { partInUse } from "./slides.js";

function choose(form, number) {
  const side = form.querySelectorAll(".sides button")[number - 1];
  if (side) return side.click();
  const radios = [...form.querySelectorAll("[type=radio]")];
  // A prediction has several groups: digits fill the empty ones in turn, then change the one in focus.
  const name = (radios.find((radio) => !form.elements[radio.name].value) ?? document.activeElement).name;
  const group = radios.filter((radio) => radio.name === (name || radios[0].name));
  group[number - 1]?.click();
  group[number - 1]?.focus();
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
  if (event.key === "Enter" && event.target.matches(".question-foot [data-focus]")) {
    event.target.parentElement.querySelector(".onward")?.click();
  } else if (/^[1-9]$/.test(event.key)) {
    const form = partInUse(event);
    if (form?.matches("form")) choose(form, Number(event.key));
  }
});
