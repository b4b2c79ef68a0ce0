// @ts-nocheck: the project has no types for Node.
// node node.mjs RUNNER SUCRASE FILE: answers each line of input, [code, job], with a line of outcomes.
// A job that has `methods` asks instead which of them the builder has.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [runner, sucrase, file] = process.argv.slice(2);
const { load, runCode } = await import(pathToFileURL(runner));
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
  const { entry, start, methods } = JSON.parse(job);
  answer(`${methods ? methodsOf(code, entry, start, methods) : await runCode(code, job, transform, require)}\n`);
}

function methodsOf(code, entry, start, methods) {
  try {
    const builder = new (load(code, entry, transform, require))(start);
    return JSON.stringify(methods.filter((name) => typeof builder[name] === "function"));
  } catch {
    return JSON.stringify(methods); // the first scenario will report the error
  }
}
