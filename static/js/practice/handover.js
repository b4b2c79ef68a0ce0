// Hand the calls to the workbench, but never over something that the person made.

import { pack, unpack } from "../workbench/draft.js";
import { selectRequest } from "../workbench/editor.js";
import { replace, root, session } from "../workbench/session.js";

/** A short stand-in for the draft on screen, which may be megabytes long. */
function fingerprint() {
  const text = pack(session.draft);
  let hash = text.length;
  for (let index = 0; index < text.length; index += 1) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

export const isReady = () => root.classList.contains("is-ready");

/** Whether the workbench still holds what `show` returned this mark for. */
export const isShowing = (mark) => !session.unfinished && fingerprint() === mark;

/** Whether it holds only one of the page's own examples. */
export function isBlank() {
  const examples = [...document.querySelectorAll("[id^=preset-][data-load]")].map((button) => button.dataset.load);
  const draft = pack(session.draft);
  return !session.unfinished && [root.dataset.start, ...examples].some((packed) => pack(unpack(packed)) === draft);
}

/** Open on the latest call: an earlier fault may come from a run that has been repaired since. */
export function show(packed) {
  replace(packed ?? root.dataset.start);
  selectRequest(String(session.draft.requests.length - 1));
  return fingerprint();
}
