// Drafts that arrived after their round had closed. Each stays offered, at every step and in any language, until it is dismissed.
import { recall, remember } from "./unsent.js";

const list = /** @type {HTMLElement} */ (document.getElementById("late-drafts"));
const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById("late-draft"));
/** @type {Record<string, string>} The fragment of a link to the sandbox, by the address of the round. */
const fragments = recall("late") ?? {};

function show() {
  list.replaceChildren();
  for (const [address, fragment] of Object.entries(fragments)) {
    const notice = document.importNode(content, true);
    for (const link of notice.querySelectorAll("a")) link.hash = fragment;
    notice.querySelector("button")?.addEventListener("click", () => {
      withdraw(address);
      document.getElementById("main")?.focus();
    });
    list.append(notice);
  }
}

/**
 * Take over a refusal that hands a draft back, and say whether this is one.
 * @param {string} address
 * @param {string} refusal
 */
export function offer(address, refusal) {
  const fragment = new DOMParser().parseFromString(refusal, "text/html").querySelector("a")?.hash;
  if (!fragment) return false;
  fragments[address] = fragment;
  remember("late", fragments);
  show();
  return true;
}

/** @param {string} address */
export function withdraw(address) {
  if (!(address in fragments)) return;
  delete fragments[address];
  remember("late", fragments);
  show();
}

show();
