// Nobody can scroll a projector, so a slide that is too tall is set smaller until it fits.
import { isTyping } from "../site.js";
import "./presenter.js";

const LARGEST = 1.16;
const SMALLEST = 0.5;
const live = document.getElementById("live");

function fit() {
  const slide = live.querySelector(".slide-frame");
  for (let scale = LARGEST; scale >= SMALLEST; scale -= 0.04) {
    live.style.setProperty("--fit", scale);
    if (slide.scrollHeight <= slide.clientHeight) return;
  }
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
  document.activeElement.blur(); // or the space bar would press this button again
}

live.addEventListener("htmx:after:swap", fit);
addEventListener("resize", fit);
document.fonts.addEventListener("loadingdone", fit);
fit();

document.getElementById("full-screen").addEventListener("click", toggleFullScreen);
document.addEventListener("keydown", (event) => event.key.toLowerCase() === "f" && !isTyping(event) && toggleFullScreen());
