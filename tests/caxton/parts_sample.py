"""A project with each kind of part that the dialect has, and the text of those parts."""

from deflint_rules.caxton.rules import examples

FILES = examples.agent(
    '[llm]\nprovider = "openai"\nmodel = "gpt-4o"\nbase_url = "https://a.invalid"\napi_key = "k1"\n'
    '[tool_config.http_client]\ncommand = "npx"\nargs = ["--token=t1"]\n'
)
DECLARED = {
    "Prompt": ["Give tide times."],
    "Model": ["gpt-4o"],
    "Tool": ["http_client"],
    "Command": ["npx"],
    "Credential": ["--token=t1", "k1"],
    "Endpoint": ["https://a.invalid"],
}
