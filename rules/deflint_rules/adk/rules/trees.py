"""Rules that compare the agents of one tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator

from deflint.api import ERROR, WARNING, File, Node, Problem, rule
from deflint_rules.adk.analysis.file_trees import FileTree, links_from, loaded_by
from deflint_rules.adk.analysis.outline import outline_of
from deflint_rules.adk.definitions import Agent, agent_in
from deflint_rules.adk.rules.examples import agent, with_sub_agents
from deflint_rules.common.graphs import reachable

ByFile = dict[File, list[Problem]]
_HELPER = {"shop/helpers.py": "from google.adk.agents import Agent\n\nrefunds = Agent(name='refunds')\n"}
_BY_CODE = "  - code: shop.helpers.refunds\n"


@rule(
    "adk/duplicate-name",
    WARNING,
    on=Agent,
    bad=with_sub_agents("refunds.yaml", files={"shop/refunds.yaml": "name: clerk\ninstruction: Handle refunds.\n"}),
    good=with_sub_agents("refunds.yaml"),
)
def duplicate_name(agent: Agent) -> Iterator[Problem]:
    """Two agents in one tree of `sub_agents` have the same name.

    It loads, but a transfer finds an agent by its name, so one of the two is never reached that way. An agent
    behind an `AgentTool` starts a tree of its own.
    """
    for tree in agent.trees:
        yield from tree.derive(_duplicate_names).get(agent.source, ())


def _duplicate_names(tree: FileTree) -> ByFile:
    problems: ByFile = {}
    tree_of: dict[File, File] = {}
    placed: set[tuple[File, File]] = set()
    first: dict[tuple[File, str], Node] = {}
    for file in tree.files:  # A file comes after the one that first refers to it.
        top, name = tree_of.setdefault(file, file), outline_of(file).root["name"]
        if name.text and (other := first.setdefault((top, name.text), name)) is not name:
            message = f"another agent in this tree is also called {name.shown}"
            problem = Problem(name, message, "rename one", related=[(other, "the other")], because=[other.file])
            problems.setdefault(file, []).append(problem)
        for link in links_from(file):
            if link.role != "sub-agent" or link.body.node.path or tree.cycles:
                continue
            tree_of.setdefault(link.target, top)
            if (top, link.target) in placed:
                message = f"{link.node.shown} is already in this tree, so two agents have its name"
                problem = Problem(link.node, message, 'use "AgentTool" to share an agent', because=[link.target])
                problems.setdefault(file, []).append(problem)
            placed.add((top, link.target))
    return problems


@rule(
    "adk/second-parent",
    ERROR,
    on=Agent,
    bad=agent(f"sub_agents:\n{_BY_CODE}{_BY_CODE}", _HELPER),
    good=agent(f"sub_agents:\n{_BY_CODE}", _HELPER),
)
def second_parent(agent: Agent) -> Iterator[Problem]:
    """An agent from Python is made a sub-agent twice.

    A `code` reference gives the same object each time, and an agent can have only one parent. That also rules out
    loading the file that holds the reference twice.
    """
    for tree in agent.trees:
        yield from tree.derive(_second_parents).get(agent.source, ())


def _second_parents(tree: FileTree) -> ByFile:
    problems: ByFile = {}
    is_one_load = len(tree.starts) == 1 and not tree.cycles
    repeated = _loaded_twice(tree) if is_one_load else set()
    first: dict[Hashable, Node] = {}
    for file in tree.files:
        agent = agent_in(file)
        for code in agent.code:
            if code.key != "sub_agents" or not agent.class_of(code.body):
                continue
            node, symbol = code.node, agent.imports.symbol(code)
            if symbol.kind not in ("instance", "unknown", "external"):
                continue
            level = None if symbol.kind == "instance" else WARNING
            identity = (symbol.files[-1], symbol.name) if symbol.kind == "instance" else node.text
            other = first.setdefault((identity, None if is_one_load else file), node)
            help = 'make a second instance in Python, or share it through "AgentTool"'
            if other is not node:
                problem = Problem(node, f"{node.shown} is already a sub-agent", help, related=[(other, "first here")])
                problems.setdefault(file, []).append(problem._replace(level=level, because=[other.file]))
            elif file in repeated:
                message = f"this file is loaded twice, so {node.shown} gets two parents"
                problems.setdefault(file, []).append(Problem(node, message, help, level=level, because=tree.files))
    return problems


def _loaded_twice(tree: FileTree) -> set[File]:
    counts = Counter(target for file in tree.files for target in loaded_by(file))
    return set(reachable((file for file, count in counts.items() if count > 1), loaded_by))
