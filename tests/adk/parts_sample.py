"""A project with each kind of part that the dialect has, and the text of those parts."""

from deflint_rules.adk.rules import examples

SERVER = "command: npx, args: [files, --token, t1], env: {API_KEY: k2, MODE: fast}"
FILES = examples.agent(
    "model: gemini-2.5-flash\ntools:\n  - name: McpToolset\n"
    f"    args: {{stdio_server_params: {{{SERVER}}}}}\n"
    "  - name: McpToolset\n    args: {sse_connection_params: {url: 'https://a.invalid'}}\n"
)
DECLARED = {
    "Prompt": ["Help the customer."],
    "Model": ["gemini-2.5-flash"],
    "Tool": ["McpToolset"],
    "Command": ["npx"],
    "Credential": ["k2", "t1"],
    "Endpoint": ["https://a.invalid"],
}
