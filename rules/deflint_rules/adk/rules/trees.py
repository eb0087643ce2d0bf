"""Rules that compare the agents of one tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, rule
from deflint_rules.adk.analysis.members import Child, Member
from deflint_rules.adk.analysis.programs import Program, programs_of
from deflint_rules.adk.data.framework import FRAMEWORK
from deflint_rules.adk.definitions import AdkDefinition
from deflint_rules.adk.rules.examples import agent, with_sub_agents
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.program import runs_on_import

ByMember = dict[Member, list[Problem]]
_HELPER = {"shop/helpers.py": "from google.adk.agents import Agent\n\nrefunds = Agent(name='refunds')\n"}
_BY_CODE = "  - code: shop.helpers.refunds\n"


def _problems(definition: AdkDefinition, find: Callable[[Program], ByMember]) -> Iterator[Problem]:
    for member in definition.members:
        # A problem in Python is left to the parent, so that an agent without children starts no search.
        for program in programs_of(member) if member.sub_agents or not member.call else ():
            yield from program.derive(find).get(member, ())


def _shown(child: Child) -> str:
    name = child.member.node["name"].text if child.member else None
    return child.node.shown if child.node.text else quote(name) if name else "this agent"


@rule(
    "adk/duplicate-name",
    WARNING,
    on=AdkDefinition,
    bad=with_sub_agents("refunds.yaml", files={"shop/refunds.yaml": "name: clerk\ninstruction: Handle refunds.\n"}),
    good=with_sub_agents("refunds.yaml"),
)
def duplicate_name(definition: AdkDefinition) -> Iterator[Problem]:
    """Two agents in one tree of `sub_agents` have the same name.

    It loads, but a transfer finds an agent by its name, so one of the two is never reached that way. An agent
    behind an `AgentTool` starts a tree of its own.
    """
    return _problems(definition, _duplicate_names)


def _duplicate_names(program: Program) -> ByMember:
    problems: ByMember = {}
    top_of: dict[Member, Member] = {}
    listing: dict[Member, tuple[Member, Child]] = {}
    placed: set[tuple[Member, Member]] = set()
    first: dict[tuple[Member, str], Node] = {}
    for member in program.members:
        top, name = top_of.setdefault(member, member), member.node["name"]
        if name.text and (other := first.setdefault((top, name.text), name)) is not name:
            parent, child = listing[member]
            message = f"another agent in this tree is also called {name.shown}"
            at = (
                child.node if member.call and (other.file, other.place.start) == (name.file, name.place.start) else name
            )
            problem = Problem(at, message, "rename one", related=[(other, "the other")], because=[other.file])
            problems.setdefault(parent.site if member.call else member, []).append(problem)
        for child in () if program.tree and program.tree.cycles else member.sub_agents:
            if child.member and child.is_certain:
                top_of.setdefault(child.member, top)
                listing.setdefault(child.member, (member, child))
                if (top, child.member) in placed and not child.identity:
                    message = f"{child.node.shown} is already in this tree, so two agents have its name"
                    help, because = 'use "AgentTool" to share an agent', [child.member.file]
                    problems.setdefault(member, []).append(Problem(child.node, message, help, because=because))
                placed.add((top, child.member))
    return problems


@rule(
    "adk/second-parent",
    ERROR,
    on=AdkDefinition,
    bad=agent(f"sub_agents:\n{_BY_CODE}{_BY_CODE}", _HELPER),
    good=agent(f"sub_agents:\n{_BY_CODE}", _HELPER),
)
def second_parent(definition: AdkDefinition) -> Iterator[Problem]:
    """An agent from Python is made a sub-agent twice.

    An agent can have only one parent. A variable or a `code` reference gives the same object each time, which also
    rules out loading the file that holds the reference twice. `clone()`, or another call of a factory, gives a new one.
    """
    return _problems(definition, _second_parents)


def _second_parents(program: Program) -> ByMember:
    problems: ByMember = {}
    tree, help = program.tree, 'make a second instance in Python, or share it through "AgentTool"'
    if any("parent_agent =" in module.text for module in program.modules):
        return problems
    is_one_load = not tree or (len(tree.starts) == 1 and not tree.cycles)
    repeated = _loaded_twice(program) if is_one_load else set()
    listings: dict[Hashable, list[tuple[Member, Child]]] = {}
    for member in (each for each in program.members if each.kind):
        for child in member.sub_agents:
            if child.identity and (child.is_certain or not member.call):
                key = (child.identity, None if is_one_load or member.call else member.file)
                listings.setdefault(key, []).append((member, child))
    for listed in listings.values():
        for index, (member, child) in enumerate(listed):
            earlier = (
                other
                for place, (parent, other) in enumerate(listed)
                if place != index and _is_before(parent, member, is_listed_first=place < index)
            )
            problem = Problem(child.node, "", help, level=None if child.is_certain else WARNING, because=program.files)
            if other := next(earlier, None):
                message = f"{_shown(child)} is already a sub-agent"
                problem = problem._replace(message=message, related=[(other.node, "first here")])
            elif member in repeated:
                problem = problem._replace(message=f"this file is loaded twice, so {child.node.shown} gets two parents")
            judged = FRAMEWORK.judged(problem, member.call) if member.call and problem.message else problem
            problems.setdefault(member.site, []).extend([judged] if judged and problem.message else [])
    return problems


def _is_before(one: Member, other: Member, *, is_listed_first: bool) -> bool:
    """Whether an agent has certainly been made by the time that another is."""
    if one is other or not (one.call or other.call):
        return is_listed_first
    if not (one.call and other.call):
        return bool(one.call and runs_on_import(one.call))
    mine, theirs = ([each.file, *each.callers][-1] for each in (one.call, other.call))
    if mine is theirs and runs_on_import(other.call):
        return one.call.is_sure_before(other.call)
    if not runs_on_import(one.call):
        return one.call.is_sure_before(other.call)
    if mine in modules_behind(theirs):
        return mine is not theirs or one.call.is_sure_before(other.call) or not other.call.runs_with_its_function
    return is_listed_first and runs_on_import(other.call) and theirs not in modules_behind(mine)


def _loaded_twice(program: Program) -> set[Member]:
    def files_below(member: Member) -> list[Member]:
        return [child.member for child in member.children if child.member and not (child.member.call or member.call)]

    counts = Counter(each for member in program.members for each in files_below(member))
    return set(reachable((each for each, count in counts.items() if count > 1), files_below))
