// Tabs share one stored draft. This tells a tab when another has changed it, now or while this one was away.

const channel = new BroadcastChannel("midturn-drafts");

/**
 * A short stand-in for a text that may be megabytes long.
 * @param {string} text
 */
function fingerprint(text) {
  let hash = text.length;
  for (let index = 0; index < text.length; index += 1) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return String(hash);
}

/**
 * Note what this tab holds under `key`, and say whether it held something else before, even on an earlier page.
 * @param {string} key
 * @param {string} packed
 */
export function noteHeld(key, packed) {
  const [name, now] = [`midturn-draft:${key}`, fingerprint(packed)];
  try {
    const before = sessionStorage.getItem(name);
    sessionStorage.setItem(name, now);
    return before !== null && before !== now;
  } catch {
    return false; // then the draft cannot be stored either, and the first save will say so
  }
}

/** @param {string} key */
export const tellOtherTabs = (key) => channel.postMessage(key);

/**
 * Call `look` whenever this tab is in sight and another may have stored something under `key`.
 * @param {string} key
 * @param {() => void} look
 */
export function watchOtherTabs(key, look) {
  const lookIfSeen = () => document.hidden || look();
  channel.addEventListener("message", ({ data }) => data === key && lookIfSeen());
  document.addEventListener("visibilitychange", lookIfSeen);
  addEventListener("focus", look);
}
