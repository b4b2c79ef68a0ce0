// Hand the calls to the workbench, but never over something that the person made.

import { pack, unpack } from "../workbench/draft.js";
import { followCalls, isUnfinished, root, session } from "../workbench/session.js";

/** Tells the calls of one URL from those of another, without putting its secret in the draft. */
const nameOf = (url) => url.slice(-6);

export const isReady = () => root.classList.contains("is-ready");

/** Whether the workbench holds this URL's calls as they came, or with no more than an offered repair. */
export const isFollowing = (url) => !isUnfinished() && session.draft.following === nameOf(url);

/** Whether it holds only one of the page's own examples. */
export function isBlank() {
  const examples = [...document.querySelectorAll("[id^=preset-][data-load]")].map((button) => button.dataset.load);
  const draft = pack(session.draft);
  return !isUnfinished() && [root.dataset.start, ...examples].some((packed) => pack(unpack(packed)) === draft);
}

/** Without calls, it goes back to the page's own draft. */
export function show(url, packed) {
  if (!packed) return followCalls(unpack(root.dataset.start));
  const isJoined = isFollowing(url) && session.draft.one_conversation;
  followCalls({ ...unpack(packed), ...(isJoined && { one_conversation: true }), following: nameOf(url) });
}
