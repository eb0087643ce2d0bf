"""A project with each kind of part that the dialect has, and the text of those parts."""

from deflint_rules.crewai.rules import examples

SERVER = "command: npx, args: [files, --token, t1], env: {API_KEY: k2, MODE: fast}"
FILES = examples.bakery(
    baker=f"  llm: {{model: gpt-4o, base_url: 'https://a.invalid', api_key: k1}}\n  mcps: [{{{SERVER}}}]\n"
)
DECLARED = {
    "Prompt": [
        *("A list.", "Bake good bread", "Baker", "Plan the loaves.", "Recipes.", "Write the recipes."),
        "You rise at four.",
    ],
    "Model": ["gpt-4o"],
    "Command": ["npx"],
    "Credential": ["k1", "k2", "t1"],
    "Endpoint": ["https://a.invalid"],
}
