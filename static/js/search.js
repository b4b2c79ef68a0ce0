// Results arrive as you type; a screen reader hears how many.
import "./language-switch.js";
import { announce } from "./site.js";

const hits = document.getElementById("hits");
hits.addEventListener("htmx:after:settle", () => announce(hits.firstElementChild.textContent));

// A search that came from the other language has yet to be run.
const box = document.querySelector("[type=search]");
addEventListener("load", () => box.value !== box.defaultValue && box.form.requestSubmit());
