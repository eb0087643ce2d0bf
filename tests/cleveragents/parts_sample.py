"""A project with each kind of part that the dialect has, and the text of those parts."""

from deflint_rules.cleveragents.rules import examples

FILES = examples.validation("source: mcp\nmcp_server: https://a.invalid\nmcp_tool_name: ping\n")
DECLARED = {"Prompt": ["The service starts"], "Endpoint": ["https://a.invalid"]}
