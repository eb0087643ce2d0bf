"""What a TypeScript or JavaScript module exports."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from deflint.api import File, Place, typescript_module

if TYPE_CHECKING:
    from tree_sitter import Node

    from deflint.api import Module

_MAX_STEPS = 100
_TYPES = ("interface_declaration", "type_alias_declaration")
_PATTERN_PARTS = {"pair_pattern": "value", "assignment_pattern": "left", "object_assignment_pattern": "left"}
_COMMON_JS = r"\bmodule\.exports\b|\bexports\s*[.\[,)]|\bexport\s*="
_SOURCES = {".js": (".ts", ".tsx"), ".mjs": (".mts",), ".cjs": (".cts",), ".jsx": (".tsx",)}
_ENDINGS = ("", ".ts", ".tsx", ".js", "/index.ts", "/index.tsx", "/index.js")


class Export(NamedTuple):
    place: Place
    value: str = ""
    """The source text of its value, if it is declared with one."""
    origin: tuple[str, str] | None = None
    """The module and name, if it is passed on from another module."""


class Found(NamedTuple):
    """Where a name leads."""

    file: File
    name: str
    export: Export | None
    is_absent: bool = False
    consulted: tuple[File, ...] = ()
    unread: str = ""
    """The import of `file` at which the trail ends, if that leads to no source of the project."""


class _Exports(NamedTuple):
    named: dict[str, Export]
    stars: list[str]


def find_export(file: File, name: str) -> Found:
    seen: dict[tuple[File, str], None] = {}
    return _find(file, name, seen)._replace(consulted=tuple(dict.fromkeys(file for file, _ in seen)))


def exported_names(file: File) -> list[str]:
    files, names = [file], [*file.derive(_read).named]
    for each in files:  # The list grows as it is walked.
        for source in (_source(each, star) for star in each.derive(_read).stars):
            if source and source not in files:
                files.append(source)
                names += (name for name in source.derive(_read).named if name != "default")
    return list(dict.fromkeys(names))


def imported_files(file: File) -> list[File]:
    """The project's modules that one imports or passes on."""
    module = typescript_module(file)
    sources = (each.child_by_field_name("source") for each in module.tree.root.named_children) if module else ()
    return [found for each in sources if module and each and (found := _source(file, _word(module, each)))]


def _find(file: File, name: str, seen: dict[tuple[File, str], None]) -> Found:
    is_new, seen[file, name] = (file, name) not in seen, None
    exports = file.derive(_read)
    export = exports.named.get(name)
    if not is_new or len(seen) > _MAX_STEPS:  # Had the first visit found it, the search would have ended.
        return Found(file, name, export, is_absent=not (is_new or export))
    if export:
        path, original = export.origin or ("", "")
        if not (source := _source(file, path)):
            return Found(file, name, export, unread=path)
        found = _find(source, original, seen)
        return found if found.export or found.is_absent or found.unread else Found(file, name, export)
    for star in exports.stars if name != "default" else ():
        source = _source(file, star)
        found = _find(source, name, seen) if source else Found(file, name, None, unread=star)
        if not found.is_absent:
            return found
    return Found(file, name, None, is_absent=not _may_hide(file, name))


def _may_hide(file: File, name: str) -> bool:
    """Whether it may be exported in a way that is not seen: as in CommonJS, or by code that the grammar cannot read."""
    module = typescript_module(file)
    if module is None or re.search(_COMMON_JS, file.text):
        return True
    return module.tree.root.has_error and bool(re.search(rf"\b{re.escape(name)}\b|\bexport\s*\*", file.text))


def _source(importer: File, path: str) -> File | None:
    """The file of a relative import. As in TypeScript, `./a.js` may stand for `./a.ts`."""
    if not path.startswith("."):
        return None
    stem, dot, suffix = path.rpartition(".")
    paths = [*(stem + other for other in _SOURCES.get(dot + suffix, ())), *(path + ending for ending in _ENDINGS)]
    found = next((file for file in map(importer.parent.join, paths) if file.is_file), None)
    return found if found and found.suffix != ".json" and not found.is_ignored else None


def _read(file: File) -> _Exports:
    exports, module = _Exports({}, []), typescript_module(file)
    for statement in module.tree.root.named_children if module else ():
        words = [child.type for child in statement.children]
        if module and statement.type == "export_statement" and "type" not in words:
            source = statement.child_by_field_name("source")
            path = module.tree.source(source)[1:-1] if source else None
            if path and "*" in words:
                exports.stars.append(path)
            exports.named.update(_declared(module, statement, path))
    return exports


def _declared(module: Module, statement: Node, path: str | None) -> Iterator[tuple[str, Export]]:
    declaration = statement.child_by_field_name("declaration")
    if declaration and declaration.type in _TYPES:
        return
    if default := next((child for child in statement.children if child.type == "default"), None):
        yield "default", _export(module, default, statement.child_by_field_name("value"))
        return
    pending = [declaration or statement]
    while pending:
        node = pending.pop()
        name = node.child_by_field_name("name")
        if node.type == "export_specifier" and name:
            shown = node.child_by_field_name("alias") or name
            export = _export(module, shown, None if path else name)
            if node.children[0].type != "type":
                yield _word(module, shown), export._replace(origin=(path, _word(module, name))) if path else export
        elif name and name.type in ("identifier", "type_identifier"):
            yield _word(module, name), _export(module, name, node.child_by_field_name("value"))
        elif node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield _word(module, node), _export(module, node, None)
        else:
            part = name or node.child_by_field_name(_PATTERN_PARTS.get(node.type, "name"))
            pending += [part] if part else reversed(node.named_children)


def _word(module: Module, node: Node) -> str:
    return module.tree.source(node).strip("\"'")


def _export(module: Module, name: Node, value: Node | None) -> Export:
    place = module.document.place(*module.tree.span(name))
    if value and value.type == "identifier" and (binding := module.binding(value)):
        if binding.imported and binding.imported.names:
            return Export(place, origin=(binding.imported.module, binding.imported.names[0]))
        value = binding.value
    return Export(place, module.tree.source(value) if value else "")
