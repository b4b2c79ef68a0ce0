// Runs a learner's code. It can fetch nothing (see gate.js), so the page hands it every file and it imports none.

/**
 * @typedef {Record<string, ArrayBuffer>} Files
 * @typedef {{ run: (code: string, job: string) => string | Promise<string>, snapshot?: Uint8Array }} Interpreter
 */

const MOST_OUTPUT = 10_000; // characters for each job
/** @type {MessagePort} */
let port;
/** @type {Interpreter} */
let interpreter;
let room = 0;

/** @param {ArrayBuffer} bytes */
const textOf = (bytes) => new TextDecoder().decode(bytes);
/** @param {string} source */
const addressOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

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
  const pyodide = await loadPyodide({ indexURL: "file:///", createPyodideModule, env: { PYTHONUNBUFFERED: "1" }, _loadSnapshot: earlier, _makeSnapshot: !earlier });
  globalThis.fetch = fetch;
  pyodide.FS.writeFile("runner.py", textOf(files["runner.py"]));
  pyodide.runPython("import copy, dataclasses, typing, runner"); // slow to import, and so kept in the snapshot
  const snapshot = earlier ? undefined : pyodide.makeMemorySnapshot();
  const decoder = new TextDecoder();
  /** @param {Uint8Array} bytes */
  const write = (bytes) => {
    print(decoder.decode(bytes, { stream: true }));
    return bytes.length;
  };
  pyodide.setStdout({ write });
  pyodide.setStderr({ write });
  pyodide.setStdin({ stdin: () => null });
  return { run: pyodide.pyimport("runner").run_code, snapshot };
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
 * @param {Files} files
 * @returns {Promise<Interpreter>}
 */
async function startTypeScript(files) {
  const { transform } = await import(addressOf(textOf(files["sucrase.min.mjs"])));
  const { runCode } = await import(addressOf(textOf(files["runner.mjs"])));
  /** @param {unknown[]} values */
  const log = (...values) => print(room < 0 ? "" : `${values.map(inWords).join(" ")}\n`);
  Object.assign(console, { log, info: log, warn: log, error: log, debug: log, dir: log, table: log });
  return { run: (code, job) => runCode(code, job, transform) };
}

/** @param {any} order */
async function work({ code, job, language, files, snapshot }) {
  room = MOST_OUTPUT;
  if (job) return interpreter.run(code, job);
  interpreter = await (language === "python" ? startPython : startTypeScript)(files, snapshot);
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
