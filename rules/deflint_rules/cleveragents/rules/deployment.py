"""Rules that compare the tools and validations of a deployment."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, near_miss, quote, replace_value, rule
from deflint_rules.cleveragents.definitions import Entry, ValidationTool
from deflint_rules.cleveragents.registry import IN_CYCLE, Registry, registry_of
from deflint_rules.cleveragents.rules.examples import tool, validation, wrapping

_DEEPEST_CHAIN = 10
_MOST_COMPARED = 300


@rule(
    "cleveragents/duplicate-name",
    ERROR,
    on=Entry,
    bad={**validation(), **tool(name="qa/smoke")},
    good={**validation(), **tool()},
)
def duplicate_name(entry: Entry) -> Iterator[Problem]:
    """Two tools or validations of one deployment have the same name.

    Both kinds share one registry. The whole project counts as one deployment unless the `deployments` setting
    divides it. Each of the files gets the finding, so that it shows whichever one is checked.
    """
    name = entry.node["name"]
    namesakes = registry_of(entry).by_name.get(name.text, []) if name.text else []
    if other := next((other for other in namesakes if other is not entry), None):
        yield Problem(
            name,
            f"{'another' if other.kind == entry.kind else 'a'} {other.kind} is also named {name.shown}",
            'rename one of them; if they are deployed apart, list their folders under "deployments" in the settings',
            related=[(other.node["name"], f"the other is this {other.kind}")],
        )


@rule(
    "cleveragents/wraps-target",
    WARNING,
    on=ValidationTool,
    bad={**wrapping("ops/strat"), **tool()},
    good={**wrapping("ops/start"), **tool()},
    fixable=True,
)
def wraps_target(check: ValidationTool) -> Iterator[Problem]:
    """No file of the deployment defines the tool that `wraps` names.

    It is a warning because the tool may be registered from elsewhere. Names in `builtin/` have no file and are
    never reported.
    """
    name, wraps = check.wrapped_name, check.node["wraps"]
    if name is None or name.startswith("builtin/"):
        return
    registry = registry_of(check)
    if name in registry.by_name or any(name in text for text in registry.nameless if text is not check.file.text):
        return
    message = f"no tool or validation is named {wraps.shown}"
    if meant := _likely_target(check, name, registry):
        yield Problem(wraps, message, f"did you mean {quote(meant)}?", replace_value(wraps, meant, safe=False))
    else:
        yield Problem(wraps, message, "add the tool's file, or register the tool before this validation")


def _likely_target(check: ValidationTool, name: str, registry: Registry) -> str | None:
    if len(registry.by_name) > _MOST_COMPARED:  # Comparing every target with every name would not scale.
        return None
    others = [other for other in registry.by_name if other != check.node["name"].text]
    in_other_namespace = [other for other in others if other.partition("/")[2] == name.rpartition("/")[2]]
    guess = near_miss(name, others)
    return guess.word if guess else in_other_namespace[0] if len(in_other_namespace) == 1 else None


@rule(
    "cleveragents/wraps-cycle",
    ERROR,
    on=ValidationTool,
    bad={**wrapping("qa/ready"), **wrapping("qa/smoke", file="ready")},
    good={**wrapping("qa/ready"), **wrapping(file="ready")},
)
def wraps_cycle(check: ValidationTool) -> Iterator[Problem]:
    """A chain of `wraps` comes back to where it began, or is more than 10 long.

    A validation may wrap another that wraps a third, but such a chain fails each time it runs. Every member of
    a cycle gets the finding.
    """
    if check.wrapped_name is None:
        return
    registry, wraps = registry_of(check), check.node["wraps"]
    depth, target = registry.depths.get(check, 0), registry.target_of(check)
    help = "wrap the tool that does the work"
    if target is check:
        yield Problem(wraps, "this validation wraps itself", help)
    elif target and depth == IN_CYCLE:
        related = [(target.node["wraps"], "the cycle goes on here")]
        yield Problem(wraps, f"wrapping {wraps.shown} leads back to this validation", help, related=related)
    elif depth > _DEEPEST_CHAIN:
        yield Problem(wraps, f'this chain of "wraps" is more than {_DEEPEST_CHAIN} long', help)
