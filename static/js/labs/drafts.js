// A lab's drafts, one for each programming language, and the language that the learner last chose.

import { load, loadLatest, save } from "../workbench/storage.js";
import { tellOtherTabs, watchOtherTabs } from "../workbench/tabs.js";
import { isSame } from "./editor.js";

const SYNTAX = "midturn.syntax"; // shared with a lesson's examples
const MOST_EARLIER = 20;

/** @typedef {import("./editor.js").Content} Content */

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
  /** @type {Content[]} Code that was replaced as a whole, oldest first. */
  earlier = [];
  /** @type {{ content: Content, savedAt: number } | undefined} The draft of the latest workshop, which is only read here. */
  fromWorkshop;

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

  /** A lab that was begun in a workshop carries on at home, unless there is a draft at home. */
  async open() {
    const own = await load(this.#key);
    if (!this.#isInRoom) this.fromWorkshop = await loadLatest(this.#key).catch(() => undefined);
    const stored = own ?? this.fromWorkshop;
    if (stored) this.#take(stored);
  }

  get isOlderThanWorkshop() {
    return Boolean(this.fromWorkshop && this.fromWorkshop.savedAt > this.#savedAt && !isSame(this.fromWorkshop.content, this.content));
  }

  /** @param {{ content: Content, savedAt: number, earlier?: Content[] }} stored */
  #take({ content, savedAt, earlier = [] }) {
    [this.content, this.#savedAt, this.earlier] = [content, savedAt, earlier];
  }

  /**
   * @param {Content} content
   * @param {boolean} isReplacement
   */
  async keep(content, isReplacement) {
    if (isSame(content, this.content)) return;
    let { earlier } = this;
    if (isReplacement) {
      const others = earlier.filter((each) => !isSame(each, content) && !isSame(each, this.content));
      earlier = [...others, this.content].slice(-MOST_EARLIER);
    }
    const stored = { content, savedAt: Date.now(), earlier };
    this.#take(stored);
    await save(this.#key, stored);
    tellOtherTabs(this.#key);
  }

  /** @param {() => void} onChange Called when another tab has stored newer code. */
  watch(onChange) {
    watchOtherTabs(this.#key, async () => {
      const stored = await load(this.#key);
      if (!stored || stored.savedAt <= this.#savedAt) return;
      this.#take(stored);
      onChange();
    });
  }
}
