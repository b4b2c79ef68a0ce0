// Each platform spells model ids in its own way, so a change of platform is a change of every request.

import { root, session } from "./session.js";

const chooser = () => document.getElementById("bench-platform");

/**
 * The option for a platform's id, unless it is unknown or the page fixes the platform.
 * @param {unknown} platform
 */
export function optionFor(platform) {
  const options = root?.hasAttribute("data-platform-locked") ? [] : [...(chooser()?.querySelectorAll("option") ?? [])];
  return options.find((option) => option.value === JSON.stringify(platform));
}

/**
 * The edits that go with choosing `platform`. builder/editing/spellings.py makes the table.
 * @param {string} platform
 */
export function respellings(platform) {
  /** @type {Map<unknown, Record<string, string>>} */
  const table = new Map(Object.entries(JSON.parse(chooser()?.dataset.spellings ?? "{}")));
  /** @type {{body: {model?: unknown}}[]} */
  const requests = session.draft.requests;
  return requests.flatMap(({ body }, place) => {
    const value = table.get(body.model)?.[platform];
    return value ? [{ type: "set", at: `requests.${place}.body.model`, value }] : [];
  });
}
