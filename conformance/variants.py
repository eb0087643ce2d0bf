"""Turn a framework's seeds into projects that each differ from a seed by one change."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from conformance.changes import Change, Pairs, changes
from conformance.framework import Framework, Seed, SetupError
from conformance.python_changes import python_changes

Writer = Callable[[Any], str]


@dataclass
class Variant:
    name: str
    """`seed/file .key[index].key change`, or the seed's name for the seed as it is."""
    seed: Seed
    file: str = ""
    data: Any = None
    writer: Writer = str

    @cached_property
    def text(self) -> str:
        return self.writer(self.data) if self.file else ""

    def write(self, parent: Path) -> Path:
        folder = parent / self.seed.name
        for name, text in self.seed.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes((self.text if name == self.file else text).encode())
        return folder


def variants(framework: Framework) -> Iterator[Variant]:
    for seed in framework.seeds:
        for file in framework.mutated_files(seed):
            try:
                changed, writer = _changes(file, seed.files[file])
            except (SyntaxError, ValueError, yaml.YAMLError) as error:
                raise SetupError(f"{framework.name}/seeds/{seed.name}/{file}: {error}") from error
            for where, change, data in changed:
                yield Variant(f"{seed.name}/{file} {where} {change}", seed, file, data, writer)


def _changes(file: str, text: str) -> tuple[Iterable[Change], Writer]:
    if file.endswith(".py"):
        return list(python_changes(text)), str
    data, writer = (_read_yaml if file.endswith((".yaml", ".yml")) else _read_json)(text)
    return changes(data), writer


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(Pairs, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data.pairs))


def _read_yaml(text: str) -> tuple[Any, Writer]:
    # Opening comments stay, because a schema comment can be what identifies a file.
    header = re.split(r"(?m)^(?!#)", text, maxsplit=1)[0]
    return yaml.load(
        text, yaml.CSafeLoader
    ), lambda data: header + yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)


def _read_json(text: str) -> tuple[Any, Writer]:
    """JSON, alone or between `/*<*/` and `/*>*/` in a source file."""
    marked = re.fullmatch(r"(?s)(.*/\*<\*/)(.*)(/\*>\*/.*)", text)
    before, body, after = marked.groups() if marked else ("", text, "\n")
    return json.loads(body), lambda data: before + _json(data, "\n") + after


def _json(value: Any, margin: str) -> str:
    inner = margin + "  "
    if isinstance(value, Pairs | dict) and value:
        pairs = value.pairs if isinstance(value, Pairs) else value.items()
        return "{" + ",".join(f"{inner}{json.dumps(key)}: {_json(item, inner)}" for key, item in pairs) + margin + "}"
    if isinstance(value, list) and value:
        return "[" + ",".join(inner + _json(item, inner) for item in value) + margin + "]"
    return json.dumps(value, ensure_ascii=False)
