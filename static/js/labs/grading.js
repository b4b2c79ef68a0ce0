// One Run: the server sends scenarios and grades what the code does with them, in as many rounds as its story needs.

import { Halt } from "./runtime.js";

/**
 * @typedef {import("./runtime.js").Output} Output
 * @typedef {{ regions: Record<string, string>, summary: string, line: number | null, story: unknown }} Result
 */

const PATIENCE = 60_000;

/** The server did not grade. The message is its notice as HTML, or empty if it did not answer. */
export class Refusal extends Error {}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} fields
 */
async function post(form, fields) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  let response;
  try {
    // With this header a refusal comes as a notice, not as a page.
    response = await fetch(form.action, { method: "POST", body, headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(PATIENCE) });
    if (response.ok) return await response.json();
  } catch {
    throw new Refusal("");
  }
  throw new Refusal(response.headers.has("HX-Retarget") ? await response.text() : "");
}

/**
 * @param {import("./runtime.js").Runtime} runtime
 * @param {HTMLFormElement} form
 * @param {{ language: string, entry: string } & import("./editor.js").Content} program
 * @returns {Promise<Result & { output: Output[] }>} With what was printed on loading, and in the one scenario that is told.
 */
export async function grade(runtime, form, { language, entry, code, beganAsSolution }) {
  const program = { language, code, began_as_solution: String(beganAsSolution) };
  const output = [];
  try {
    await runtime.load(code, entry);
    output.push(runtime.output);
    let step = await post(form, program);
    while (step.ticket) step = await post(form, { ...program, ticket: step.ticket, outcomes: await runtime.run(step.scenarios) });
    if (step.story) await runtime.run([step.story]);
    return { ...step, output: [...output, runtime.output] };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    output.push(runtime.output);
    return { ...(await post(form, { language, halt: JSON.stringify(error.details) })), output };
  }
}
