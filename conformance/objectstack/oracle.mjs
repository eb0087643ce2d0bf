// A source file is run, so its own `define` calls judge it. A data file is parsed and given to its schema.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

export function load(folder, require) {
  const ai = require("@objectstack/spec/ai");
  const yaml = require("js-yaml");
  const schemas = { agent: ai.AgentSchema, skill: ai.SkillSchema, tool: ai.ToolSchema };
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name), "utf8");
    const [kind, suffix] = name.split(".").slice(-2);
    if (suffix === "ts") run(text, require);
    else schemas[kind].parse(suffix === "json" ? JSON.parse(text) : yaml.load(text, { schema: yaml.JSON_SCHEMA }));
  }
}

// The seeds use no type syntax, so only their import and export need rewriting.
function run(text, require) {
  const script = text.replace(/^import (.+) from (.+);$/gm, "const $1 = require($2);").replace(/^export default /m, "");
  new Function("require", script)(require);
}
