// The other language is another page. What was chosen, typed, sorted or opened here is carried over to it.

const KEY = "midturn.switch";
// Never a password, nor a tick of consent.
const CONTROLS = "main :is(input, select):not([type=hidden], [type=password], [type=file], [autocomplete=off])";
// A long search is not in the address.
const SEARCH = "main [type=search]";

/** @typedef {Record<string, string | boolean>} States */

/**
 * Each element by a name that it has in both languages.
 * @returns {[string, Element][]}
 */
function elements() {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return [...document.querySelectorAll(`${CONTROLS}, ${SEARCH}, main details, main .card`)].map((element) => {
    // A page may have other parts in another language, so only the places within one question are counted.
    const question = element.closest("form")?.querySelector("[name=version]")?.getAttribute("value");
    const choice = element.matches("[type=radio], [type=checkbox]") && element.getAttribute("value");
    const name = [question ?? element.closest("[id]")?.id, element.tagName, element.getAttribute("name"), choice].join();
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [`${name} ${seen.get(name)}`, element];
  });
}

/**
 * Nothing for a field that has not been touched: the new page may have a newer value for it.
 * @param {Element} element
 */
function stateOf(element) {
  if (element instanceof HTMLDetailsElement) return element.open;
  if (element instanceof HTMLSelectElement) return element.value;
  if (!(element instanceof HTMLInputElement)) return element.matches(".flipped") || undefined;
  if (element.matches(SEARCH)) return element.value;
  if (element.type === "radio") return element.checked || undefined;
  if (element.type === "checkbox") return element.checked === element.defaultChecked ? undefined : element.checked;
  return element.value === element.defaultValue ? undefined : element.value;
}

/**
 * @param {Element} element
 * @param {string | boolean} state
 */
function restore(element, state) {
  if (element instanceof HTMLDetailsElement) element.open = Boolean(state);
  else if (element instanceof HTMLInputElement || element instanceof HTMLSelectElement) {
    Object.assign(element, typeof state === "boolean" ? { checked: state } : { value: state });
    element.dispatchEvent(new Event("change", { bubbles: true }));
  } else element.querySelector("button")?.click();
}

const place = () => location.pathname.replace(/^\/[^/]+/, "") + location.search;

/** @returns {States} */
function takeStates() {
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    sessionStorage.removeItem(KEY);
    return kept.place === place() ? kept.states : {};
  } catch {
    return {}; // this browser refuses storage
  }
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("[data-language]"))) return;
  const states = Object.fromEntries(elements().map(([name, element]) => [name, stateOf(element)]));
  sessionStorage.setItem(KEY, JSON.stringify({ place: place(), states }));
});

const states = takeStates();
for (const [name, element] of elements()) {
  const state = states[name];
  if (state !== undefined) restore(element, state);
}
/** @param {Element} piece */
const placeOf = (piece) => Number(piece.querySelector("select")?.value);
for (const list of Object.keys(states).length ? document.querySelectorAll("form .pieces") : []) {
  list.append(...[...list.children].sort((one, other) => placeOf(one) - placeOf(other)));
}
