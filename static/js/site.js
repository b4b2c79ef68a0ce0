// What every page does: theme, language, copying, and saying when the server is out of reach.

const announcer = document.getElementById("announcer");
const pageAlert = document.getElementById("page-alert");

/** Say something to a screen reader without moving the focus. */
export function announce(words) {
  announcer.textContent = words;
}

/** Whether a key press belongs to a text field or a browser shortcut, so that page shortcuts leave it alone. */
export function isTyping(event) {
  const field = "textarea, select, [contenteditable], input:not([type=radio], [type=checkbox])";
  return event.ctrlKey || event.metaKey || event.altKey || event.composedPath()[0].matches?.(field);
}

function remember(name, value) {
  document.cookie = `midturn_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  remember("theme", root.dataset.theme);
}

function keepPlace(link) {
  // The address may have moved on since the page was rendered.
  link.search = location.search;
  link.hash = location.hash;
  remember("language", link.dataset.language);
}

function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  // navigator.clipboard is absent on a plain-HTTP address, which is how a room reaches a laptop.
  const supply = (event) => {
    event.clipboardData.setData("text/plain", source.value ?? source.textContent);
    event.preventDefault();
  };
  document.addEventListener("copy", supply, { once: true });
  if (!document.execCommand("copy")) return;
  announce(announcer.dataset.copied);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-theme-switch], [data-language], [data-copy]");
  if (!control) return;
  if (control.dataset.copy) copy(control);
  else if (control.dataset.language) keepPlace(control);
  else switchTheme();
});

document.addEventListener("htmx:error", ({ detail }) => {
  if (!detail.ctx || detail.ctx.response) return;
  const notice = document.createElement("div");
  notice.className = "notice warn";
  notice.textContent = pageAlert.dataset.offline;
  if (pageAlert.textContent !== notice.textContent) pageAlert.replaceChildren(notice);
});

document.addEventListener("htmx:after:request", ({ detail }) => {
  if (detail.ctx.response.status < 400) pageAlert.replaceChildren();
});
