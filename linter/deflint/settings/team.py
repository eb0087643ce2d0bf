"""Team rules: a JSON Schema from the settings, applied to a dialect's definitions or to paths."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from deflint.catalog import Catalog
from deflint.dialect import Definition, Dialect
from deflint.document import Syntax
from deflint.files import File
from deflint.findings import Level
from deflint.globs import Globs
from deflint.nodes import Node
from deflint.problems import Problem
from deflint.project import lone_file
from deflint.rules import Rule
from deflint.schema import Schema
from deflint.settings.loading import refuse
from deflint.syntax.json import Json
from deflint.syntax.toml import TOML
from deflint.syntax.yaml import Yaml
from deflint.values import quote_all

_YAML = Yaml("1.2")
_SYNTAXES: dict[str, Syntax] = {".json": Json(), ".yaml": _YAML, ".yml": _YAML, ".toml": TOML}


class TeamFile(Definition):
    """A file that no dialect recognises, but that a team rule's paths take in."""

    dialect = "team"
    kind = "file"


class TeamDialect(Dialect):
    name = "team"
    title = "team"
    suffixes = tuple(_SYNTAXES)
    kinds = ("file",)

    def __init__(self, claimed: Sequence[Globs]) -> None:
        self._claimed = claimed

    def recognise(self, file: File) -> bool:
        return any(globs.matches(file.path) for globs in self._claimed)

    def load(self, file: File) -> Iterable[Definition]:
        return [TeamFile(file.read(_SYNTAXES.get(file.suffix, _YAML)).root)]

    def rules(self) -> Sequence[Rule]:
        doc = "A file under a team rule's paths does not parse.\n\nNo schema can be checked until it does."
        return [Rule("team/syntax", Level.ERROR, TeamFile, lambda team: team.node.document.problems, doc, {}, {})]


def team_dialect(
    folder: str, entries: Node, catalog: Catalog, dialects: list[Dialect], rules: list[Rule]
) -> tuple[list[Dialect], list[Rule]]:
    """The given dialects and rules, with the team's added."""
    refuse(_faults(entries, catalog))
    claimed = [_globs(folder, entry) for entry in entries.items() if "dialect" not in entry]
    return [*dialects, TeamDialect(claimed)], [
        *rules,
        *(_rule(folder, entry, catalog) for entry in entries.items()),
    ]


def _faults(entries: Node, catalog: Catalog) -> Iterator[Problem]:
    taken = {"syntax"}
    for entry in entries.items():
        if "dialect" not in entry and "paths" not in entry:
            yield Problem(entry, "this schema applies to nothing", 'add "dialect" or "paths"')
        dialect = catalog.dialects.get(entry["dialect"].text or "")
        if dialect and "kind" in entry and entry["kind"].text not in dialect.kinds:
            yield Problem(entry["kind"], f'"kind" must be {quote_all(dialect.kinds)}, not {entry["kind"].shown}')
        if entry["name"].text in taken:
            yield Problem(entry["name"], f"the name {entry['name'].shown} is taken")
        taken.add(entry["name"].text or "")


def _globs(folder: str, entry: Node) -> Globs:
    return Globs(folder, [pattern.text or "" for pattern in entry["paths"].items()])


def _rule(folder: str, entry: Node, catalog: Catalog) -> Rule:
    schema, paths = _schema(folder, entry["schema"]), _globs(folder, entry)
    dialect_name, kind = entry["dialect"].text, entry["kind"].text

    def check(definition: Definition) -> Iterator[Problem]:
        dialect = catalog.dialects.get(definition.dialect)
        kinds = dialect.kinds if dialect else TeamDialect.kinds
        wanted = kind or (kinds[0] if dialect_name else definition.kind)
        if dialect_name not in (None, definition.dialect) or definition.kind != wanted:
            return
        if not paths or paths.matches(definition.file.path):
            for problem in schema.check(definition.node).problems:
                # Another value that the team allows is a decision, never a repair of spelling.
                fix = problem.fix and problem.fix._replace(safe=False)
                yield problem._replace(fix=fix, help=problem.help or entry["description"].text or "")

    summary = entry["description"].text or f"The definition does not fit {entry['schema'].text}."
    doc = f"{summary}\n\nA team rule from the settings, defined by the JSON Schema in `{entry['schema'].text}`."
    level = Level(entry["level"].text or Level.ERROR)
    return Rule(f"team/{entry['name'].text}", level, Definition, check, doc, {}, {})


def _schema(folder: str, reference: Node) -> Schema:
    path = os.path.join(folder, reference.text or "")
    if not os.path.isfile(path):
        refuse([Problem(reference, f"the schema file {reference.shown} does not exist")])
    file = lone_file(path)
    document = file.read(_SYNTAXES.get(file.suffix, _YAML))
    refuse(document.problems)
    if not isinstance(document.data, dict):
        refuse([Problem(reference, f"{reference.shown} must hold a JSON Schema, which is a mapping")])
    assert isinstance(document.data, dict)
    schema = Schema(document.data)
    try:
        schema.validator  # noqa: B018 - compiling it is the check
    except ValueError as error:
        reason = str(error).partition("\n")[0]
        refuse([Problem(reference, f"{reference.shown} is not a usable JSON Schema: {reason}")])
    return schema
