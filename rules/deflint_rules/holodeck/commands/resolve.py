"""`deflint resolve`: an agent's effective configuration, with the origin of each value."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator

import click

from deflint.api import WARNING, File, Node, Options, UsageError, open_file, settings_options, shown_path, write_lines
from deflint_rules.holodeck.analysis.layers import merge_set_values
from deflint_rules.holodeck.commands.listing import rows
from deflint_rules.holodeck.definitions.agents import Agent, RuntimeAgent
from deflint_rules.holodeck.definitions.files import Config
from deflint_rules.holodeck.loading import load_agent
from deflint_rules.holodeck.recognition import is_agent

_WIDEST_ALIGNED = 72


@click.command()
@click.argument("path", metavar="AGENT")
@settings_options
def resolve(path: str, options: Options) -> None:
    """Print a HoloDeck agent merged with its configs, and where each value comes from."""
    file = open_file(path, options)
    if not is_agent(file):
        raise UsageError(f"{path} is not a HoloDeck agent")
    agent = load_agent(file)
    # An agent with faults can still be shown. A config with faults has nothing certain to hand down.
    broken = [*filter(_has_errors, agent.configs), *([] if agent.node.is_mapping else [agent])]
    if broken:
        raise UsageError(f'{shown_path(broken[0].file.path)} does not load; "deflint check" says why')
    write_lines([*_heading(agent), *_body(agent)])


def _has_errors(config: Config) -> bool:
    faults = [p for p in config.validation.problems if p.level is not WARNING and p.tag != "misspelt-key"]
    return config.node.document.failed or bool(faults)


def _heading(agent: Agent) -> Iterator[str]:
    layers = " < ".join(_name(layer.file, agent) for layer in (*agent.configs, agent))
    yield f"# HoloDeck {agent.edition}: {layers}"
    if len(agent.configs) > 1:
        user, project = agent.configs
        for section in user.node.entries():
            if section.value and not agent.inherited.sections[str(section.key)].is_set:
                yield f'# The user\'s "{section.key}" is erased, because {project.file.name} has no such section.'
    yield from (f"# {notice}" for notice in agent.file.project.notices)


def _body(agent: Agent) -> Iterator[str]:
    listed = list(rows(_effective(agent)))
    width = max((len(text) for text, node in listed if node and len(text) <= _WIDEST_ALIGNED), default=0)
    for text, node in listed:
        yield f"{text:{width}}  # {_name(node.file, agent)}:{node.key_place.line}" if node else text


def _name(file: File, agent: Agent) -> str:
    """A file's shortest clear name: from the agent's folder, else from the home folder."""
    for folder, prefix in ((agent.folder.real.path, ""), (os.path.realpath(os.path.expanduser("~")), "~/")):
        if file.path.startswith(start := os.path.join(folder, "")):
            return prefix + file.path.removeprefix(start).replace(os.sep, "/")
    return shown_path(file.path)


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
