// A lab's drafts, one for each programming language, and the language that the learner last chose.

import { load, loadLatest, save } from "../workbench/storage.js";
import { tellOtherTabs, watchOtherTabs } from "../workbench/tabs.js";

const SYNTAX = "midturn.syntax"; // shared with a lesson's examples

/** @param {string[]} languages */
export function preferredLanguage(languages) {
  try {
    return languages.find((language) => language === localStorage.getItem(SYNTAX)) ?? languages[0];
  } catch {
    return languages[0]; // this browser refuses storage, and the first save will say so
  }
}

/** @param {string} language */
export function preferLanguage(language) {
  try {
    localStorage.setItem(SYNTAX, language);
  } catch {
    // as above
  }
}

export class Draft {
  #key;
  #isInRoom;
  #savedAt = 0;

  /**
   * @param {string} lab
   * @param {string} language
   * @param {string} room Empty on the lesson's page.
   * @param {string} code What it starts from when nothing is stored.
   */
  constructor(lab, language, room, code) {
    this.#key = `lab:${lab}:${language}:${room}`;
    this.#isInRoom = Boolean(room);
    this.content = { code, beganAsSolution: false };
  }

  /** A lab that was begun in a workshop carries on at home. */
  async open() {
    const stored = (await load(this.#key)) ?? (this.#isInRoom ? undefined : await loadLatest(this.#key).catch(() => undefined));
    if (stored) [this.content, this.#savedAt] = [stored.content, stored.savedAt];
  }

  /** @param {import("./editor.js").Content} content */
  async keep(content) {
    if (JSON.stringify(content) === JSON.stringify(this.content)) return;
    [this.content, this.#savedAt] = [content, Date.now()];
    await save(this.#key, { content, savedAt: this.#savedAt });
    tellOtherTabs(this.#key);
  }

  /** @param {() => void} onChange Called when another tab has stored newer code. */
  watch(onChange) {
    watchOtherTabs(this.#key, async () => {
      const stored = await load(this.#key);
      if (!stored || stored.savedAt <= this.#savedAt) return;
      [this.content, this.#savedAt] = [stored.content, stored.savedAt];
      onChange();
    });
  }
}
