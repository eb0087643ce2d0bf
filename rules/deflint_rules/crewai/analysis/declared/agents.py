"""Declared agents as they are built: each Python reference stands for what the project's code has under it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from deflint.api import Fact, File, Node, Place
from deflint_rules.common.agents import unknown_model
from deflint_rules.common.python.symbols import Python
from deflint_rules.common.python.values import Values
from deflint_rules.crewai.analysis.agents import Built, Settings, settings_in
from deflint_rules.crewai.analysis.declared.entries import Entry
from deflint_rules.crewai.analysis.declared.python import Sources, importable_from
from deflint_rules.crewai.analysis.declared.teams import Team
from deflint_rules.crewai.data import AGENT


def settings_of(entry: Entry) -> Settings:
    written = settings_in(entry.node).items()
    return {key: [one for value in values for one in followed(value, entry.root)] for key, values in written}


def followed(value: Node, root: File) -> list[Node]:
    """The values that it can have."""
    if "python" in value:
        dotted, _, name = (value["python"].text or "").strip().rpartition(".")
        module = Sources([root]).module(dotted)
        return (module and Values(Python(lambda _: [root])).named(name, module)) or [unknown_model(value).node]
    inner = [key for key in ("llm", "embedder") if key in value]
    return [value.overlay({key: followed(value[key], root)[0] for key in inner}) if inner else value]


def built(entry: Entry, name: str, at: Node | Place, tasks: Iterable[Node] = ()) -> Built:
    """An agent also gets the tools of its tasks."""
    settings = settings_of(entry)
    settings["tools"] = [*settings.get("tools", ()), *(task["tools"] for task in tasks)]
    return Built(Fact(name, entry.node), at, settings)


def members(team: Team) -> Iterator[Built]:
    for name, agent in team.agents.items():
        tasks = (step.node for step in team.steps if step.node["agent"].text == name)
        yield from [built(agent, name, agent.written.key_place, tasks)] if agent.node.is_mapping else ()


def managers(team: Team) -> Iterator[Built]:
    """One that has no entry of its own: CrewAI makes it from a model, or Python does."""
    name, model = f"{team.node['name'].text or 'crew'} manager", team.node["manager_llm"]
    if team.manager.is_mapping:
        yield Built(Fact(name, team.manager), team.manager, settings_in(followed(team.manager, team.root)[0]))
    elif model.is_set and not team.manager.is_set:
        yield Built(Fact(name, model), model, {"llm": followed(model, team.root)})


def in_python(module: File, name: Fact) -> Built:
    """The single agent of a project, which its module has under the name `agent`."""
    roots = importable_from(module).roots
    value = next(iter(Values(Python(lambda _: roots)).named(AGENT, module)), unknown_model(name.node).node)
    return Built(name, value, settings_in(value))
