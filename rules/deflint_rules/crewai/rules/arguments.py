"""Rules about a crew's process and its manager."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, Edit, Fix, Problem, quote, quote_all, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.lax import as_bool
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.requirements import unless_newer
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.crews import PythonCrew
from deflint_rules.crewai.analysis.crews import Crew, Piece
from deflint_rules.crewai.analysis.releases import by_release, is_before, refused_since, release_at
from deflint_rules.crewai.analysis.staffing import no_manager
from deflint_rules.crewai.data import AGENTS, history, vendor
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.python import CrewCall
from deflint_rules.crewai.rules.examples import bakery


def _with_arguments(arguments: str) -> dict[str, str]:
    return dict(changed(bakery(), "self.tasks)", f"self.tasks, {arguments})"))


@rule(
    "crewai/crew-argument",
    ERROR,
    on=CrewCall,
    bad=_with_arguments("verbose=2"),
    good=_with_arguments("verbose=True"),
    fixable=True,
)
def crew_argument(definition: CrewCall) -> Iterator[Problem]:
    """`Crew` is given a `process` or a `verbose` that it refuses.

    A process is `sequential` or `hierarchical`. `verbose` was a level before 0.51, and has been a boolean since.
    """
    crew, file, verbose = definition.crews[0], definition.file, definition.node["verbose"]
    if crew.process is not None and crew.process not in vendor.PROCESSES:
        message = f'"process" must be {quote_all(vendor.PROCESSES)}, not {quote(crew.process)}'
        problem = Problem(crew.settings.place_of("process"), message, "use one of the two")
        problem = unknown_name(problem, vendor.PROCESSES, name=crew.process, is_built_in=True)
        yield crew.blame(unless_newer(problem, release_at(file), crew.process))
    if type(verbose.value) is int and as_bool(verbose.value) is None and not is_before(file, history.RESOLVES_NAMES):
        fix = Fix("Replace with True", [Edit(verbose.given_at, "True")], safe=verbose.given_at.text.isdigit())
        problem = Problem(verbose.given_at, '"verbose" is a boolean, not a level', "write True", fix)
        yield crew.blame(
            by_release(problem, file) if crew.owner else refused_since(problem, file, history.RESOLVES_NAMES)
        )


@rule(
    "crewai/manager",
    ERROR,
    on=CrewDefinition,
    bad=_with_arguments('process="hierarchical"'),
    good=_with_arguments('process="hierarchical", manager_llm="gpt-6-luna"'),
)
def manager(definition: CrewDefinition) -> Iterator[Problem]:
    """A hierarchical crew has no manager, has it among its agents, or has one with tools.

    CrewAI refuses the first two, and every kickoff fails on the third. `self.agents` holds every `@agent` method,
    so the manager's method is best left without that decorator.
    """
    for crew in definition.crews:
        yield from no_manager(crew)
        if crew.process == "hierarchical" and crew.manager:
            yield from (crew.blame(problem, crew.manager) for problem in _unfit(crew, crew.manager))
    for crew in definition.declared_crews:
        if (
            crew.process == "hierarchical"
            and crew.entry.is_inline
            and crew.manager
            and crew.names == [crew.manager.name]
        ):
            message, help = "the manager is the crew's only agent", 'add those that it leads to "agents"'
            yield crew.blame(Problem(crew.node["manager_agent"], message, help))


def _unfit(crew: Crew, manager: Piece) -> Iterator[Problem]:
    given = crew.settings.place_of("manager_agent")
    tools = (item for item in manager["tools"].items() if not isinstance(item, PythonNode) or item.is_certain)
    names = (item.given_at.text if isinstance(item, PythonNode) else item.text for item in tools)
    if (
        manager in crew.agents
        and AGENTS not in crew.computed
        and not crew.is_before(history.REFUSES_MANAGER_AMONG_AGENTS)
    ):
        is_implied = isinstance(crew, PythonCrew) and crew.has_every(AGENTS)
        help = (
            "remove @agent from its method, which puts it into self.agents" if is_implied else 'take it out of "agents"'
        )
        yield Problem(given, 'the manager must not be one of the crew\'s "agents"', help)
    # CrewAI's own tools for delegating are allowed.
    elif any(name and not re.search("(?i)delegat|ask_?question", name) for name in names):
        message, help = (
            "the manager must not have tools, so every kickoff fails",
            "give them to the agents that it leads",
        )
        problem = Problem(manager.place_of("tools"), message, help, related=[(given, "it is made the manager here")])
        yield from () if crew.is_before(history.REFUSES_MANAGER_TOOLS) else [problem]
