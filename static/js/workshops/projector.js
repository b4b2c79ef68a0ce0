// Nobody can scroll a projector, so a slide that is too tall is set smaller, then tighter, and only then below 28 px.
import { isTyping } from "../site.js";
import "./presenter.js";

const ROOMY = [1.16, 1.12, 1.08, 1.04, 1];
const TIGHT = [1.08, 1.04, 1, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5];
const live = document.getElementById("live");

function fit() {
  const slide = live.querySelector(".slide-frame");
  for (const scales of [ROOMY, TIGHT]) {
    live.classList.toggle("is-tight", scales === TIGHT);
    for (const scale of scales) {
      live.style.setProperty("--fit", scale);
      if (slide.scrollHeight <= slide.clientHeight) return;
    }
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
