"""Rules about the arguments that a class gives to `Crew`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Edit, Fix, Node, Place, Problem, quote, quote_all, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.lax import as_bool
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.code.usage import Build
from deflint_rules.crewai.analysis.declared.teams import Team
from deflint_rules.crewai.analysis.plan import Run
from deflint_rules.crewai.analysis.releases import by_release, is_before, release_at
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENTS, history, vendor
from deflint_rules.crewai.definitions import Crew
from deflint_rules.crewai.definitions.base import Subject
from deflint_rules.crewai.rules.examples import bakery

_NO_MANAGER = "a hierarchical crew needs a manager"
_AMONG_AGENTS = 'the manager must not be one of the crew\'s "agents"'


def _with_arguments(arguments: str) -> dict[str, str]:
    return dict(changed(bakery(), "self.tasks)", f"self.tasks, {arguments})"))


@rule(
    "crewai/crew-argument",
    ERROR,
    on=Crew,
    bad=_with_arguments("verbose=2"),
    good=_with_arguments("verbose=True"),
    fixable=True,
)
def crew_argument(crew: Crew) -> Iterator[Problem]:
    """`Crew` is given a `process` or a `verbose` that it refuses.

    A process is `sequential` or `hierarchical`. `verbose` was a level before 0.51, and has been a boolean since.
    """
    for run in crew.plan.runs:
        place, level = run.member.module.place, crew.level_at(run.member, run.call)
        if run.process is not None and run.process not in vendor.PROCESSES:
            message = f'"process" must be {quote_all(vendor.PROCESSES)}, not {quote(run.process)}'
            problem = Problem(place(run.keywords["process"]), message, "use one of the two", level=level)
            problem = unknown_name(problem, vendor.PROCESSES, name=run.process)
            yield problem if problem.meant or not release_at(crew.file).is_newer else problem._replace(level=WARNING)
        verbose = run.keywords.get("verbose")
        is_level = isinstance(verbose, ast.Constant) and type(verbose.value) is int and as_bool(verbose.value) is None
        if verbose and is_level and not is_before(crew.file, history.RESOLVES_NAMES):
            fix = Fix("Replace with True", [Edit(place(verbose), "True")], safe=True)
            problem = Problem(place(verbose), '"verbose" is a boolean, not a level', "write True", fix, level=level)
            yield by_release(problem, crew.file)


@rule(
    "crewai/manager",
    ERROR,
    on=Subject,
    bad=_with_arguments('process="hierarchical"'),
    good=_with_arguments('process="hierarchical", manager_llm="gpt-6-luna"'),
)
def manager(subject: Subject) -> Iterator[Problem]:
    """A hierarchical crew has no manager, has it among its agents, or has one with tools.

    CrewAI refuses the first two, and every kickoff fails on the third. `self.agents` holds every `@agent` method,
    so the manager's method is best left without that mark.
    """
    yield from _class_managers(subject) if isinstance(subject, Crew) else ()
    for team in subject.teams:
        yield from map(team.blame, _declared_manager(team))


def _declared_manager(team: Team) -> Iterator[Problem]:
    name, model = team.manager, team.node["manager_llm"]
    if team.entry.is_inline and name.text and team.names == [name.text] and team.process == "hierarchical":
        yield Problem(name, "the manager is the crew's only agent", 'add those that it leads to "agents"')
    if team.process != "hierarchical":
        return
    if not name.is_set and not (model.is_set and model.value != ""):
        if not stray_for(team.node, "manager_llm") and not stray_for(team.node, "manager_agent"):
            yield Problem(team.node["process"], _NO_MANAGER, 'add "manager_llm" or "manager_agent"')
    elif name.text and any(item.text == name.text for item in team.node["agents"].items()):
        yield Problem(name, _AMONG_AGENTS, 'take it out of "agents"')
    elif name.text in team.agents:
        tools = team.agents[name.text].node["tools"]
        if any(item.text and _is_work_tool(item.text) for item in tools.items()):
            yield _has_tools(tools, name)


def _has_tools(tools: Node | Place, manager: Node | Place) -> Problem:
    message, help = "the manager must not have tools, so every kickoff fails", "give them to the agents that it leads"
    return Problem(tools, message, help, related=[(manager, "it is made the manager here")])


def _class_managers(crew: Crew) -> Iterator[Problem]:
    for run in (run for run in crew.plan.runs if run.process == "hierarchical"):
        given, level = run.keywords.get("manager_agent"), crew.level_at(run.member, run.call)
        problems: list[Problem | None] = []
        if given:
            problems = [_among_agents(crew, run, given), _with_tools(crew, run, given)]
        elif "manager_llm" not in run.keywords and all(keyword.arg for keyword in run.call.keywords):
            place = run.member.module.place(run.keywords["process"])
            problems = [Problem(place, _NO_MANAGER, 'pass "manager_llm=" or "manager_agent="')]
        for problem in filter(None, problems):
            yield problem._replace(level=level or problem.level, because=crew.causes(AGENTS))


def _among_agents(crew: Crew, run: Run, given: ast.expr) -> Problem | None:
    member, agents = run.member, run.keywords.get("agents")
    assert member.scope
    scope, name = member.scope, member.method_called(given)
    value = scope.value(given)
    # Only a marked method gives the same agent at each call, and only for the same arguments.
    is_kept = crew.has(name, "agent") and isinstance(value, ast.Call) and not value.args and not value.keywords
    if any(
        ast.dump(item) == ast.dump(value) if is_kept else item is value
        for item in map(scope.value, run.listed("agents"))
    ):
        help = 'take it out of "agents"'
    elif (
        is_kept
        and agents
        and _is_every_agent(crew, member, scope.value(agents))
        and crew.code.members[str(name)].is_own
    ):
        help = f"remove @agent from {quote(name)}, which puts it into self.agents"
    else:
        return None
    return Problem(member.module.place(given), _AMONG_AGENTS, help)


def _is_every_agent(crew: Crew, member: Member, node: ast.expr) -> bool:
    is_unedited = (
        member.scope is not None and member.scope.is_only_passed(node) and len(crew.code.mentions("agents")) == 1
    )
    return is_unedited and "crew" in member.marks and member.attribute_of_self(node) == "agents"


def _with_tools(crew: Crew, run: Run, given: ast.expr) -> Problem | None:
    build = _build_of(crew, run.member, given)
    if not build or crew.code.sets("tools") or is_before(crew.file, history.REFUSES_MANAGER_TOOLS):
        return None
    at: Node | Place | None = None
    if tools := build.keywords.get("tools"):
        items = (ast.unparse(item) for item in build.member.items_of(tools) if not isinstance(item, ast.Starred))
        at = build.member.module.place(tools) if any(map(_is_work_tool, items)) else None
    for entry in () if tools else (entry for entry, other in crew.built(AGENTS) if other.call is build.call):
        at = entry["tools"] if any(_is_work_tool(item.text or "") for item in entry["tools"].items()) else None
    return _has_tools(at, run.member.module.place(given)) if at else None


def _is_work_tool(text: str) -> bool:
    """CrewAI's own tools for delegating are allowed."""
    return not re.search("(?i)delegat|ask_?question", text)


def _build_of(crew: Crew, member: Member, node: ast.expr) -> Build | None:
    """The call of `Agent` that makes a value, there or in a method with a single `return`."""
    method = crew.code.members.get(member.method_called(node) or "")
    if method and method.scope and method.is_method and len(method.scope.returns) == 1:
        member, node = method, method.scope.returns[0].value or node
    value = member.scope.value(node) if member.scope else node
    return next((Build(member, call) for call in member.calls_of("Agent") if call is value), None)
