"""The inventory, and the changes to it, as text, JSON and Markdown."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from deflint.base.paths import shown_path
from deflint.base.values import counted, join_words
from deflint.engine.agents import LISTS, Agent, AgentChange
from deflint.model.findings import Location
from deflint.model.waiver import Waiver
from deflint.report.common import as_json, printable
from deflint.report.cyclonedx import bill_of_materials
from deflint.report.markdown import Linker, cell, escape, table
from deflint.report.mermaid import mermaid
from deflint.report.pictures import pictures

FORMATS = ("text", "json", "markdown", "mermaid", "cyclonedx")
_ROOM_FOR_A_HEADING = 200
_KINDS = ("added", "removed", "altered")
_HEADINGS = {key: "other models" if key == "other_models" else f"{noun}s" for key, noun in LISTS.items()}
_NOUNS = LISTS | {"steps": "step", "edges": "edge"}


def render_agents(format_name: str, agents: Sequence[Agent]) -> str:
    if format_name == "json":
        return as_json({"version": 1, "agents": [*map(_data, agents)]})
    if format_name == "mermaid":
        return mermaid(agents)
    if format_name == "cyclonedx":
        return as_json(bill_of_materials(agents))
    shares = ", ".join(f"{count} {name}" for name, count in sorted(Counter(one.dialect for one in agents).items()))
    total = f"{counted(len(agents), 'agent')} ({shares})." if agents else "No agents were found."
    if format_name == "text":
        return _text([*(line for agent in agents for line in (*_lines(agent), "")), total])
    cells = [*map(_cells, agents)]
    headings = [heading for row in cells[:1] for heading in row if any(other[heading] for other in cells)]
    rows = [[escape(row[heading]) for heading in headings] for row in cells]
    return f"## Agents\n\n{escape(total)}\n{table(headings, rows)}"


def render_changes(
    format_name: str, changes: Sequence[AgentChange], waivers: Sequence[Waiver], everyone: Sequence[Agent]
) -> str:
    """`everyone` is today's inventory."""
    if format_name == "json":
        listed = {kind: [_change_data(change) for change in changes if change.kind == kind] for kind in _KINDS}
        waived = [
            {"kind": kind, "file": at.project_path, "line": at.line, "message": text} for at, kind, text in waivers
        ]
        return as_json({"version": 1, **listed, "waivers": waived})
    if format_name == "markdown":
        return changes_in_markdown(changes, waivers, everyone)
    if format_name != "text":
        return render_agents(format_name, [change.after for change in changes if change.after])
    lines = [f"{_shown(change.agent.location)}: {change.kind} {_sentence(change)}" for change in changes]
    lines.append(_total(changes))
    if waivers:
        lines += ["", *(f"{_shown(at)}: {text}" for at, _, text in waivers), _waiver_total(waivers)]
    return _text(lines)


def changes_in_markdown(
    changes: Sequence[AgentChange],
    waivers: Sequence[Waiver],
    everyone: Sequence[Agent],
    link: Linker | None = None,
    most_bytes: int | None = None,
) -> str:
    """Of `most_bytes`, the agents, their pictures and the waivers each get a third."""

    def place(location: Location, exists: bool) -> str:
        return cell(_place(location), link(location) if link and exists else None)

    room = most_bytes and most_bytes // 3 - _ROOM_FOR_A_HEADING
    rows = [[one.kind, escape(_sentence(one)), place(one.agent.location, bool(one.after))] for one in changes]
    text = f"## Agents\n\n{_total(changes)}\n{table(('Change', 'Agent', 'Place'), rows, room)}"
    text += pictures(changes, everyone, room)
    if rows := [[kind, escape(said), place(at, os.path.exists(at.path))] for at, kind, said in waivers]:
        text += f"\n## Waivers\n\n{_waiver_total(waivers)}\n{table(('Kind', 'Waiver', 'Place'), rows, room)}"
    return text


def _waiver_total(waivers: Sequence[Waiver]) -> str:
    return f"Waivers: {len(waivers)} added or widened."


def _text(lines: Sequence[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def _place(location: Location) -> str:
    return f"{location.project_path}:{location.line}"


def _shown(location: Location) -> str:
    return f"{shown_path(location.path)}:{location.line}"


def _dated(agent: Agent, key: str) -> list[str]:
    """One of its lists, in which a model has its end."""
    if key != "other_models":
        return agent.lists[key]
    others, ends = (model for model in agent.lists[key] if model != agent.default_model), agent.model_ends
    return [f"{model} (ends {ends[model]})" if model in ends else model for model in others]


def _lines(agent: Agent) -> Iterator[str]:
    yield f"{_shown(agent.location)}: {agent.name} ({agent.dialect})"
    headings = _HEADINGS
    if agent.model_source == "several":
        headings = headings | {"other_models": "models"}
    else:
        notes = filter(None, (agent.model_at and _shown(agent.model_at), agent.end and f"ends {agent.end}"))
        yield f"  model: {agent.model_label} ({', '.join(notes)})".removesuffix(" ()")
    yield from (f"  {headings[key]}: {', '.join(items)}" for key in LISTS if (items := _dated(agent, key)))


def _cells(agent: Agent) -> dict[str, str]:
    return {
        "Agent": agent.name,
        "Dialect": agent.dialect,
        "Place": _place(agent.location),
        "Model": agent.model_label,
        "Written at": _place(agent.model_at) if agent.model_at else "",
        "Ends": agent.end or "",
        **{heading[0].upper() + heading[1:]: ", ".join(_dated(agent, key)) for key, heading in _HEADINGS.items()},
    }


def _data(agent: Agent) -> dict[str, object]:
    return {
        "name": agent.name,
        "dialect": agent.dialect,
        "file": agent.location.project_path,
        "line": agent.location.line,
        "model": agent.model,
        "model_source": agent.model_source,
        "default_model": agent.default_model,
        "model_file": agent.model_at and agent.model_at.project_path,
        "model_line": agent.model_at and agent.model_at.line,
        "model_ends": agent.end,
        **agent.lists,
    }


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
        clauses = [] if agent.model_source in ("none", "several") else [f"model {agent.model_label}"]
        clauses += (_items(key, items) for key, items in agent.lists.items() if items)
    return f"{agent.name}: {', '.join(clauses)}" if clauses else agent.name


def _items(key: str, items: Sequence[str]) -> str:
    return f"the {_NOUNS[key]}{'s' * (len(items) > 1)} {join_words(items, 'and')}"


def _differences(before: Agent, after: Agent) -> Iterator[str]:
    if before.model_label != after.model_label:
        yield f"model {before.model_label} to {after.model_label}".replace(" to set at", " to one set at")
    if before.prompt != after.prompt:
        yield "changes its prompt"
    if prompts := _steps_changed(before, after, "prompt"):
        yield f"changes the prompt of {join_words(prompts, 'and')}"
    if before.model == after.model and (models := _steps_changed(before, after, "model")):
        yield f"changes the model of {join_words(models, 'and')}"
    old, new = (
        {**one.lists, "steps": [step.name for step in one.steps], "edges": one.edges} for one in (before, after)
    )
    for verb, one, other in (("gains", new, old), ("loses", old, new)):
        for key in _NOUNS:
            others = set(other[key])
            if items := [item for item in dict.fromkeys(one[key]) if item not in others]:
                yield f"{verb} {_items(key, items)}"


def _steps_changed(before: Agent, after: Agent, field: str) -> list[str]:
    """Steps may share a name, so each is compared with all of its namesakes."""
    old, new = ({(step.name, getattr(step, field)) for step in one.steps} for one in (before, after))
    return sorted({name for name, _ in old ^ new} & {name for name, _ in old} & {name for name, _ in new})
