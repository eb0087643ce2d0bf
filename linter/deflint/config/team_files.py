"""Read a team's schema file and those that it refers to, refusing what could not be checked as written."""

from __future__ import annotations

import os
from collections.abc import Iterator
from urllib.parse import quote as percent_encode
from urllib.parse import unquote

from deflint.base.paths import find_root
from deflint.base.suggest import near_miss
from deflint.base.values import quote
from deflint.config.refusal import refuse
from deflint.config.team_schemas import KEYWORDS, TeamSchema, shape_of, subschemas
from deflint.model.document import Document, Syntax
from deflint.model.files import File
from deflint.model.nodes import Node
from deflint.model.problems import Problem
from deflint.model.tree import lone_file
from deflint.schema import Schema
from deflint.syntax.json import Json
from deflint.syntax.toml import TOML
from deflint.syntax.yaml import Yaml

_YAML = Yaml("1.2")
SYNTAXES: dict[str, Syntax] = {".json": Json(), ".yaml": _YAML, ".yml": _YAML, ".toml": TOML}
_EMBEDDED = "deflint:files"


class SchemaFiles:
    """Joins the files into one schema, so that the validator never has to look anything up."""

    def __init__(self, folder: str, reference: Node) -> None:
        self._boundary = os.path.join(find_root(folder, is_folder=True), "")
        self._reference = reference
        self._roots: list[Node] = []
        self.paths: list[str] = []
        self._include(os.path.join(folder, reference.text or ""), reference)

    def schema(self) -> TeamSchema:
        """Raises UsageError."""
        redirected = [
            (shape_of(part), self._redirect(part["$ref"], number))
            for number, root in enumerate(self._roots)  # The list grows as references are followed.
            for part in subschemas(root)
            if part["$ref"].text is not None
        ]
        for shape, reference in redirected:
            shape["$ref"] = reference
        for part in (part for root in self._roots for part in _resources(root)):
            shape_of(part).pop("$id", None)
        main, *others = self._roots
        for other in others:
            if other["$schema"].is_set and _draft(other) != _draft(main):
                refuse([Problem(other["$schema"], f"the draft must be the same as in {self._reference.shown}")])
            shape_of(other).pop("$schema", None)
        if others:
            embedded = {"definitions": {str(number): other.value for number, other in enumerate(others, 1)}}
            shape_of(main).setdefault("definitions", {})[_EMBEDDED] = embedded
        self._verify()
        return TeamSchema(main)

    def _include(self, path: str, reference: Node) -> int:
        if not (file := lone_file(path, reference.file.project.source)).is_file:
            refuse([Problem(reference, f"the schema file {reference.shown} does not exist")])
        if not (path := file.path).startswith(self._boundary):
            refuse([Problem(reference, f"the schema file {reference.shown} is outside the project", "copy it in")])
        if path not in self.paths:
            document = read_data(file)
            refuse(document.problems)
            if not document.root.is_mapping:
                refuse([Problem(reference, f"{reference.shown} must hold a JSON Schema, which is a mapping")])
            refuse(_faults(document.root))
            self.paths.append(path)
            self._roots.append(document.root)
        return self.paths.index(path)

    def _redirect(self, reference: Node, number: int) -> str:
        """The reference as a pointer into the joined schema, which is what explanations can follow."""
        address, _, fragment = (reference.text or "").partition("#")
        resources = _resources(self._roots[number])
        path = os.path.join(os.path.dirname(self.paths[number]), unquote(address))
        named = [part for part in resources if _last_step(part["$id"].text or "") == _last_step(address)]
        if not address:
            around = (part.path for part in resources if reference.path[: len(part.path)] == part.path)
            steps = max(around, key=len, default=())
        elif named and not lone_file(path, reference.file.project.source).is_file:
            steps = named[0].path
        elif address.partition("://")[2].startswith("json-schema.org/"):
            return reference.text or ""  # The validator has the meta-schemas built in.
        else:
            if "://" in address:
                help = "save it in the project and refer to it by its path"
                refuse([Problem(reference, f"{reference.shown} is not fetched, since deflint uses no network", help)])
            number, steps = self._include(path, reference), ()
        if fragment[:1] not in ("", "/"):
            return f"#{fragment}"  # An anchor, which is found wherever it is.
        start = ("definitions", _EMBEDDED, "definitions", number) if number else ()
        escaped = (percent_encode(str(step).replace("~", "~0").replace("/", "~1"), "$:") for step in (*start, *steps))
        return "#" + "".join(f"/{step}" for step in escaped) + fragment

    def _verify(self) -> None:
        try:
            Schema(shape_of(self._roots[0])).validator  # noqa: B018 - compiling it is the check
        except ValueError as error:
            steps, root = list(getattr(error, "instance_path", ())), self._roots[0]
            if steps[:3] == ["definitions", _EMBEDDED, "definitions"]:
                root, steps = self._roots[int(steps[3])], steps[4:]
            at, reason = root.get(*steps), str(error).partition("\n")[0]
            if steps and at.exists:
                refuse([Problem(at, f"{at.label} is not valid here in a JSON Schema: {reason}")])
            refuse([Problem(self._reference, f"{self._reference.shown} is not a usable JSON Schema: {reason}")])


def _draft(root: Node) -> str:
    return (root["$schema"].text or "//json-schema.org/draft/2020-12/schema").partition("//")[2].rstrip("#")


def _resources(root: Node) -> list[Node]:
    """The parts that have an address of their own."""
    return root.file.derive(_find_resources)


def _find_resources(file: File) -> list[Node]:
    return [part for part in subschemas(read_data(file).root) if (part["$id"].text or "#")[0] != "#"]


def read_data(file: File) -> Document:
    return file.read(SYNTAXES.get(file.suffix, _YAML))


def _last_step(address: str) -> str:
    return address.rstrip("#").rpartition("/")[2]


def _faults(root: Node) -> Iterator[Problem]:
    for node in root.walk():
        for entry in node.entries():
            if not isinstance(entry.key, str):
                yield Problem(entry.key_place, "a key in a JSON Schema must be a string", "put it in quotes")
    # Validators ignore an unknown keyword, which would leave a rule that can never fail.
    for part in subschemas(root):
        for entry in part.entries():
            if entry.key not in KEYWORDS and (guess := near_miss(entry.key, KEYWORDS)) and guess.word not in part:
                yield Problem(
                    entry.key_place, f"unknown keyword {quote(entry.key)}", f"did you mean {quote(guess.word)}?"
                )
    if root["definitions"].exists and not root["definitions"].is_mapping:
        yield Problem(root["definitions"], '"definitions" must be a mapping')
