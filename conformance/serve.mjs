// `node serve.mjs ENVIRONMENT ORACLE PIN...` answers each folder on stdin with a verdict.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [environment, oracle, ...pins] = process.argv.slice(2);

for (const pin of pins) {
  const [, name, wanted] = pin.match(/^(.+)@(.+)$/);
  const { version } = JSON.parse(readFileSync(join(environment, "node_modules", name, "package.json"), "utf8"));
  if (version !== wanted) throw new Error(`this environment has ${name} ${version}, not ${wanted}`);
}

console.log = console.info = console.error; // Standard output carries the verdicts.
const require = createRequire(join(environment, "package.json"));
const { load } = await import(pathToFileURL(oracle));

for await (const line of createInterface({ input: process.stdin })) {
  let refusal = null;
  try {
    await load(JSON.parse(line), require);
  } catch (error) {
    refusal = String(error);
  }
  process.stdout.write(JSON.stringify(refusal) + "\n");
}
