// One programming language's worker, seen from the page: fetching its files, starting it, and ending it when it overruns.

/**
 * @typedef {{ name: string, url: string, bytes: number }} Download
 * @typedef {{ gate: string, downloads: Download[], texts: Record<string, string> }} Parts
 * @typedef {{ text: string, isCut: boolean }} Output
 */

const LONGEST_JOB = 5000; // ms
const LONGEST_START = 120_000;

/** The learner's code could not be run to its end. `details` is what the server needs to say why. */
export class Halt extends Error {
  /** @param {{ kind: "overrun" | "crash", message?: string }} details */
  constructor(details) {
    super(details.kind);
    this.details = details;
  }
}

export class Runtime extends EventTarget {
  /** @type {"idle" | "fetching" | "starting" | "ready" | "failed"} */
  state = "idle";
  fetched = 0; // bytes
  /** @type {Output} What the last job printed. */
  output = { text: "", isCut: false };
  #language;
  #parts;
  /** @type {Record<string, ArrayBuffer>} */
  #files = {};
  /** @type {Uint8Array | undefined} */
  #snapshot;
  /** @type {{ worker: Worker, port: MessagePort } | undefined} */
  #line;
  /** @type {Promise<void> | undefined} */
  #started;

  /**
   * @param {string} language
   * @param {Parts} parts
   */
  constructor(language, parts) {
    super();
    this.#language = language;
    this.#parts = parts;
    this.size = parts.downloads.reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [name, text] of Object.entries(parts.texts)) this.#files[name] = new TextEncoder().encode(text).buffer;
  }

  /** Whether the worker is ready for code. After a failure, the next call tries again. */
  async start() {
    this.#started ??= this.#start().catch(() => this.#end("failed"));
    await this.#started;
    return this.state === "ready";
  }

  /**
   * The job's outcomes as JSON. A worker that overruns or crashes is replaced at once, while the learner reads why.
   * @param {string} code
   * @param {object} job
   * @returns {Promise<string>}
   */
  async run(code, job) {
    this.output = { text: "", isCut: false };
    try {
      return await this.#ask({ code, job: JSON.stringify(job) }, LONGEST_JOB);
    } catch (halt) {
      this.#end("idle");
      this.start();
      throw halt;
    }
  }

  async #start() {
    const missing = this.#parts.downloads.filter(({ name }) => !this.#files[name]);
    this.fetched = this.size - missing.reduce((sum, { bytes }) => sum + bytes, 0);
    this.#enter("fetching");
    const results = await Promise.allSettled(missing.map((download) => this.#fetch(download)));
    if (results.some(({ status }) => status === "rejected")) throw new Error("A file did not arrive.");
    this.#enter("starting");
    const { port1, port2 } = new MessageChannel();
    this.#line = { worker: new Worker(this.#parts.gate), port: port1 };
    this.#line.worker.postMessage(new TextDecoder().decode(this.#files["worker.js"]), [port2]);
    const snapshot = await this.#ask({ language: this.#language, files: this.#files, snapshot: this.#snapshot }, LONGEST_START);
    this.#snapshot ??= snapshot;
    this.#enter("ready");
  }

  /** @param {Download} download */
  async #fetch({ name, url }) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    const counter = new TransformStream({
      transform: (piece, controller) => {
        this.fetched += piece.length;
        this.#enter("fetching");
        controller.enqueue(piece);
      },
    });
    this.#files[name] = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  }

  /**
   * @param {object} order
   * @param {number} limit
   * @returns {Promise<any>}
   */
  #ask(order, limit) {
    const { worker, port } = /** @type {{ worker: Worker, port: MessagePort }} */ (this.#line);
    let timer = 0;
    return new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Halt({ kind: "overrun" })), limit);
      worker.onerror = worker.onmessage = () => reject(new Halt({ kind: "crash" }));
      port.onmessage = ({ data }) => {
        if ("printed" in data) this.output = { text: this.output.text + data.printed, isCut: data.isCut };
        else if ("crash" in data) reject(new Halt({ kind: "crash", message: data.crash }));
        else resolve(data.answer);
      };
      port.postMessage(order);
    }).finally(() => clearTimeout(timer));
  }

  /** @param {Runtime["state"]} state */
  #end(state) {
    this.#line?.port.close();
    this.#line?.worker.terminate();
    this.#line = this.#started = undefined;
    this.#enter(state);
  }

  /** @param {Runtime["state"]} state */
  #enter(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }
}
