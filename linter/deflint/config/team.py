"""Team rules: a JSON Schema from the settings, applied to a dialect's definitions or to paths."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence, Set

from deflint.base.globs import Globs
from deflint.base.values import quote_all
from deflint.config import FILE_NAMES
from deflint.config.catalog import Catalog
from deflint.config.refusal import refuse
from deflint.config.team_files import SYNTAXES, SchemaFiles, read_data
from deflint.config.team_schemas import TeamSchema
from deflint.model.dialect import Definition, Dialect
from deflint.model.files import File
from deflint.model.findings import Level
from deflint.model.nodes import Node
from deflint.model.problems import Problem
from deflint.model.rules import Rule


class TeamFile(Definition):
    """A file that no dialect recognises, but that a team rule's paths take in."""

    dialect = "team"
    kind = "file"


class TeamDialect(Dialect):
    name = "team"
    title = "team"
    suffixes = tuple(SYNTAXES)
    kinds = ("file",)

    def __init__(self, claimed: Sequence[Globs], schema_paths: Set[str]) -> None:
        self._claimed = claimed
        self._schema_paths = schema_paths

    def recognise(self, file: File) -> bool:
        # A pattern such as "*.json" is not meant to take in the schema itself.
        is_setting = file.name == FILE_NAMES[0] or file.path in self._schema_paths
        return not is_setting and any(globs.matches(file.path) for globs in self._claimed)

    def load(self, file: File) -> Iterable[Definition]:
        return [TeamFile(read_data(file).root)]

    def rules(self) -> Sequence[Rule]:
        doc = "A file under a team rule's paths does not parse.\n\nNo schema can be checked until it does."
        return [Rule("team/syntax", Level.ERROR, TeamFile, lambda team: team.node.document.problems, doc, {}, {})]


def team_dialect(
    entries: Sequence[tuple[str, Node]], catalog: Catalog, dialects: list[Dialect], rules: list[Rule]
) -> tuple[list[Dialect], list[Rule]]:
    """The given dialects and rules, with the team's added. Each entry comes with where its `paths` start."""
    refuse(_faults([entry for _, entry in entries], catalog))
    claimed = [_globs(folder, entry) for folder, entry in entries if "dialect" not in entry]
    files = [SchemaFiles(os.path.dirname(entry.file.path), entry["schema"]) for _, entry in entries]
    own = [_rule(*entry, found.schema(), catalog) for entry, found in zip(entries, files, strict=True)]
    return [*dialects, TeamDialect(claimed, {path for found in files for path in found.paths})], [*rules, *own]


def _faults(entries: Iterable[Node], catalog: Catalog) -> Iterator[Problem]:
    taken = {"syntax"}
    for entry in entries:
        if "paths" in entry and not any((pattern.text or "").strip() for pattern in entry["paths"].items()):
            yield Problem(entry["paths"], '"paths" must not be empty')
        if "dialect" not in entry and "paths" not in entry:
            yield Problem(entry, "this schema applies to nothing", 'add "dialect" or "paths"')
        elif "dialect" not in entry and "kind" in entry:
            yield Problem(entry["kind"].key_place, '"kind" means nothing without a dialect', 'add "dialect"')
        dialect = catalog.dialects.get(entry["dialect"].text or "")
        if dialect and "kind" in entry and entry["kind"].text not in dialect.kinds:
            yield Problem(entry["kind"], f'"kind" must be {quote_all(dialect.kinds)}, not {entry["kind"].shown}')
        if entry["name"].text in taken:
            yield Problem(entry["name"], f"the name {entry['name'].shown} is taken")
        taken.add(entry["name"].text or "")


def _globs(folder: str, entry: Node) -> Globs:
    return Globs(folder, [pattern.text or "" for pattern in entry["paths"].items()])


def _rule(folder: str, entry: Node, schema: TeamSchema, catalog: Catalog) -> Rule:
    paths, dialect_name = _globs(folder, entry), entry["dialect"].text
    dialect = catalog.dialects.get(dialect_name or "")
    kind = entry["kind"].text or (dialect.kinds[0] if dialect else None)
    description = " ".join((entry["description"].text or "").split())

    def check(definition: Definition) -> Iterator[Problem]:
        if dialect_name and (definition.dialect, definition.kind) != (dialect_name, kind):
            return
        if paths and not paths.matches(definition.file.path):
            return
        problems = schema.check(definition.node)
        reported = _misspellings(definition) if problems else set()
        for problem in problems:
            if _edits(problem) not in reported:
                # Another value that the team allows is a decision, never a repair of spelling.
                fix = problem.fix and problem.fix._replace(safe=False)
                yield problem._replace(fix=fix, help=problem.help or description)

    summary = description or f"The definition does not fit {entry['schema'].text}."
    doc = f"{summary}\n\nA team rule from the settings, defined by the JSON Schema in `{entry['schema'].text}`."
    level = Level(entry["level"].text or Level.ERROR)
    return Rule(f"team/{entry['name'].text}", level, Definition, check, doc, {}, {})


def _misspellings(definition: Definition) -> set[tuple[object, ...]]:
    """The errors for which the dialect already says what to type. The team's schema would only repeat them."""
    problems = (
        found for tag, listed in definition.tagged_problems.items() if tag != "misspelt-key" for found in listed
    )
    return {_edits(found) for found in problems if found.fix and not found.level}


def _edits(problem: Problem) -> tuple[object, ...]:
    return tuple((*edit.place[:3], edit.text) for edit in problem.fix.edits) if problem.fix else ()
