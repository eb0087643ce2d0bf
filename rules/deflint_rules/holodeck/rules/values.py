"""Single values that a schema cannot judge."""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, rule
from deflint_rules.common.lax import as_float, as_int
from deflint_rules.holodeck.data.editions import RUNTIME
from deflint_rules.holodeck.definitions.agents import RuntimeAgent
from deflint_rules.holodeck.definitions.files import Layer, passes_for_localhost
from deflint_rules.holodeck.rules.examples import agent
from deflint_rules.holodeck.shapes.operations import TIMEOUTS

_REDACTING = "observability:\n  traces:\n    redaction_patterns: ['{}']\n"


@rule(
    "holodeck/invalid-regex",
    ERROR,
    on=RuntimeAgent,
    bad=agent(_REDACTING.format("*@example")),
    good=agent(_REDACTING.format(".*@example")),
)
def invalid_regex(agent: RuntimeAgent) -> Iterator[Problem]:
    """A redaction pattern or a `regex` matcher is not a Python regular expression.

    HoloDeck compiles these while it loads the agent.
    """
    patterns = agent.node.get("observability", "traces", "redaction_patterns").items()
    for pattern in (*patterns, *(matcher["regex"] for matcher in agent.matchers)):
        if pattern.text is None:
            continue
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                re.compile(pattern.text)
        except (re.error, RecursionError, OverflowError) as error:
            reason = getattr(error, "msg", "it is too complex")
            yield Problem(
                pattern,
                f"{pattern.shown} is not a valid regular expression: {reason}",
                "escape what is meant literally with a backslash",
            )


@rule(
    "holodeck/suspicious-value",
    WARNING,
    on=Layer,
    bad=agent("execution:\n  llm_timeout: 0\n"),
    good=agent("execution:\n  llm_timeout: 60\n"),
)
def suspicious_value(layer: Layer) -> Iterator[Problem]:
    """A value loads, but can hardly be what was meant.

    These are a timeout of zero or less, a boolean or NaN as a model's number, and a plain `http://` MCP
    address that only begins like localhost, such as `http://localhost.example.com`.
    """
    if layer.edition != RUNTIME:
        return
    for entry in layer.node["execution"].entries():
        if entry.key in TIMEOUTS and (seconds := as_int(entry.value)) is not None and seconds <= 0:
            yield Problem(entry, f"{entry.label} is {entry.shown}, which leaves no time", "give a number of seconds")
    for model in layer.models:
        for key in ("temperature", "top_p", "max_tokens"):
            if key in model and _is_no_number(model[key]) and not layer.validation.is_faulty(model[key]):
                yield Problem(model[key], f"{model[key].label} is {model[key].shown}, not a number", "give a number")
    for tool in layer.tools("mcp"):
        if passes_for_localhost(tool["url"]):
            message = "this address passes for localhost, but it is remote and not encrypted"
            yield Problem(tool["url"], message, "use https://")


def _is_no_number(node: Node) -> bool:
    return isinstance(node.value, bool) or math.isnan(as_float(node.value) or 0)
