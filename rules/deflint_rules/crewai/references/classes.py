"""What a YAML crew's files refer to: members of its class, and entries."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from deflint.api import Definition, Place, Reference, Referent
from deflint_rules.common.referring import Names, names, to_name
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs, member_names
from deflint_rules.crewai.data import AGENTS, KINDS, SYNTAX, TASKS
from deflint_rules.crewai.definitions.configs import TasksFile
from deflint_rules.crewai.definitions.python import ClassDefinition, CrewCall
from deflint_rules.crewai.recognition import agents_beside
from deflint_rules.crewai.references.inputs import placeholders
from deflint_rules.crewai.shapes import MODEL_KEYS


def references(definition: Definition) -> Iterator[Reference]:
    if isinstance(definition, ClassDefinition):
        yield from _in_entries(definition.owner)
        yield from _in_class(definition.owner)
    elif isinstance(definition, CrewCall):
        yield from (found for crew in definition.crews for found in placeholders(crew, crew.kickoffs))
    elif isinstance(definition, TasksFile) and not definition.classes:
        yield from _without_class(definition)


def _in_entries(crew: ClassWithConfigs) -> Iterator[Reference]:
    members = {
        decorator: _members(crew, decorator) for decorator in {"llm", *(found.decorator for found in crew.names)}
    }
    for found in crew.names:
        yield to_name(found.at, members[found.decorator], but=found.node.path[0] if found.decorator == "task" else None)
    yield from (to_name(entry[key], members["llm"]) for entry, key in product(crew.entries(AGENTS), MODEL_KEYS))
    for kind in KINDS:
        for entry in crew.entries(kind):
            builds = crew.usage[kind].builds.get(str(entry.key), ())
            yield Reference(
                entry.key_place, [Referent(build.member.place, "its method") for build in builds if build.member]
            )


def _members(crew: ClassWithConfigs, decorator: str) -> Names:
    """A method comes after the entry that it builds, which says more about it."""
    members, noun = crew.code.decorated(decorator), "class" if decorator.startswith("output") else "method"
    built = [
        (build.member.name, Referent(entry, decorator))
        for kind in KINDS
        for entry in crew.entries(kind)
        for build in crew.usage[kind].builds.get(str(entry.key), ())
        if build.member and build.member in members
    ]
    return names([*built, *((member.name, Referent(member.place, f"{decorator} {noun}")) for member in members)])


def _in_class(crew: ClassWithConfigs) -> Iterator[Reference]:
    for kind, root in crew.roots.items():
        if (attribute := crew.code.paths[kind].attribute) and attribute.value:
            yield Reference(attribute.value.given_at, [Referent(root)])
        entries = names((entry.key, Referent(entry, kind.removesuffix("s"))) for entry in root.entries())
        lookups = (lookup for lookup in crew.usage[kind].lookups if lookup.key is None)
        yield from (to_name(_unquoted(lookup.place), entries) for lookup in lookups)


def _unquoted(place: Place) -> Place:
    return place._replace(start=place.start + 1, end=place.end - 1) if place.text[0] in "\"'" else place


def _without_class(tasks: TasksFile) -> Iterator[Reference]:
    agents = agents_beside(tasks.file)
    entries = {"task": tasks.entries, "agent": agents.read(SYNTAX).root.entries() if agents else []}
    known = {
        decorator: names((entry.key, Referent(entry, decorator)) for entry in listed)
        for decorator, listed in entries.items()
    }
    for entry in tasks.entries:
        for found in member_names(entry, TASKS):
            yield to_name(
                found.at, known.get(found.decorator, {}), but=entry.key if found.decorator == "task" else None
            )
