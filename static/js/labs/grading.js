// One Run: the server sends scenarios and grades what the code does with them, in as many rounds as its story needs.

import { Halt } from "./runtime.js";

/**
 * @typedef {import("./runtime.js").Output} Output
 * @typedef {{ regions: Record<string, string>, summary: string, line: number | null }} Result
 */

const PATIENCE = 60_000;
const MOST_RETRIES = 4; // a whole room may run its code at one instant

/** The server did not grade. The message is its notice as HTML, or empty if it did not answer. */
export class Refusal extends Error {}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} fields
 * @returns {Promise<any>}
 */
async function post(form, fields, retries = MOST_RETRIES) {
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
  if (response.status === 503 && retries) {
    await new Promise((resume) => setTimeout(resume, 500 + 1500 * Math.random()));
    return post(form, fields, retries - 1);
  }
  throw new Refusal(response.headers.has("HX-Retarget") ? await response.text() : "");
}

/**
 * As many of the outcomes as the server takes. A history that grows by mistake shows in the first few.
 * @param {string} outcomes
 * @param {number} room in bytes
 * @returns {Record<string, string>}
 */
function fitting(outcomes, room) {
  if (new Blob([outcomes]).size <= room) return { outcomes };
  const kept = [];
  let size = 2;
  for (const outcome of JSON.parse(outcomes)) {
    const text = JSON.stringify(outcome);
    size += new Blob([text]).size + 1;
    if (size > room) break;
    kept.push(text);
  }
  return { outcomes: `[${kept.join(",")}]`, is_cut: "true" };
}

/**
 * @param {import("./runtime.js").Runtime} runtime
 * @param {HTMLFormElement} form
 * @param {string} language
 * @param {import("./editor.js").Content} content
 * @returns {Promise<Result & { output: Output }>}
 */
export async function grade(runtime, form, language, { code, beganAsSolution }) {
  const program = { language, code, began_as_solution: String(beganAsSolution) };
  let step = await post(form, program);
  const first = { ...step.job, scenarios: step.job.scenarios.slice(0, 1) };
  let hasPrinted = false;
  try {
    while (step.ticket) {
      const outcomes = await runtime.run(code, step.job);
      hasPrinted ||= Boolean(runtime.output.text);
      step = await post(form, { ...program, ticket: step.ticket, ...fitting(outcomes, step.room) });
    }
    // The prints of many conversations cannot be read, so the one that is told is played again alone.
    if (hasPrinted) await runtime.run(code, step.job ?? first);
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    step = await post(form, { ...program, halt: JSON.stringify(error.details) });
  }
  return { ...step, output: runtime.output };
}
