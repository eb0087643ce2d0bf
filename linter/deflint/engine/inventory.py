"""List the agents below some paths: placed, masked, and each one once."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from deflint.base.masking import mask_forms
from deflint.base.source import Disk, Source
from deflint.config import Options
from deflint.engine.agents import LISTS, Agent, Flow
from deflint.engine.batches import in_batches
from deflint.engine.locating import locate, masked_log
from deflint.engine.run import verify_options
from deflint.engine.scope import RunScope, open_projects
from deflint.model.agents import AgentFacts, Fact, Wiring
from deflint.model.dialect import Definition
from deflint.model.files import File
from deflint.model.findings import Crash
from deflint.model.masking import secrets_of
from deflint.model.nodes import place_of


class Inventory(NamedTuple):
    agents: list[Agent]
    unparsed: list[str]
    """The files whose agents are missing because they do not parse."""
    notices: list[str]
    crashes: list[Crash]


def take_inventory(paths: Sequence[str], options: Options, source: Source | None = None) -> Inventory:
    """Raises UsageError."""
    batches: list[Inventory] = []
    for project, named in open_projects(paths, options, source or Disk()).items():
        verify_options(project.settings.for_folder(file.path if file.is_folder else file.parent.path) for file in named)
        batches += (batch for _, batch in in_batches(_lister, RunScope(project, named)))
        batches.append(Inventory([], [], project.settings.notices(), []))
    agents = {(one.location.path, *one.location[2:], repr(one[1:])): one for batch in batches for one in batch.agents}
    return Inventory(
        [agents[key] for key in sorted(agents)],
        sorted({path for batch in batches for path in batch.unparsed}),
        sorted({notice for batch in batches for notice in batch.notices}),
        sorted({crash for batch in batches for crash in batch.crashes}),
    )


def _lister(scope: RunScope) -> Callable[[Sequence[File]], Inventory]:
    return partial(_list, scope)


def _list(scope: RunScope, batch: Sequence[File]) -> Inventory:
    project, work = scope.project, scope.definitions(batch)
    own = [definition for definition in work.own if not scope.hides(definition.file)]
    agents = [
        agent
        for definition in (*own, *work.affected)
        for agent in project.guard(definition.file, "listing agents", partial(_agents, definition))
        if (file := project.file(agent.location.path))
        if not scope.hides(file) and (definition not in work.affected or scope.is_target(file))
    ]
    unparsed = [definition.file.path for definition in own if definition.node.document.failed]
    notices, crashes = project.drain()
    if notices or crashes:
        notices, crashes = masked_log(notices, crashes, {definition.file for definition in own})
    project.forget()
    return Inventory(agents, unparsed, notices, crashes)


def _agents(definition: Definition) -> Iterator[Agent]:
    flows: dict[int, tuple[Wiring, Flow]] = {}  # The agents of a crew share one.

    def shown(fact: Fact) -> str:
        quoted = f'"{fact.text}"'  # As in a message, where a quoted part of a credential is hidden too.
        return mask_forms(secrets_of(fact.node.document, definition).scrub(quoted, fact.node.place)[1:-1])

    def flow(wiring: Wiring) -> Flow:
        if id(wiring) not in flows:
            at, steps = wiring.name.node, {key: agent(step) for key, step in wiring.steps.items()}
            edges = [(source, target, label and shown(Fact(label, at))) for source, target, label in wiring.edges]
            flows[id(wiring)] = wiring, Flow(locate(at.place), shown(wiring.name), steps, [*dict.fromkeys(edges)])
        return flows[id(wiring)][1]

    def agent(facts: AgentFacts) -> Agent:
        lists = {key: list(dict.fromkeys(map(shown, getattr(facts, key)))) for key in LISTS}
        lists["variables"].sort()
        source, named = facts.model_source, facts.model or facts.default_model
        of_steps = {one.text for wiring in facts.wirings for step in wiring.steps.values() for one in step.prompts}
        # Line ends and the wrapping of lines are not the author's words.
        words = "\0".join(" ".join(prompt.text.split()) for prompt in facts.prompts if prompt.text not in of_steps)
        return Agent(
            locate(place_of(facts.at)),
            shown(facts.name),
            definition.dialect,
            shown(facts.model) if facts.model else None,
            lists,
            source or ("written" if facts.model else "run time"),
            shown(facts.default_model) if facts.default_model else None,
            locate(named.node.place) if named and source != "default" else None,
            dict(facts.model_ends),
            {shown(server): facts.server_kinds.get(server.text, "program") for server in facts.mcp_servers},
            hashlib.sha256(words.encode(errors="replace")).hexdigest(),
            [*map(flow, facts.wirings)],
        )

    return map(agent, definition.agents())
