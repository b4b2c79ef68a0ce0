// The code editor.

import * as cm from "../../vendor/codemirror/codemirror-code.min.js";

const { tags } = cm;
/** @type {Record<string, unknown[]>} */
const GRAMMARS = { python: [cm.pythonLanguage, cm.indentUnit.of("    ")], typescript: [cm.typescriptLanguage, cm.indentUnit.of("  ")] };

const look = cm.EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  "&.cm-editor .cm-content": { paddingBlock: "var(--s3)", caretColor: "var(--text)" },
  "&.cm-editor .cm-gutters": { paddingInline: "var(--s2)", border: "0", background: "var(--panel)", color: "var(--secondary)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--inset)", outline: "1px solid var(--line-strong)" },
  "&.cm-editor .cm-line": { paddingLeft: "calc(6px + var(--hang))", textIndent: "calc(-1 * var(--hang))" },
  ".faulty-line": { background: "color-mix(in srgb, var(--fail) 10%, var(--panel))", boxShadow: "inset 2px 0 var(--fail)" },
});
const colours = cm.HighlightStyle.define([
  { tag: [tags.keyword, tags.number, tags.bool, tags.null], color: "var(--thinking)" },
  { tag: [tags.string, tags.regexp], color: "light-dark(#0b6277, #7ccfe0)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.propertyName), tags.className, tags.typeName], color: "var(--action)" },
  { tag: tags.comment, color: "var(--secondary)" },
]);

// The rest of a wrapped line hangs below its beginning, so that indentation still shows the structure.
const hangingLines = cm.EditorView.decorations.compute(["doc"], (/** @type {any} */ { doc }) => {
  const marks = [];
  for (let number = 1; number <= doc.lines; number++) {
    const { from, text } = doc.line(number);
    const style = `--hang: min(${text.search(/[^ ]|$/) + 2}ch, 40vw)`;
    marks.push(cm.Decoration.line({ attributes: { style } }).range(from));
  }
  return cm.Decoration.set(marks);
});

/**
 * @param {any} change
 * @param {unknown} type
 */
const effectIn = (change, type) => change.effects.findLast((/** @type {any} */ effect) => effect.is(type));

const fault = cm.StateEffect.define();
const faultyLine = cm.StateField.define({
  create: () => cm.Decoration.none,
  /**
   * @param {unknown} marks
   * @param {any} change
   */
  update(marks, change) {
    const effect = effectIn(change, fault);
    if (!effect) return change.docChanged ? cm.Decoration.none : marks;
    return cm.Decoration.set(effect.value === null ? [] : [cm.Decoration.line({ class: "faulty-line" }).range(effect.value)]);
  },
  provide: (/** @type {unknown} */ field) => cm.EditorView.decorations.from(field),
});

// Whether the code began as the solution. The mark lasts through edits, and Undo takes it back with the text.
const origin = cm.StateEffect.define();
const beganAsSolution = cm.StateField.define({
  create: () => false,
  update: (/** @type {boolean} */ before, /** @type {any} */ change) => effectIn(change, origin)?.value ?? before,
});
const undoesOrigin = cm.invertedEffects.of((/** @type {any} */ change) => (effectIn(change, origin) ? [origin.of(change.startState.field(beganAsSolution))] : []));

// Left to replace a selection itself, Chromium adds inline styles, which the content security policy refuses.
const replacesSelection = cm.EditorView.domEventHandlers({
  /**
   * @param {InputEvent} event
   * @param {any} view
   */
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

// Tab indents for someone who has typed or clicked here, and moves on for someone who is only passing through
// or has pressed Escape. CodeMirror's own Escape lasts two seconds, and does not work over a selection.
function tabIndents() {
  let isAtWork = false;
  const noteWork = (/** @type {KeyboardEvent} */ { key }) => {
    if (key !== "Tab" && key !== "Shift") isAtWork = key !== "Escape";
  };
  const blur = () => {
    isAtWork &&= !document.hasFocus(); // a look at another window changes nothing
  };
  const atWork = (/** @type {(view: any) => boolean} */ command) => (/** @type {unknown} */ view) => isAtWork && command(view);
  return [
    cm.EditorView.domEventObservers({ keydown: noteWork, mousedown: noteWork, blur }),
    cm.keymap.of([{ key: "Tab", run: atWork(cm.indentWithTab.run), shift: atWork(cm.indentWithTab.shift) }]),
  ];
}

/** @typedef {{ code: string, beganAsSolution: boolean }} Content */

/**
 * @param {Content} one
 * @param {Content} other
 */
export const isSame = (one, other) => one.code === other.code && one.beganAsSolution === other.beganAsSolution;

/**
 * One step that Undo takes back.
 * @param {any} state
 * @param {Content} content
 */
function replacement(state, content) {
  const changes = { from: 0, to: state.doc.length, insert: content.code };
  return state.update({ changes, effects: origin.of(content.beganAsSolution), annotations: cm.isolateHistory.of("full") });
}

export class Editor {
  /** @type {any} */
  #view;
  #extensions;
  /** @type {Map<string, unknown>} Each language keeps its text, caret and history while the other is shown. */
  #states = new Map();
  #language = "";

  /**
   * @param {HTMLElement} host
   * @param {(isReplacement: boolean) => void} onEdit Undoing a replacement is one too.
   */
  constructor(host, onEdit) {
    // In a shadow root CodeMirror adopts its style sheets, which the content security policy allows.
    const shadow = host.attachShadow({ mode: "open" });
    this.#view = new cm.EditorView({ root: shadow, parent: shadow });
    this.#extensions = [
      cm.lineNumbers(), cm.history(), cm.bracketMatching(), cm.indentOnInput(), cm.syntaxHighlighting(colours), look, faultyLine, undoesOrigin, replacesSelection,
      cm.EditorView.lineWrapping, hangingLines, tabIndents(),
      // The page runs the code on these keys, so they must not also add a line.
      cm.keymap.of([{ key: "Mod-Enter", run: () => true }, { key: "Ctrl-Enter", run: () => true }, ...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.EditorView.contentAttributes.of({ "aria-label": host.dataset.label, "aria-description": host.dataset.keys, tabindex: "0" }),
      cm.EditorView.updateListener.of((/** @type {any} */ update) => update.docChanged && onEdit(update.transactions.some((/** @type {any} */ change) => effectIn(change, origin)))),
    ];
  }

  /** @returns {Content} */
  get content() {
    const { state } = this.#view;
    return { code: state.doc.toString(), beganAsSolution: state.field(beganAsSolution) };
  }

  /**
   * @param {string} language
   * @param {Content} content
   * @param {Content[]} earlier What Undo brings back from before this page was opened, oldest first.
   */
  show(language, content, earlier) {
    this.#states.set(this.#language, this.#view.state);
    this.#language = language;
    const [first, ...later] = [...earlier, content];
    const extensions = [GRAMMARS[language], this.#extensions, beganAsSolution.init(() => first.beganAsSolution)];
    const replayed = () => later.reduce((state, each) => replacement(state, each).state, cm.EditorState.create({ doc: first.code, extensions }));
    this.#view.setState(this.#states.get(language) ?? replayed());
    this.replace(content); // another tab may have changed it while it was out of sight
  }

  /** @param {Content} content */
  replace(content) {
    if (isSame(content, this.content)) return;
    this.#view.dispatch(replacement(this.#view.state, content));
  }

  undo() {
    cm.undo(this.#view);
  }

  /**
   * Mark a line until the next edit, and bring it into view.
   * @param {number | null} [line]
   */
  mark(line) {
    const start = this.#startOf(line);
    this.#view.dispatch({ effects: [fault.of(start), ...(start === null ? [] : [cm.EditorView.scrollIntoView(start, { y: "center" })])] });
  }

  /** @param {number} [line] */
  focus(line) {
    const anchor = this.#startOf(line);
    if (anchor !== null) this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#view.focus();
  }

  /**
   * @param {number | null} [line]
   * @returns {number | null}
   */
  #startOf(line) {
    const { doc } = this.#view.state;
    return line ? doc.line(Math.min(line, doc.lines)).from : null;
  }
}
