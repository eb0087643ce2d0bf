"""Rules that compare the tools and validations of a deployment."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from deflint.api import ERROR, WARNING, File, Problem, rule
from deflint_rules.cleveragents.definitions import Entry
from deflint_rules.cleveragents.rules.examples import tool, validation, wrapping
from deflint_rules.common.graphs import cycles, reachable
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.namespaces import Namespace, name_clash, namespace_of

_DEEPEST_CHAIN = 10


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
    return name_clash(entry, "the other is this {kind}")


@rule(
    "cleveragents/wraps-target",
    WARNING,
    on=Entry,
    bad={**wrapping("ops/strat"), **tool()},
    good={**wrapping("ops/start"), **tool()},
    fixable=True,
)
def wraps_target(check: Entry) -> Iterator[Problem]:
    """No file of the deployment defines the tool that `wraps` names.

    It is a warning because the tool may be registered from elsewhere. Names in `builtin/` have no file and are
    never reported.
    """
    name, wraps = check.wrapped_name, check.node["wraps"]
    if name is None or name.startswith("builtin/"):
        return
    registry = namespace_of(check)
    if name in registry.by_name or any(
        name in file.text for file in registry.derive(_nameless) if file is not check.file
    ):
        return
    help = "add the tool's file, or register the tool before this validation"
    problem = Problem(wraps, f"no tool or validation is named {wraps.shown}", help)
    others = [other for other in registry.by_name if other != check.node["name"].text]
    elsewhere = [other for other in others if other.partition("/")[2] == name.rpartition("/")[2]]
    yield unknown_name(did_you_mean(problem, elsewhere[0]) if len(elsewhere) == 1 else problem, others, is_legal=True)


def _nameless(registry: Namespace[Entry]) -> list[File]:
    """The files whose name cannot be read. They may define whatever they mention."""
    return [entry.file for entry in registry.members if not entry.node["name"].text]


def _wrapped(entry: Entry) -> list[Entry]:
    """What it wraps, unless that is defined elsewhere or more than once."""
    found = namespace_of(entry).by_name.get(entry.wrapped_name or "", [])
    return found if len(found) == 1 else []


def _endless(registry: Namespace[Entry]) -> dict[Entry, bool]:
    """The entries whose chain never ends, and for each whether it is itself on the cycle."""
    wrappers: dict[Entry, list[Entry]] = {}
    for entry in registry.members:
        for target in _wrapped(entry):
            wrappers.setdefault(target, []).append(entry)
    circling = {entry for cycle in cycles(registry.members, _wrapped, lambda entry: entry) for entry in cycle}
    return {entry: entry in circling for entry in reachable(circling, lambda entry: wrappers.get(entry, ()))}


@rule(
    "cleveragents/wraps-cycle",
    ERROR,
    on=Entry,
    bad={**wrapping("qa/ready"), **wrapping("qa/smoke", file="ready")},
    good={**wrapping("qa/ready"), **wrapping(file="ready")},
)
def wraps_cycle(check: Entry) -> Iterator[Problem]:
    """A chain of `wraps` comes back to where it began, or is more than 10 long.

    A validation may wrap another that wraps a third, but such a chain fails each time it runs. Every member of
    a cycle gets the finding.
    """
    if check.wrapped_name is None:
        return
    endless, wraps = namespace_of(check).derive(_endless), check.node["wraps"]
    chain = list(islice(reachable([check], _wrapped), _DEEPEST_CHAIN + 1))
    help = "wrap the tool that does the work"
    if endless.get(check) and len(chain) == 1:
        yield Problem(wraps, "this validation wraps itself", help)
    elif endless.get(check):
        related = [(chain[1].node["wraps"], "the cycle goes on here")]
        yield Problem(wraps, f"wrapping {wraps.shown} leads back to this validation", help, related=related)
    elif check not in endless and sum(entry.wrapped_name is not None for entry in chain) > _DEEPEST_CHAIN:
        yield Problem(wraps, f'this chain of "wraps" is more than {_DEEPEST_CHAIN} long', help)
