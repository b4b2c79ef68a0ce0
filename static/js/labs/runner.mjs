// Plays scenarios to a builder written in TypeScript or JavaScript. The lab's worker and Node both load this file
// alone, so it imports nothing. tutorial/labs/runner.py does the same for Python.

/** @typedef {{ method: string, args: unknown[], start?: object }} LabEvent */
/** @typedef {{ start?: object, events: LabEvent[] }} Scenario */
/** @typedef {{ event: number | null, name: string, message: string, line: number | null }} Raised */
/** @typedef {{ requests: unknown[], error?: Raised, changed_start?: number }} Outcome */
/** @typedef {(code: string, options: object) => { code: string }} Transform sucrase's, which keeps line numbers */
/** @typedef {(name: string) => unknown} Require finds what the code imports */

const FILE = "builder.ts";

/**
 * Load a learner's code, and answer a job with its outcomes. Both are JSON.
 * @param {string} code
 * @param {string} job
 * @param {Transform} transform
 * @param {Require} [require]
 */
export async function runCode(code, job, transform, require = noImports) {
  /** @type {{ entry: string, scenarios: Scenario[] }} */
  const { entry, scenarios } = JSON.parse(job);
  let target;
  try {
    target = load(code, entry, transform, require);
  } catch (error) {
    return JSON.stringify(scenarios.map(() => ({ requests: [], error: describe(error, null) })));
  }
  const outcomes = [];
  for (const scenario of scenarios) outcomes.push(await run(target, scenario));
  return JSON.stringify(outcomes);
}

/**
 * What the code exports under the name `entry`.
 * @type {(code: string, entry: string, transform: Transform, require: Require) => unknown}
 */
export function load(code, entry, transform, require) {
  const script = transform(code, { transforms: ["typescript", "imports"], disableESTransforms: true }).code;
  // biome-ignore lint/security/noGlobalEval: running this code is the job, and `Function` would shift its lines
  const evaluate = globalThis.eval;
  /** @type {Record<string, unknown>} */
  const exports = {};
  evaluate(`((exports, require) => {${script}\n})\n//# sourceURL=${FILE}`)(exports, require);
  if (typeof exports[entry] !== "function") throw new TypeError(`The code must export ${entry}`);
  return exports[entry];
}

/**
 * The requests that `target` makes in one scenario.
 * @param {any} target
 * @param {Scenario} scenario
 */
async function run(target, scenario) {
  /** @type {Outcome} */
  const outcome = { requests: [] };
  let number = null;
  try {
    let original = scenario.start; // a gateway has none
    let start = copy(original);
    let builder = original && new target(start);
    for (const [index, event] of scenario.events.entries()) {
      number = index;
      const { method } = event;
      if (method === "restart" || method === "released") {
        const saved = await call(builder, "save", []);
        if (typeof saved !== "string") throw new TypeError(`save() must return a string, not ${typeof saved}`);
        original = event.start ?? original;
        start = copy(original);
        builder = new target(start);
        await call(builder, "load", [saved]);
      }
      if (method !== "restart") {
        const args = copy(event.args);
        const returned = await (method === "forward" ? target(...args) : call(builder, method, args));
        if (["request", "summary_request", "forward"].includes(method)) outcome.requests.push(copy(returned));
      }
      if (original && JSON.stringify(start) !== JSON.stringify(original)) outcome.changed_start ??= number;
    }
  } catch (error) {
    outcome.error = describe(error, number);
  }
  return outcome;
}

/** @type {(builder: any, method: string, args: unknown[]) => unknown} */
function call(builder, method, args) {
  const name = method.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  if (typeof builder[name] !== "function") throw new TypeError(`The builder has no method ${name}()`);
  return builder[name](...args);
}

/** @type {(value: unknown) => any} */
function copy(value) {
  return JSON.parse(JSON.stringify(value) ?? "null");
}

/** @param {string} name */
function noImports(name) {
  throw new Error(`A lab cannot import ${name}`);
}

/** @type {(error: any, event: number | null) => Raised} */
function describe(error, event) {
  const line = error?.loc?.line ?? Number(String(error?.stack).match(/builder\.ts:(\d+)/)?.[1]);
  const message = String(error?.message ?? error).slice(0, 500);
  return { event, name: String(error?.name ?? "Error"), message, line: line || null };
}
