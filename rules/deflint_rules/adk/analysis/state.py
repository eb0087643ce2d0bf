"""The session's state: who sets each key, and whether that happens before an agent reads it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import File, Referent
from deflint_rules.adk.analysis import surroundings
from deflint_rules.adk.analysis.members import Child, Member
from deflint_rules.adk.analysis.programs import Program
from deflint_rules.common.python.calls import calls_in
from deflint_rules.common.python.nodes import PythonNode, possible_nodes
from deflint_rules.common.python.program import keys_stored, written_words
from deflint_rules.common.referring import Names, names

BRACES = re.compile(r"(?<![${\\])(\{++)([^{}]*+)\}+")
_STATES = ("state", "state_delta", "stateDelta")


def is_state_key(name: str) -> bool:
    scope, colon, key = name.rpartition(":")
    return key.isidentifier() and (not colon or scope in ("app", "user", "temp"))


def writers(program: Program) -> dict[str, list[Member]]:
    """By `output_key`."""
    found: dict[str, list[Member]] = {}
    for member in program.members:
        if key := member.node["output_key"].text:
            found.setdefault(key, []).append(member)
    return found


def output_keys(program: Program) -> Names:
    found = ((key, each.node["output_key"]) for key, members in program.derive(writers).items() for each in members)
    return names((key, Referent(node, "state key")) for key, node in found)


def scripts(program: Program) -> list[File]:
    """The Python that may write to the state."""
    return list(dict.fromkeys([*program.modules, *surroundings.scripts_around(program.folder)]))


def is_in_code(program: Program, key: str, *, as_output_key: bool) -> bool:
    """Whether Python around the agents has the key as a string or a name, and so may set it."""
    holding = (script for script in program.derive(scripts) if key in script.text)
    keywords = (keyword for script in holding for keyword in script.derive(_words).get(key, ()))
    return any(keyword != "name" and (as_output_key or keyword != "output_key") for keyword in keywords)


def _words(script: File) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for word, keyword in written_words(script):
        found.setdefault(word, set()).add(keyword)
    return found


def has_unseen_keys(program: Program) -> bool:
    """Whether a key may be set that is written nowhere: it is computed, or an agent cannot be seen."""
    for member in (each for each in program.members if each.call):
        is_open = not member.node.is_complete or member.node["output_key"].is_unknown
        if is_open or any(child.member is None for child in member.sub_agents):
            return True
    return any("state" in script.text and script.derive(_computes_keys) for script in program.derive(scripts))


def _computes_keys(script: File) -> bool:
    keys = (each for holder in _STATES for key in keys_stored(script, holder) for each in possible_nodes(key))
    states = (each for state in _states_given(script) for each in possible_nodes(state))
    return any(key.is_unknown for key in keys) or any(
        each.is_unknown or (each.is_mapping and not each.is_complete) for each in states
    )


def _states_given(script: File) -> Iterator[PythonNode]:
    for call in calls_in(script):
        if call.word == "update" and call.receiver and call.receiver.word in _STATES:
            yield call.node[0]
        elif "session" in call.word.lower() or call.word in ("EventActions", "run_async"):
            yield from (call.node[key] for key in _STATES if key in call.node)


def why_too_late(program: Program, writer: Member, reader: Member) -> str | None:
    """Why an agent's `output_key` is certainly not yet set when another agent first runs."""
    if writer is reader:
        return "this agent sets it, when it has answered"
    if (
        writer.call
        and writer.call.variable not in ("", "root_agent")
        and writer not in program.parents
        and not writer.call.uses
    ):
        return "nothing runs the agent that sets it"
    ways = dict(_way_up(program, reader))
    if writer in ways:
        return "the agent that calls this one sets it, when it has answered" if ways[writer].role == "tool" else None
    for parent, child in _way_up(program, writer):
        if parent in ways:
            if not parent.is_built_in or not (child.is_certain and ways[parent].is_certain):
                return None
            if parent.kind == "ParallelAgent":
                return "an agent that runs beside this one sets it"
            order = program.derive(_positions)
            is_later = order[id(child)] > order[id(ways[parent])]
            return "a later step sets it" if is_later and parent.kind in ("SequentialAgent", "LoopAgent") else None
    return None


def _positions(program: Program) -> dict[int, int]:
    return {id(child): index for member in program.members for index, child in enumerate(member.children)}


def is_below(program: Program, member: Member, other: Member) -> bool:
    """Whether an agent is another one, as that is written, or runs under it."""
    return other in (member.site, *(parent.site for parent, _ in _way_up(program, member)))


def _way_up(program: Program, member: Member) -> Iterator[tuple[Member, Child]]:
    """Its parent, that one's parent and so on, as far as each has only one."""
    seen = set()
    while member not in seen and len(above := program.parents.get(member, [])) == 1:
        seen.add(member)
        yield above[0]
        member = above[0][0]
