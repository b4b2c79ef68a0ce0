// Runs a learner's code. It can fetch nothing (see gate.js), so the page hands it every file and it imports none.

/**
 * @typedef {Record<string, ArrayBuffer>} Files
 * @typedef {{ kind: "error" | "missing", name?: string, message?: string, line?: number }} Halt
 * @typedef {object} Interpreter
 * @property {(code: string, entry: string) => Promise<Halt | null>} load
 * @property {(scenario: string) => Promise<string>} run From JSON to JSON.
 * @property {Uint8Array} [snapshot]
 */

const MOST_OUTPUT = 10_000; // characters, for loading and for each scenario
/** @type {MessagePort} */
let port;
/** @type {Interpreter} */
let interpreter;
let room = 0;

/** @param {ArrayBuffer} bytes */
const textOf = (bytes) => new TextDecoder().decode(bytes);
/** @param {string} source */
const addressOf = (source) => `data:text/javascript,${encodeURIComponent(source.toWellFormed())}`;

/**
 * Sent at once, so that what came before an endless loop is not lost with the worker.
 * @param {string} text
 */
function print(text) {
  if (room < 0 || !text) return;
  port.postMessage({ printed: text.slice(0, room), isCut: text.length > room });
  room -= text.length;
}

/**
 * A snapshot of Python's memory lets the next worker skip most of the start.
 * @param {Files} files
 * @param {Uint8Array} [earlier]
 * @returns {Promise<Interpreter>}
 */
async function startPython(files, earlier) {
  const { loadPyodide } = await import(addressOf(textOf(files["pyodide.mjs"])));
  const { default: createPyodideModule } = await import(addressOf(textOf(files["pyodide.asm.mjs"])));
  const { fetch } = globalThis;
  // Pyodide asks for its files by address.
  globalThis.fetch = async (address) =>
    new Response(files[String(address).replace("file:///", "")], { headers: { "Content-Type": "application/wasm" } });
  const pyodide = await loadPyodide({ indexURL: "file:///", createPyodideModule, _loadSnapshot: earlier, _makeSnapshot: !earlier });
  globalThis.fetch = fetch;
  for (const name of ["runner.py", "loader.py"]) pyodide.FS.writeFile(name, textOf(files[name]));
  pyodide.runPython("import loader");
  const snapshot = earlier ? undefined : pyodide.makeMemorySnapshot();
  const loader = pyodide.pyimport("loader");
  loader.print_with(print);
  return { load: async (code, entry) => JSON.parse(loader.load(code, entry)), run: async (scenario) => loader.run(scenario), snapshot };
}

/** @param {unknown} value */
function inWords(value) {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_key, inner) => (inner instanceof Map || inner instanceof Set ? [...inner] : inner));
  } catch {
    return String(value); // it holds itself
  }
}

/**
 * A module's syntax error has its line in no stack, but the browser tells it when the error is reported.
 * @param {unknown} error
 */
function reportedLine(error) {
  let line;
  /** @param {ErrorEvent} event */
  const note = (event) => (line = event.lineno);
  addEventListener("error", note, { once: true });
  reportError(error);
  return line;
}

/**
 * @param {Files} files
 * @returns {Promise<Interpreter>}
 */
async function startTypeScript(files) {
  const { transform } = await import(addressOf(textOf(files["sucrase.min.mjs"])));
  const { run } = await import(addressOf(textOf(files["runner.mjs"])));
  /** @param {unknown[]} values */
  const log = (...values) => print(room < 0 ? "" : `${values.map(inWords).join(" ")}\n`);
  Object.assign(console, { log, info: log, warn: log, error: log, debug: log, dir: log, table: log });
  let [target, file, loads] = [undefined, "", 0];
  return {
    async load(code, entry) {
      try {
        const stripped = transform(code, { transforms: ["typescript"], disableESTransforms: true }).code;
        loads += 1; // a module is evaluated once for each address
        file = addressOf(`${stripped}\n// ${loads}\n//# sourceURL=builder.ts`);
        target = (await import(file))[entry];
        // Browsers differ on whether a stack uses sourceURL.
        if (new Function("return new Error().stack\n//# sourceURL=builder.ts")().includes("builder.ts")) file = "builder.ts";
      } catch (thrown) {
        const error = /** @type {Error & { loc?: { line: number } }} */ (thrown instanceof Error ? thrown : new Error(String(thrown)));
        const line = error.loc?.line ?? (error === thrown && /builder\.ts|^SyntaxError|data:/.test(error.stack ?? "") ? reportedLine(error) : undefined);
        return { kind: "error", name: error.name, message: error.message.replace(/ \(\d+:\d+\)$/, ""), line };
      }
      return typeof target === "function" ? null : { kind: "missing" };
    },
    run: async (scenario) => JSON.stringify((await run(target, [JSON.parse(scenario)], file))[0]),
  };
}

/** @param {any} job */
async function work(job) {
  room = MOST_OUTPUT;
  if (job.scenario) return interpreter.run(job.scenario);
  if (job.entry) return interpreter.load(job.code, job.entry);
  interpreter = await (job.language === "python" ? startPython : startTypeScript)(job.files, job.snapshot);
  return interpreter.snapshot;
}

/** @param {Event} event */
const keepQuiet = (event) => event.preventDefault();
// What the learner's timers and promises throw later is no fault of the page.
addEventListener("error", keepQuiet);
addEventListener("unhandledrejection", keepQuiet);

addEventListener("message", ({ ports }) => {
  [port] = ports;
  port.onmessage = ({ data }) =>
    work(data).then(
      (answer) => port.postMessage({ answer }),
      (error) => port.postMessage({ crash: String(error) }),
    );
});
