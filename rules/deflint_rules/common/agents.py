"""Describe an agent to the inventory, from the parts that it gets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from deflint.api import (
    AgentFacts,
    Command,
    Endpoint,
    Fact,
    File,
    Model,
    Node,
    Part,
    Place,
    Prompt,
    Tool,
    Unknown,
    Wiring,
)
from deflint_rules.common.hosts import addresses_in
from deflint_rules.common.launchers import command_in, started_by
from deflint_rules.common.models import DefaultModel, assumed, listed, model_name
from deflint_rules.common.variables import variables_of

AT_RUN_TIME = "?"
"""Stands in a list for what is known only at run time."""


def unknown_model(at: Node) -> Model:
    """For an agent that is given its model at run time."""
    return Model(Node(at.document, at.path, Unknown()))


def default_model(
    at: Node, name: str = "", of: str = "", *, variables: Sequence[str] = (), because: Sequence[File] = ()
) -> DefaultModel:
    """For an agent that names no model, and so gets that of its framework. See `DefaultModel`."""
    return DefaultModel(unknown_model(at).node, name=name, of=of, variables=variables, because=because)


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
    *,
    written: Iterable[Node] = (),
    variables: Iterable[Fact] = (),
    wirings: Iterable[Wiring] = (),
    reads_provider_keys: bool = True,
) -> AgentFacts:
    """`models` are those that may be its main one. Unless they agree, it has none.

    Its variables are those read in its parts and anywhere below the nodes of `written`, and those given.
    """
    main, parts = list(models), list(parts)
    every = [*main, *(part for part in parts if isinstance(part, Model))]
    model = _agreed(main)
    addresses = list(addresses_in(parts))
    started = (one for part in parts if isinstance(part, Command) for one in started_by(part) if not one.is_extra)
    servers = [
        *((Fact(one.with_version or AT_RUN_TIME, one.node), one.kind) for one in started),
        *((Fact(one.host or _catalogued(one.node), one.node), "remote") for one in addresses if one.serves == "server"),
    ]
    tools = (part.node for part in parts if isinstance(part, Tool))
    return AgentFacts(
        name,
        at,
        model,
        [other for other in _spelt(every) if not model or other.text != model.text],
        [Fact(one.host or AT_RUN_TIME, one.node) for one in addresses if one.serves == "model"],
        [name_of(node) for node in tools if node.text or node.is_unknown],
        [server for server, _ in servers],
        list(sub_agents),
        [*variables, *variables_of([*main, *parts], written, reads_provider_keys=reads_provider_keys)],
        [Fact(text, part.node) for part in parts if isinstance(part, Prompt) and (text := _words(part.node))],
        list(wirings),
        "written" if model else _source(main),
        None if model else _default(main),
        {str(model_name(one)): row.ends for one in map(assumed, every) if (row := listed(one)) and row.ends},
        {server.text: kind for server, kind in servers},
    )


def step(name: Fact, parts: Iterable[Part] = (), by: Iterable[Fact] = ()) -> AgentFacts:
    """A task or a node, with its own models, tools and prompts, and the agents that carry it out."""
    parts = list(parts)
    return agent_facts(name, name.node, (part for part in parts if isinstance(part, Model)), parts, by)


def in_order(name: Fact, steps: Iterable[AgentFacts]) -> Wiring:
    """Steps that run one after the other."""
    by_id = {str(index): one for index, one in enumerate(steps)}
    return Wiring(name, by_id, [(*pair, "") for pair in pairwise(by_id)])


def _agreed(models: Sequence[Model]) -> Fact | None:
    return next(_spelt(models), None) if len({str(model_name(one)) for one in models}) == 1 else None


def _default(main: Sequence[Model]) -> Fact | None:
    """The framework's, or the one name that stands beside a variable, as in `os.getenv("MODEL", "name")`."""
    return _agreed([assumed(one) for one in main if not (one.node.is_unknown and "${" in (_words(one.node) or ""))])


def _source(main: Sequence[Model]) -> Literal["default", "run time", "several", "none"]:
    if not (present := [model for model in main if model.node.text or model.node.is_unknown]):
        return "none"
    if all(isinstance(model, DefaultModel) for model in present):
        return "default"
    return "several" if all(map(model_name, present)) else "run time"


def _words(prompt: Node) -> str | None:
    return prompt.value.text if isinstance(prompt.value, Unknown) else prompt.text


def _spelt(models: Sequence[Model]) -> Iterator[Fact]:
    return (Fact(str(name), model.node) for model in models if (name := model_name(model)))


def _catalogued(node: Node) -> str:
    return node.text if node.text and set(node.text).isdisjoint("/${") else AT_RUN_TIME
