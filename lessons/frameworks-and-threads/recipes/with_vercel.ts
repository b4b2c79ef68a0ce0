// Tested with: ai@6.0.347 @ai-sdk/anthropic@3.0.146
// Run one recipe: ANTHROPIC_BASE_URL=PRACTICE_URL npx tsx with_vercel.ts addInstruction

import { createAnthropic } from "@ai-sdk/anthropic";
import {
  generateText,
  jsonSchema,
  type ModelMessage,
  pruneMessages,
  stepCountIs,
  tool,
} from "ai";

const BASE_URL = process.env.ANTHROPIC_BASE_URL;
if (!BASE_URL) throw new Error("Set ANTHROPIC_BASE_URL to a practice URL.");
// Long enough to be cached.
const PROMPT =
  "You are the coding assistant of the Orchard team. Be concise. ".repeat(
    150,
  );

const anthropic = createAnthropic({
  baseURL: `${BASE_URL}/v1`,
  apiKey: "practice",
});
const inputSchema = jsonSchema({ type: "object", properties: {} });
const tools = {
  run_tests: tool({
    description: "Run the test suite.",
    inputSchema,
    execute: async () => "2 failed, 48 passed",
  }),
  deploy: tool({
    description: "Deploy the service.",
    inputSchema,
    execute: async () => "Deployed.",
  }),
};

const user = (content: string): ModelMessage => ({ role: "user", content });

async function ask(
  messages: ModelMessage[],
  options = {},
  anthropicOptions = {},
) {
  const { response } = await generateText({
    model: anthropic("claude-opus-5-6"),
    maxOutputTokens: 1024,
    system: PROMPT,
    tools,
    messages,
    allowSystemInMessages: true,
    stopWhen: stepCountIs(5),
    providerOptions: {
      anthropic: {
        cacheControl: { type: "ephemeral" },
        ...anthropicOptions,
      },
    },
    ...options,
  });
  return [...messages, ...response.messages];
}

async function chat(turns: number, anthropicOptions = {}) {
  let history: ModelMessage[] = [];
  for (let turn = 0; turn < turns; turn++) {
    history = await ask(
      [...history, user(`Test module ${turn}.`)],
      {},
      anthropicOptions,
    );
  }
  return history;
}

async function activeTools() {
  const history = await chat(1);
  await ask([...history, user("Go on.")], { activeTools: ["run_tests"] });
}

async function prune() {
  const messages = [...(await chat(2)), user("Go on.")];
  await ask(
    pruneMessages({ messages, toolCalls: "before-last-2-messages" }),
  );
}

async function systemInPrepareStep() {
  const prepareStep = ({
    stepNumber,
    messages,
  }: {
    stepNumber: number;
    messages: ModelMessage[];
  }) =>
    stepNumber === 1
      ? {
          messages: [
            ...messages,
            { role: "system", content: "main is frozen." },
          ],
        }
      : {};
  await ask([user("Call run_tests, then deploy.")], { prepareStep });
}

async function systemBeforeUser() {
  await ask([
    ...(await chat(1)),
    { role: "system", content: "main is frozen." },
    user("Go on."),
  ]);
}

async function addInstruction() {
  const history = await chat(1);
  await ask([
    ...history,
    user("Go on."),
    { role: "system", content: "main is frozen." },
  ]);
}

async function changeTools() {
  const history = await chat(1);
  const toolChanges = [{ type: "tool_removal", toolName: "deploy" }];
  const removal: ModelMessage = {
    role: "system",
    content: "",
    providerOptions: { anthropic: { toolChanges } },
  };
  await ask([...history, user("Go on."), removal]);
}

async function shorten() {
  const edit = {
    type: "clear_tool_uses_20250919",
    trigger: { type: "tool_uses", value: 2 },
    keep: { type: "tool_uses", value: 1 },
  };
  await chat(3, { contextManagement: { edits: [edit] } });
}

const recipes = {
  activeTools,
  prune,
  systemInPrepareStep,
  systemBeforeUser,
  addInstruction,
  changeTools,
  shorten,
};
recipes[process.argv[2] as keyof typeof recipes]();
