"""What a tool or a validation refers to: the tool that it wraps, and a skill's folder."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import File, Reference, Referent
from deflint_rules.cleveragents.definitions import Entry
from deflint_rules.common.namespaces import namespace_of
from deflint_rules.common.referring import names, to_name, to_path


def references(entry: Entry) -> Iterator[Reference]:
    if entry.wrapped_name is not None:
        registry = namespace_of(entry).by_name
        known = names((name, Referent(other.node, other.kind)) for name in registry for other in registry[name])
        yield to_name(entry.node["wraps"], known, but=entry.node["name"].text)
    skill = to_path(entry.node["agent_skill_path"], entry.file.ancestors(), "folder")
    # An editor can open only a file.
    files = (at.join("SKILL.md") for at, _ in skill.referents if isinstance(at, File))
    yield skill._replace(referents=[Referent(file) for file in files if file.is_file] or skill.referents)
