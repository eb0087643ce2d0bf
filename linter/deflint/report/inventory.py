"""The inventory, and the changes to it, as text, JSON and Markdown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from deflint.base.paths import shown_path
from deflint.base.values import counted, join_words
from deflint.engine.inventory import LISTS, Agent, AgentChange
from deflint.report.common import as_json, printable
from deflint.report.markdown import Linker, cell, escape, table

FORMATS = ("text", "json", "markdown")
_KINDS = ("added", "removed", "altered")
_HEADINGS = {key: "other models" if key == "other_models" else f"{noun}s" for key, noun in LISTS.items()}


def render_agents(format_name: str, agents: Sequence[Agent]) -> str:
    if format_name == "json":
        return as_json({"version": 1, "agents": [*map(_data, agents)]})
    shares = ", ".join(f"{count} {name}" for name, count in sorted(Counter(one.dialect for one in agents).items()))
    total = f"{counted(len(agents), 'agent')} ({shares})." if agents else "No agents were found."
    if format_name == "text":
        return _text([*(line for agent in agents for line in (*_lines(agent), "")), total])
    keys = [key for key in LISTS if any(agent.lists[key] for agent in agents)]
    headings = ["Agent", "Dialect", "Place", "Model", *(_HEADINGS[key][0].upper() + _HEADINGS[key][1:] for key in keys)]
    rows = [
        [*map(escape, (one.name, one.dialect, _place(one), one.model or "", *(", ".join(one.lists[k]) for k in keys)))]
        for one in agents
    ]
    return f"## Agents\n\n{escape(total)}\n{table(headings, rows)}"


def render_changes(format_name: str, changes: Sequence[AgentChange]) -> str:
    if format_name == "json":
        listed = {kind: [_change_data(change) for change in changes if change.kind == kind] for kind in _KINDS}
        return as_json({"version": 1, **listed})
    if format_name == "markdown":
        return changes_in_markdown(changes)
    places = (f"{shown_path(change.agent.location.path)}:{change.agent.location.line}" for change in changes)
    lines = (f"{at}: {change.kind} {_sentence(change)}" for at, change in zip(places, changes, strict=True))
    return _text([*lines, _total(changes)])


def changes_in_markdown(
    changes: Sequence[AgentChange], link: Linker | None = None, most_bytes: int | None = None
) -> str:
    rows = [
        [
            change.kind,
            escape(_sentence(change)),
            cell(_place(change.agent), link(change.agent.location) if link and change.after else None),
        ]
        for change in changes
    ]
    return f"## Agents\n\n{_total(changes)}\n{table(('Change', 'Agent', 'Place'), rows, most_bytes)}"


def _text(lines: Sequence[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def _place(agent: Agent) -> str:
    return f"{agent.location.project_path}:{agent.location.line}"


def _lines(agent: Agent) -> Iterator[str]:
    yield f"{shown_path(agent.location.path)}:{agent.location.line}: {agent.name} ({agent.dialect})"
    yield from [f"  model: {agent.model}"] if agent.model else []
    headings = _HEADINGS if agent.model else _HEADINGS | {"other_models": "models"}
    yield from (f"  {headings[key]}: {', '.join(items)}" for key, items in agent.lists.items() if items)


def _data(agent: Agent) -> dict[str, object]:
    place = {"file": agent.location.project_path, "line": agent.location.line}
    return {"name": agent.name, "dialect": agent.dialect, **place, "model": agent.model, **agent.lists}


def _change_data(change: AgentChange) -> dict[str, object]:
    if not (change.before and change.after):
        return _data(change.agent)
    return {
        **_data(change.after),
        "changes": [*_differences(change.before, change.after)],
        "before": _data(change.before),
    }


def _total(changes: Sequence[AgentChange]) -> str:
    counts = Counter(change.kind for change in changes)
    listed = ", ".join(f"{counts[kind]} {kind}" for kind in _KINDS if counts[kind])
    return f"Agents: {listed}." if listed else "No agent was added, removed or altered."


def _sentence(change: AgentChange) -> str:
    agent = change.agent
    if change.before and change.after:
        clauses = [*_differences(change.before, change.after)]
    else:
        clauses = [f"model {agent.model}"] * bool(agent.model)
        clauses += (_items(key, items) for key, items in agent.lists.items() if items)
    return f"{agent.name}: {', '.join(clauses)}" if clauses else agent.name


def _items(key: str, items: Sequence[str]) -> str:
    return f"the {LISTS[key]}{'s' * (len(items) > 1)} {join_words(items, 'and')}"


def _differences(before: Agent, after: Agent) -> Iterator[str]:
    if before.model != after.model:
        yield f"model {before.model or 'unknown'} to {after.model or 'unknown'}"
    for verb, one, other in (("gains", after, before), ("loses", before, after)):
        for key in LISTS:
            others = set(other.lists[key])
            if items := [item for item in one.lists[key] if item not in others]:
                yield f"{verb} {_items(key, items)}"
