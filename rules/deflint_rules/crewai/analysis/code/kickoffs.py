"""The inputs that a project's code starts a crew with."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from deflint.api import Node
from deflint_rules.common.python.calls import Call, calls_in
from deflint_rules.common.python.defined import Function
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.common.python.running import Runs
from deflint_rules.crewai.analysis.crews import Kickoff

_BATCH_KICKOFFS = ("kickoff_for_each", "kickoff_for_each_async", "akickoff_for_each")
KICKOFFS = ("kickoff", "kickoff_async", "akickoff", *_BATCH_KICKOFFS)


def kickoffs_of(crew: Call, hooks: Sequence[Function | None]) -> list[Kickoff]:
    """A hook that cannot be seen is None. A crew that other code gets hold of has a kickoff with unknown inputs."""
    found: list[Kickoff] = []
    for use in crew.uses:
        if use.name in KICKOFFS and use.call:
            found += _kickoffs(use.call, hooks) if use.runs() is not Runs.NEVER else ()
        elif (
            use.how == "escapes"
            or "kickoff" in str(use.name)
            or (use.how == "passed" and use.call and use.call.word != "print")
        ):
            found.append(Kickoff(use.node.given_at, None))
    return found


def _kickoffs(call: Call, hooks: Sequence[Function | None]) -> Iterator[Kickoff]:
    arguments = call.bind("inputs")
    given = arguments["inputs"]
    if not given.exists or given.kind == "none":
        yield Kickoff(call.given_at, {} if not arguments.entries()[given.exists :] and not hooks else None)
        return
    values = list(possible_items(given)) if call.word in _BATCH_KICKOFFS else possible_nodes(given)
    doubt = None if given.kind != "unknown" else "the inputs may also come from elsewhere"
    others = (
        each.bind("inputs")["inputs"] for each in calls_in(call.file) if each.word in KICKOFFS and each is not call.site
    )
    is_shared = given.file is not call.file or any(each.meaning.at is given.meaning.at for each in others)
    yield Kickoff(given.given_at, _inputs(values, hooks), doubt, is_shared=is_shared)


def _inputs(values: list[PythonNode], hooks: Sequence[Function | None]) -> dict[str, Node] | None:
    for hook in hooks:
        if hook is None:
            return None
        values = [one for value in values for each in hook.returns_for(value) for one in possible_nodes(each)][:50]
    entries = [entry for value in values for entry in value.entries()]
    is_known = (
        values and all(value.is_mapping for value in values) and all(isinstance(each.key, str) for each in entries)
    )
    return {str(entry.key): entry for entry in reversed(entries)} if is_known else None
