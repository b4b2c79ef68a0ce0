// Nobody can scroll a projector, so a slide that is too tall is set smaller, then tighter, and only then below 28 px.

const ROOMY = [1.16, 1.12, 1.08, 1.04, 1];
const TIGHT = [1.08, 1.04, 1, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5];

/**
 * Set the slide on this screen as large as will fit, and say whether any size does.
 * @param {HTMLElement} screen
 */
export function fit(screen) {
  const slide = /** @type {HTMLElement} */ (screen.querySelector(".slide-frame"));
  for (const scales of [ROOMY, TIGHT]) {
    screen.classList.toggle("is-tight", scales === TIGHT);
    for (const scale of scales) {
      screen.style.setProperty("--fit", String(scale));
      if (slide.scrollHeight <= slide.clientHeight) return true;
    }
  }
  return false;
}
