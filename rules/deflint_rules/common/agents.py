"""Describe an agent to the inventory, from the parts that it gets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from deflint.api import AgentFacts, Command, Endpoint, Fact, Model, Node, Part, Place, Tool, Unknown
from deflint_rules.common.hosts import addresses_in
from deflint_rules.common.launchers import command_in, started_by
from deflint_rules.common.models import model_name

AT_RUN_TIME = "?"
"""Stands in a list for what is known only at run time."""


def unknown_model(at: Node) -> Model:
    """For an agent that takes its model from its surroundings."""
    return Model(Node(at.document, at.path, Unknown()))


def server_parts(server: Node) -> Iterator[Part]:
    """An MCP server is given as its URL, or as a mapping with `url` or `command`."""
    yield Endpoint(server["url"] if server.is_mapping else server, serves="server")
    if server.is_mapping:
        yield command_in(server)


def name_of(node: Node, otherwise: str = AT_RUN_TIME) -> Fact:
    return Fact(node.text or otherwise, node)


def agent_facts(
    name: Fact,
    at: Node | Place,
    models: Iterable[Model],
    parts: Iterable[Part] = (),
    sub_agents: Iterable[Fact] = (),
) -> AgentFacts:
    """`models` are those that may be its main one. Unless they agree, it has none."""
    main, parts = list(models), list(parts)
    model = next(_spelt(main), None) if len({str(model_name(one)) for one in main}) == 1 else None
    spelt = _spelt([*main, *(part for part in parts if isinstance(part, Model))])
    addresses = list(addresses_in(parts))
    started = (one for part in parts if isinstance(part, Command) for one in started_by(part) if not one.is_extra)
    tools = (part.node for part in parts if isinstance(part, Tool))
    return AgentFacts(
        name,
        at,
        model,
        [other for other in spelt if not model or other.text != model.text],
        [Fact(one.host or AT_RUN_TIME, one.node) for one in addresses if one.serves == "model"],
        [name_of(node) for node in tools if node.text or node.is_unknown],
        [
            *(Fact(one.with_version or AT_RUN_TIME, one.node) for one in started),
            *(Fact(one.host or _catalogued(one.node), one.node) for one in addresses if one.serves == "server"),
        ],
        list(sub_agents),
    )


def _spelt(models: Sequence[Model]) -> Iterator[Fact]:
    return (Fact(str(name), model.node) for model in models if (name := model_name(model)))


def _catalogued(node: Node) -> str:
    return node.text if node.text and set(node.text).isdisjoint("/${") else AT_RUN_TIME
