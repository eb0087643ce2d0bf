"""`deflint resolve`: an agent's effective configuration, with the origin of each value."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import click

from deflint.api import (
    MASK,
    WARNING,
    Node,
    Options,
    Unknown,
    UsageError,
    is_secret_key,
    mask,
    open_file,
    settings_options,
    shown_path,
    write_lines,
)
from deflint_rules.holodeck.agents import Agent, RuntimeAgent
from deflint_rules.holodeck.definitions import Layer
from deflint_rules.holodeck.editions import RUNTIME, SYNTAX
from deflint_rules.holodeck.layers import merge_set_values
from deflint_rules.holodeck.loading import load_agent
from deflint_rules.holodeck.recognition import kind_of

_ORIGIN_COLUMN = 60


@click.command()
@click.argument("path", metavar="AGENT")
@settings_options
def resolve(path: str, options: Options) -> None:
    """Print a HoloDeck agent merged with its configs, and where each value comes from."""
    file = open_file(path, options)
    if kind_of(file) != "agent" and file.project.assigned_dialect(file) != "holodeck":
        raise UsageError(f"{path} is not a HoloDeck agent")
    agent = load_agent(file)
    for layer in (agent, *agent.configs):
        if not _is_usable(layer):
            raise UsageError(f'{shown_path(layer.file.path)} does not load; "deflint check" says why')
    layers = ", ".join(shown_path(layer.file.path) for layer in (*agent.configs, agent))
    rows = (f"{text:{_ORIGIN_COLUMN}}  # {_origin(node)}" if node else text for text, node in _rows(_effective(agent)))
    write_lines([f"# HoloDeck {agent.edition}; layers, lowest first: {layers}", *rows])


def _is_usable(layer: Layer) -> bool:
    """An agent with faults can still be shown. A config with faults has nothing certain to hand down."""
    if isinstance(layer, Agent):
        return layer.node.is_mapping
    errors = [p for p in layer.validation.problems if p.level is not WARNING and p.tag != "misspelt-key"]
    return not layer.node.document.failed and not errors


def _effective(agent: Agent) -> Node:
    """The merged agent, with what the runtime settles after validation: execution and named stores."""
    merged, sections = agent.merged, agent.inherited.sections
    if not isinstance(agent, RuntimeAgent):
        return merged
    parts: dict[Hashable, Node] = {}
    if sections["execution"].is_mapping:
        parts["execution"] = merge_set_values(sections["execution"], merged["execution"])
    if tools := merged["tools"].items():
        parts["tools"] = merged["tools"].with_items([_with_store(tool, sections["vectorstores"]) for tool in tools])
    return merged.overlay(parts)


def _with_store(tool: Node, stores: Node) -> Node:
    name = tool["database"].text
    if tool["type"].text != "vectorstore" or name not in stores:
        return tool
    store = stores[name]
    parts = [store["provider"], store["connection_string"], *store["options"].entries()]
    return tool.overlay({"database": tool["database"].overlay({part.key: part for part in parts})})


def _rows(container: Node, indent: str = "") -> Iterator[tuple[str, Node | None]]:
    """The lines of a YAML rendering, each with the node whose origin it shows."""
    value = container.value
    assert isinstance(value, dict | list)
    for key in value if isinstance(value, dict) else range(len(value)):
        child = container[key]
        if isinstance(key, Unknown) and not key.text:
            continue
        lead = f"{indent}{_spell(key)}:" if isinstance(value, dict) else f"{indent}-"
        if not (isinstance(child.value, dict | list) and child.value):
            follows_secret_flag = isinstance(key, int) and _is_secret_flag(container[key - 1].text)
            yield f"{lead} {_scalar(child, follows_secret_flag)}", child
        elif isinstance(value, dict):
            yield lead, None
            yield from _rows(child, indent + "  ")
        else:
            (text, node), *rest = _rows(child, indent + "  ")
            yield from [(f"{lead} {text.lstrip()}", node), *rest]


def _is_secret_flag(text: str | None) -> bool:
    return text is not None and text.startswith("--") and is_secret_key(text)


def _scalar(node: Node, is_secret: bool) -> str:
    if node.is_secret or (is_secret and not node.is_unknown):
        return f'"{MASK}"'
    text = node.value.text if isinstance(node.value, Unknown) else node.text
    if text is None:
        return _spell(node.value)
    # With its key in front, a literal part beside a variable is seen for the credential that it may be.
    lead = "token: " if is_secret_key(node.key) else ""
    return _spell(mask(lead + text)[len(lead) :])


def _spell(value: object) -> str:
    plain = value.text if isinstance(value, Unknown) else value
    return SYNTAX[RUNTIME].spell(plain, "") if isinstance(plain, str | int | float | list | dict | None) else str(plain)


def _origin(node: Node) -> str:
    place = node.key_place
    return f"{shown_path(node.file.path)}:{place.line}"
