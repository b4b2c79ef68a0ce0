// A two-tool task on the TypeScript SDK's tool runner: node runner.mjs BASE_URL OPENING_AS_JSON. Prints what happened.
import { createRequire } from "node:module";

const installed = createRequire(new URL("../../.ci/javascript/", import.meta.url));
const { Anthropic } = installed("@anthropic-ai/sdk");
const { betaTool } = installed("@anthropic-ai/sdk/helpers/beta/json-schema");

const [baseURL, given] = process.argv.slice(2);
const opening = JSON.parse(given);
const called = [];
const tools = opening.tools.map(({ name, input_schema: inputSchema }) => {
  const run = () => {
    called.push(name);
    return "Done.";
  };
  return betaTool({ name, description: name, inputSchema, run });
});

const client = new Anthropic({ baseURL, apiKey: "practice", authToken: null });
const replies = [];
for await (const step of client.beta.messages.toolRunner({ ...opening, tools })) {
  replies.push(opening.stream ? await step.finalMessage() : step);
}
console.log(JSON.stringify({ called, replies }));
