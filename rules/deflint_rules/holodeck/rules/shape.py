"""The rules that report what the readers and the schemas find."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, Node, Problem, quote, replace_value, rule, tagged_rule
from deflint_rules.common.standard import DEEP_LIST, standard_rules
from deflint_rules.holodeck.definitions.files import HoloDeckFile, Layer
from deflint_rules.holodeck.rules.examples import agent, mcp_tool

STANDARD = [
    *standard_rules(
        HoloDeckFile,
        agent(model="  temperature: 0.2\n"),
        {
            "syntax": ("Answer briefly.", "Answer: briefly."),
            "limit": ("0.2", DEEP_LIST),
            "duplicate-key": ("  temperature", "  temperature: 1\n  temperature"),
            "unknown-key": ("temperature", "temprature"),
            "missing-key": ("  name: gpt-6-luna\n", ""),
            "wrong-type": ("gpt-6-luna", "4.1"),
        },
        fixable=("unknown-key", "wrong-type"),
    ),
    *standard_rules(
        HoloDeckFile,
        agent("observability:\n  logs:\n    level: DEBUG\n"),
        {"invalid-value": ("DEBUG", "debug")},
        fixable=("invalid-value",),
    ),
    *standard_rules(
        HoloDeckFile,
        {"agent.yaml": "name: helper\ninherit_global: true\nresponse_format: null\n"},
        {"misspelt-key": ("response_format", "response_fromat")},
        fixable=("misspelt-key",),
    ),
]

PROVIDER = tagged_rule(
    "holodeck/provider",
    ERROR,
    """A model or vectorstore provider is not one that this edition of HoloDeck has.

    Models: `openai`, `azure_openai` and `anthropic`, plus `ollama` in 0.7 or `custom` in contract 1.0. The
    label of a config entry is not a provider. A store's provider is checked even if no tool uses the store,
    because the loader crashes as soon as one does.
    """,
    on=Layer,
    bad=agent(provider="azure-openai", model="  endpoint: https://example.invalid\n"),
    good=agent(provider="azure_openai", model="  endpoint: https://example.invalid\n"),
    error_type="unsupported_provider",
    fixable=True,
)


@rule(
    "holodeck/tool-name",
    ERROR,
    on=Layer,
    bad=agent(mcp_tool(name="local-files")),
    good=agent(mcp_tool(name="local_files")),
    fixable=True,
)
def tool_name(layer: Layer) -> Iterator[Problem]:
    """A tool's name holds something other than letters, digits and underscores.

    HoloDeck 0.7 refuses hyphens and spaces. The fix is unsafe, since prompts and test cases may use the name.
    """
    for problem in layer.tagged_problems.get("tool-name", ()):
        assert isinstance(problem.at, Node)
        if name := re.sub(r"[^0-9A-Za-z_]+", "_", problem.at.text or "").strip("_"):
            problem = problem._replace(help=f"write {quote(name)}", fix=replace_value(problem.at, name, safe=False))
        yield problem
