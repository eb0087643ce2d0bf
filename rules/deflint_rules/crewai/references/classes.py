"""What a YAML crew's files refer to: members of its class, and entries."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from deflint.api import Definition, Place, Reference, Referent
from deflint_rules.common.referring import Names, names, to_name
from deflint_rules.crewai.analysis import crews
from deflint_rules.crewai.analysis.braces import braces_in
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.data import AGENTS, KINDS, SYNTAX, TASKS
from deflint_rules.crewai.definitions import Crew, TasksFile
from deflint_rules.crewai.recognition import agents_beside
from deflint_rules.crewai.shapes import MODEL_KEYS


def references(definition: Definition) -> Iterator[Reference]:
    if isinstance(definition, Crew):
        yield from _in_entries(definition)
        yield from _in_class(definition)
        yield from _placeholders(definition)
    elif isinstance(definition, TasksFile) and not definition.crews:
        yield from _without_class(definition)


def _in_entries(crew: Crew) -> Iterator[Reference]:
    members = {mark: _members(crew, mark) for mark in {"llm", *(found.mark for found in crew.references)}}
    for found in crew.references:
        yield to_name(found.at, members[found.mark], but=found.node.path[0] if found.mark == "task" else None)
    yield from (to_name(entry[key], members["llm"]) for entry, key in product(crew.entries(AGENTS), MODEL_KEYS))
    for kind in KINDS:
        for entry in crew.entries(kind):
            builds = crew.usage[kind].builds.get(str(entry.key), ())
            yield Reference(entry.key_place, [Referent(build.member.place, "its method") for build in builds])


def _members(crew: Crew, mark: str) -> Names:
    """A method comes after the entry that it builds, which says more about it."""
    marked, noun = crew.code.marked(mark), "class" if mark.startswith("output") else "method"
    built = [
        (build.member.name, Referent(entry, mark))
        for kind in KINDS
        for entry in crew.entries(kind)
        for build in crew.usage[kind].builds.get(str(entry.key), ())
        if build.member in marked
    ]
    return names([*built, *((member.name, Referent(member.place, f"{mark} {noun}")) for member in marked)])


def _in_class(crew: Crew) -> Iterator[Reference]:
    for kind, root in crew.roots.items():
        if attribute := crew.code.paths[kind].attribute:
            yield Reference(attribute.place, [Referent(root)])
        entries = names((entry.key, Referent(entry, kind.removesuffix("s"))) for entry in root.entries())
        lookups = (lookup for lookup in crew.usage[kind].lookups if lookup.key is None)
        yield from (to_name(_unquoted(lookup.place), entries) for lookup in lookups)


def _placeholders(crew: Crew) -> Iterator[Reference]:
    kickoffs = index_of(crew.file).users(crew.code).kickoffs.get(crew.code.node, [])
    inputs = names((name, Referent(call.place, "input")) for call in kickoffs for name in sorted(call.inputs or ()))
    for node, match, form in braces_in(crew.plan):
        if form == "plain":
            yield to_name(node.within(*match.span(match.lastgroup or 0)), inputs)


def _unquoted(place: Place) -> Place:
    return place._replace(start=place.start + 1, end=place.end - 1) if place.text[0] in "\"'" else place


def _without_class(tasks: TasksFile) -> Iterator[Reference]:
    agents = agents_beside(tasks.file)
    entries = {"task": tasks.entries, "agent": agents.read(SYNTAX).root.entries() if agents else []}
    known = {mark: names((entry.key, Referent(entry, mark)) for entry in listed) for mark, listed in entries.items()}
    for entry in tasks.entries:
        for found in crews.references(entry, TASKS):
            yield to_name(found.at, known.get(found.mark, {}), but=entry.key if found.mark == "task" else None)
