"""`agents --since`: the agents that a change added, removed or altered."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import closing

from deflint.base.paths import outermost_root
from deflint.base.source import Disk
from deflint.config import Options
from deflint.engine.agents import Agent, AgentChange
from deflint.engine.inventory import Inventory, take_inventory
from deflint.engine.scope import open_projects
from deflint.history.git import Repository
from deflint.history.revision import Revision
from deflint.history.views import Restored

_LIKENESSES: tuple[Callable[[Agent], Hashable], ...] = (
    lambda agent: (agent.location.path, agent.name, _traits(agent)),
    lambda agent: (agent.location.path, agent.name),
    lambda agent: (agent.name, _traits(agent)),
    lambda agent: (agent.name, os.path.basename(agent.location.path)),
    lambda agent: agent.name,
)
"""What shows two to be the same agent, the surest sign first. The later ones follow a file that has moved."""


def changes_since(ref: str, paths: Sequence[str], options: Options) -> tuple[list[AgentChange], Inventory]:
    """What differs from the merge base with a ref, and today's inventory. Raises UsageError."""
    named: defaultdict[str, list[str]] = defaultdict(list)
    disk = Disk()
    for project, files in open_projects(paths, options, disk).items():
        named[outermost_root(project.root)] += (file.path for file in files)
    today = take_inventory(paths, options, disk)
    earlier: list[Agent] = []
    for root, wanted in named.items():
        repository = Repository(root)
        with closing(Revision(repository, repository.merge_base(ref))) as then:
            present = [path for path in wanted if then.kind(then.resolve(path)) in ("file", "folder")]
            # What is unknown today must be so then, or it would seem to have changed.
            past = take_inventory(present, options, Restored(then, disk, disk.unfetched(root)))
        earlier += (agent for agent in past.agents if agent.location.path not in today.unparsed)
        today.crashes.extend(past.crashes)
    return _compare(earlier, today.agents), today


def _traits(agent: Agent) -> Hashable:
    """All that a change is reported of."""
    steps = frozenset((step.name, step.model, step.prompt) for step in agent.steps)
    lists = map(frozenset, (*agent.lists.values(), agent.edges))
    return agent.model, agent.model_source, agent.default_model, agent.prompt, steps, *lists


def _compare(before: list[Agent], after: list[Agent]) -> list[AgentChange]:
    pairs: list[AgentChange] = []
    for likeness in _LIKENESSES:
        waiting: defaultdict[Hashable, list[Agent]] = defaultdict(list)
        for agent in before:
            waiting[agent.dialect, likeness(agent)].append(agent)
        unmatched = []
        for agent in after:
            if alike := waiting[agent.dialect, likeness(agent)]:
                if _traits(former := alike.pop(0)) != _traits(agent):
                    pairs.append(AgentChange(former, agent))
            else:
                unmatched.append(agent)
        before, after = [agent for alike in waiting.values() for agent in alike], unmatched
    changes = [*pairs, *(AgentChange(None, agent) for agent in after), *(AgentChange(agent, None) for agent in before)]
    return sorted(changes, key=lambda change: (change.agent.location.path, change.agent.location.line))
