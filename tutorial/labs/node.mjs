// @ts-nocheck: the project has no types for Node.
// node node.mjs RUNNER SUCRASE FILE: answers each line of input, [code, job], with a line of outcomes.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [runner, sucrase, file] = process.argv.slice(2);
const { runCode } = await import(pathToFileURL(runner));
const { transform } = await import(pathToFileURL(sucrase));

// An adapter imports the team's own TypeScript.
const require = createRequire(file);
require.extensions[".ts"] = (module, name) =>
  module._compile(transform(readFileSync(name, "utf8"), { transforms: ["typescript", "imports"] }).code, name);

// What the builder prints must not mix with the answers.
const answer = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

for await (const line of createInterface({ input: process.stdin })) {
  const [code, job] = JSON.parse(line);
  answer(`${await runCode(code, job, transform, require)}\n`);
}
