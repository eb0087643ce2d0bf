// The tools that the platform provides, and the providers of models.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export function load(folder, require) {
  const facts = {
    PLATFORM_TOOLS: [...require("@objectstack/spec/system").PLATFORM_PROVIDED_TOOL_NAMES].sort(),
    PROVIDERS: require("@objectstack/spec/ai").AIModelConfigSchema.shape.provider.unwrap().options,
  };
  writeFileSync(join(folder, "facts.json"), JSON.stringify(facts));
}
