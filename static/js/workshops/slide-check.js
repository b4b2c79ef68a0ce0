// The plan editor sets each slide as the projector would, on a screen that nobody sees, and flags one that is too long.
import { fit } from "./fit.js";

const SMALLEST_READABLE = 28; // px at 1080p

const screen = /** @type {HTMLElement} */ (document.getElementById("trial-screen"));
const [heading, points] = screen.querySelectorAll("h1, .points");
const slides = document.querySelectorAll(".plan-step:has([data-misfit])");

/**
 * What stands between backticks is code, as with the `ticks` filter.
 * @param {string} text
 */
const withCode = (text) => text.split(/`([^`]+)`/).map((piece, place) => (place % 2 ? element("code", [piece]) : piece));

/**
 * @param {string} name
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function element(name, children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

/** @param {Element} slide */
function check(slide) {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (slide.querySelectorAll("[name$=-title], [name$=-text]"));
  const [title, text] = [...fields].map((field) => field.value.trim());
  heading.replaceChildren(...withCode(title || "?")); // an untitled slide gets a heading of one line
  const lines = text.split("\n").filter((line) => line.trim());
  points.replaceChildren(...lines.map((line) => element("li", withCode(line))));
  const isWhole = fit(screen);
  const isSmall = Number.parseFloat(getComputedStyle(points).fontSize) < SMALLEST_READABLE;
  const fault = isWhole ? isSmall && "small" : "cut";
  for (const flag of slide.querySelectorAll("[data-misfit]")) {
    flag.toggleAttribute("hidden", flag.getAttribute("data-misfit") !== fault);
  }
}

const checkAll = () => slides.forEach(check);

for (const slide of slides) slide.addEventListener("input", () => check(slide));
document.fonts.addEventListener("loadingdone", checkAll);
checkAll();
