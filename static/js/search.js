// Results arrive as you type; a screen reader hears how many.
import { announce } from "./site.js";

const hits = document.getElementById("hits");
hits.addEventListener("htmx:after:settle", () => announce(hits.firstElementChild.textContent));
