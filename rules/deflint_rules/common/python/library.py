"""What the built-in functions and the standard library make of texts, paths, containers and the environment."""

from __future__ import annotations

import ast
import contextlib
import os
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from deflint.api import Unknown
from deflint_rules.common.python.meanings import (
    LISTS,
    Entry,
    Frame,
    Kind,
    Value,
    container,
    derived,
    entries_of,
    items_of,
    key_of,
    one_of,
    possible,
    unknown,
)

GAP = "${}"
"""Stands in a text for a piece that is not known. A variable of the environment is `${NAME}`."""
TEMPLATE = "format"
"""The `name` of a literal that goes through `str.format`."""
_MAX_TEXT = 2**20
_FIELD = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_PERCENT = re.compile(r"%(?:\(\w*\))?[-#+\d.*]*[a-zA-Z%]")
_TRIMS = ("strip", "lstrip", "rstrip", "lower", "upper", "title", "replace", "removeprefix", "removesuffix")
_COPIES: dict[str, Kind] = {"list": "list", "tuple": "tuple", "set": "set"}
_SAME = {"typing.cast": 1, "copy.deepcopy": 0, "copy.copy": 0, "pydantic.SecretStr": 0, "pydantic.types.SecretStr": 0}
_BUILT_IN = {"str": "text", "list": "list", "dict": "mapping"}
MODULES = frozenset(
    [
        "isinstance",
        "os",
        "dict",
        "list",
        "tuple",
        "set",
        "str",
        "typing",
        "copy",
        "pydantic",
        "asyncio",
        "textwrap",
        "inspect",
        "pathlib",
    ]
)
"""The first words of the names that `function_result` knows."""
_PATHS = ("pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath")


class Site(NamedTuple):
    """A call that is being evaluated."""

    at: ast.AST
    frame: Frame
    arguments: Mapping[Hashable, Entry]

    def get(self, *keys: Hashable) -> Value | None:
        return next((self.arguments[key].value for key in keys if key in self.arguments), None)

    @property
    def values(self) -> list[Value]:
        return [entry.value for entry in self.arguments.values()]


def known_text(value: Value) -> str:
    """A value as it reads inside a text."""
    if value.kind in ("text", "unknown"):
        return value.text if value.text is not None else value.data.text or GAP
    if value.kind in ("number", "boolean", "none"):
        return str(value.data) if value.is_known and abs(value.data or 0) < 1e20 else GAP
    return value.name if value.kind == "path" else GAP


def is_whole(value: Value) -> bool:
    return value.kind == "path" or (
        value.kind in ("text", "number", "boolean", "none") and known_text(value) != GAP and value.is_known
    )


def text_from(text: str, sources: Sequence[Value], at: ast.AST, frame: Frame) -> Value:
    """A text that is made of some values, and known as far as they are."""
    literals = [literal for source in sources for literal in source.literals]
    if len(text) > _MAX_TEXT or len(literals) > 10_000:
        return Value("text", at, frame)
    return Value("text", at, frame, text if all(map(is_whole, sources)) else Unknown(text), literals=literals)


def joined(pieces: Sequence[Value], at: ast.AST, frame: Frame) -> Value:
    found = text_from("".join(map(known_text, pieces)), pieces, at, frame)
    if len(open_ := [piece for piece in pieces if not is_whole(piece)]) == 1 and open_[0].options:

        def with_option(option: Value) -> Value:
            return joined([option if piece is open_[0] else piece for piece in pieces], at, frame)

        # Only short ones, such as a model's name. A prompt is judged once, with its gaps.
        found.options = derived(open_[0], with_option, at, frame).options if len(known_text(found)) < 100 else None
    return found


def item(whole: Value, key: Value, at: ast.AST, frame: Frame, default: Value | None = None) -> Value:
    """`whole[key]`, or `whole.get(key, default)`."""
    if whole.name == "os.environ":
        return _variable(key, default, at, frame)
    if whole.kind == "none" or whole.name.endswith("ConfigParser"):  # Its `get` takes a section and a key.
        default = None
    entries = whole.entries if whole.kind != "external" else None
    if entries is not None and key.is_known and key.entries is None:
        index = key.data + len(entries) if whole.kind in LISTS and key.kind == "number" and key.data < 0 else key.data
        is_sure = all(entry.is_certain for entry in entries.values())
        if index in entries and (is_sure or whole.kind == "mapping"):
            return entries[index].value
        if is_sure and default:
            return default
    if whole.options:
        found = derived(whole, lambda each: item(each, key, at, frame, default), at, frame)
    elif entries and key.options:
        found = derived(key, lambda each: item(whole, each, at, frame, default), at, frame)
    else:
        others = [entry.value for entry in entries.values()] if entries and not key.is_known else [unknown(at, frame)]
        found = Value("unknown", at, frame, options=lambda: [*others, *([default] if default else [])])
        found.options = found.options if entries or (default and default.kind != "none") else None
    found.owner, found.key = whole, key.data
    return found


def _variable(name: Value | None, default: Value | None, at: ast.AST, frame: Frame) -> Value:
    mark = Unknown(f"${{{name.text if name and name.text else ''}}}")
    options = [Value("unknown", at, frame, mark), default] if default and default.kind != "none" else []
    return Value("unknown", at, frame, mark, options=(lambda: options) if options else None)


def path_from(parts: Sequence[Value], at: ast.AST, frame: Frame, kind: Kind = "path") -> Value:
    if not all(part.kind == "path" or part.text is not None for part in parts):
        return Value(kind if kind == "text" else "unknown", at, frame)
    return _path(os.path.join("", *map(known_text, parts)), at, frame, kind)


def _path(text: str, at: ast.AST, frame: Frame, kind: Kind) -> Value:
    return Value("text", at, frame, text) if kind == "text" else Value("path", at, frame, name=text)


def _absolute(value: Value | None, site: Site, kind: Kind) -> Value:
    text = known_text(value) if value and is_whole(value) else ""  # A relative one depends on the working folder.
    return (
        _path(os.path.normpath(text), site.at, site.frame, kind)
        if os.path.isabs(text)
        else unknown(site.at, site.frame)
    )


def path_attribute(path: Value, name: str, at: ast.AST, frame: Frame) -> Value | None:
    if name == "parent":
        return _path(os.path.dirname(path.name), at, frame, "path")
    folders = [os.path.normpath(path.name + "/.." * up) for up in range(1, 9)]
    entries = (Entry(_path(folder, at, frame, "path"), at, frame.module) for folder in folders)
    return container("tuple", entries, at, frame) if name == "parents" else None


def function_result(name: str, site: Site) -> Value | None:
    """None for a function that is not worked out."""
    at, frame, _ = site
    first = site.get(0)
    if name in ("os.getenv", "os.environ.get", "os.environ.setdefault"):
        return _variable(site.get(0, "key"), site.get(1, "default"), at, frame)
    if name == "dict":
        entries = {**(entries_of(first, at, frame) if first else {}), **site.arguments}
        return container("mapping", {key: entry for key, entry in entries.items() if key != 0}, at, frame)
    if name in _COPIES:
        return container(_COPIES[name], items_of(first, at, frame) if first else [], at, frame)
    if name in _SAME:
        return found if (found := site.get(_SAME[name])) and not (found.kind == "instance" and "copy" in name) else None
    if first is None:
        return None
    if name == "isinstance" and first.kind in (*_BUILT_IN.values(), "function", "none") and (kind := site.get(1)):
        return Value("boolean", at, frame, first.kind == _BUILT_IN[kind.name]) if kind.name in _BUILT_IN else None
    if name == "asyncio.run":
        return awaited(first, at, frame)
    if name in ("textwrap.dedent", "inspect.cleandoc"):
        import textwrap

        text = textwrap.dedent(known_text(first))
        return text_from(text if name == "textwrap.dedent" else text.strip("\n"), [first], at, frame)
    return _path_result(name, first, site)


def _path_result(name: str, first: Value, site: Site) -> Value | None:
    at, frame, _ = site
    if name in ("str", "os.fspath"):
        return first if first.kind == "text" else joined([first], at, frame)
    if name in (*_PATHS, "os.path.join", "os.path.normpath"):
        return path_from(site.values, at, frame, "path" if name in _PATHS else "text")
    if name == "os.path.dirname" and is_whole(first):
        return _path(os.path.dirname(known_text(first)), at, frame, "text")
    return _absolute(first, site, "text") if name in ("os.path.abspath", "os.path.realpath") else None


def awaited(value: Value, at: ast.AST, frame: Frame) -> Value:
    if value.kind == "coroutine" and value.owner:
        return value.owner
    return value if value.kind == "instance" else unknown(at, frame)  # An external call stands for its result.


def method_result(owner: Value, name: str, site: Site) -> Value | None:
    """None for a method that is not worked out."""
    at, frame, _ = site
    if owner.kind == "text":
        return _text_result(owner, name, site)
    if owner.kind == "path" and name in ("resolve", "absolute"):
        return _absolute(owner, site, "path")
    if owner.kind == "path" and name in ("joinpath", "as_posix"):
        return path_from([owner, *site.values], at, frame, "path" if name == "joinpath" else "text")
    if owner.kind == "path" and name == "read_text":
        return Value("text", at, frame, owner=owner)
    if name == "get" and (key := site.get(0)) and (owner.kind == "mapping" or owner.options):
        return item(owner, key, at, frame, site.get(1) or Value("none", at, frame, None))
    if owner.entries is not None and owner.kind != "external":
        return _container_result(owner, owner.entries, name, site)
    if owner.options and name in (*_TRIMS, "format"):
        found = derived(owner, lambda each: method_result(each, name, site) or each, at, frame)
        found.data = owner.data
        return found
    return None


def _container_result(owner: Value, entries: Mapping[Hashable, Entry], name: str, site: Site) -> Value | None:
    at, frame, _ = site
    if name == "copy":
        return container(owner.kind, dict(entries), at, frame)
    if name not in ("keys", "values", "items"):
        return None

    def listed(key: Hashable, entry: Entry) -> Entry:
        written = entry._replace(value=key_of(key, entry), at=entry.key_at or entry.at, key_at=None)
        pair = container("tuple", [written, entry], at, frame)
        return {"keys": written, "values": entry}.get(name) or entry._replace(value=pair)

    return container("tuple", (listed(*pair)._replace(key_at=None) for pair in entries.items()), at, frame)


def _text_result(owner: Value, name: str, site: Site) -> Value | None:
    at, frame, _ = site
    text, values = known_text(owner), site.values
    if owner.owner and name in _TRIMS[:3]:
        return owner  # The text of a file.
    if name == "format":
        return _formatted(owner, site)
    if name == "join" and (parts := site.get(0)) and parts.entries is not None:
        pieces = [piece for entry in parts.entries.values() for piece in (owner, entry.value)][1:]
        return joined(pieces, at, frame)
    is_small = len(text) * max([1, *(len(known_text(value)) for value in values)]) < _MAX_TEXT * 16
    if name in _TRIMS and is_small and all(value.text is not None for value in values):
        with contextlib.suppress(TypeError):
            return text_from(getattr(text, name)(*(value.text for value in values)), [owner, *values], at, frame)
    return Value("text", at, frame) if name in (*_TRIMS, "join") else None


def _formatted(template: Value, site: Site) -> Value:
    marked = replace(template, literals=[replace(literal, name=TEMPLATE) for literal in template.literals])
    used, numbers = [marked], iter(range(_MAX_TEXT))

    def filled(field: re.Match[str]) -> str:
        if field[1] is None:
            return field[0][0]
        key: Hashable = next(numbers) if not field[1] else int(field[1]) if field[1].isdecimal() else field[1]
        used.append(site.get(key) or unknown(site.at, site.frame))
        return known_text(used[-1])[: _MAX_TEXT // len(used)]

    return text_from(_FIELD.sub(filled, known_text(template)), used, site.at, site.frame)


def percent_formatted(template: Value, at: ast.AST, frame: Frame) -> Value:
    """`template % values`, with a gap for each."""
    text = _PERCENT.sub(lambda field: "%" if field[0] == "%%" else GAP, known_text(template))
    return text_from(text, [template, unknown(at, frame)], at, frame)


def truth(value: Value) -> bool | None:
    """Whether a value counts as true. None if that is not known."""
    if value.entries is not None and value.kind != "external":
        return any(entry.is_certain for entry in value.entries.values()) or (None if value.entries else False)
    if value.kind in ("function", "class", "module", "path"):
        return True
    return bool(value.data) if value.is_known else None


def either(first: Value, second: Value, at: ast.AST, frame: Frame) -> Value:
    """`first or second`."""
    if (is_true := truth(first)) is not None:
        return first if is_true else second
    found = one_of([first, second], at, frame)
    if found.options:
        found.options = lambda: [*(each for each in possible(first) if truth(each) is not False), second]
    return found
