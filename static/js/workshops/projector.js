// The big screen: keeping each slide within it, and going full screen.
import { isTyping } from "../site.js";
import { fit } from "./fit.js";
import "./presenter.js";

const live = document.getElementById("live");
const refit = () => fit(live);

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
  document.activeElement.blur(); // or the space bar would press this button again
}

live.addEventListener("htmx:after:swap", refit);
addEventListener("resize", refit);
document.fonts.addEventListener("loadingdone", refit);
refit();

document.getElementById("full-screen").addEventListener("click", toggleFullScreen);
document.addEventListener("keydown", (event) => event.key.toLowerCase() === "f" && !isTyping(event) && toggleFullScreen());
