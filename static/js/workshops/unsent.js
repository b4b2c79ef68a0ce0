// What a phone has yet to get to its room: a "vote" or a "repair", and the drafts that came too "late".
// It outlives a reload and a change of language.

const room = location.pathname.split("/").at(-2);

/**
 * @param {"vote" | "repair" | "late"} name
 * @param {object | null} value
 */
export function remember(name, value) {
  try {
    sessionStorage.setItem(`midturn-${name}-${room}`, JSON.stringify(value));
  } catch {
    // Without storage only a reload loses it.
  }
}

/** @param {"vote" | "repair" | "late"} name */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`midturn-${name}-${room}`) ?? "null");
  } catch {
    return null;
  }
}
