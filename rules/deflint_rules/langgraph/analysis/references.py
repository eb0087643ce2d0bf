"""Resolve each `where:name`: the file and symbol that it refers to, and the names that could stand there.

Nothing here is a verdict. The rules decide what is a fault, and an editor can use the same answers.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from deflint.api import File, Node, Place
from deflint_rules.common.python.defined import function_of
from deflint_rules.common.python.importing import import_problems
from deflint_rules.common.python.imports import module_below
from deflint_rules.common.python.nodes import PythonNode, exported_value
from deflint_rules.common.python.resolve import Resolver, Symbol
from deflint_rules.common.references import is_absolute
from deflint_rules.langgraph.analysis import exports, values
from deflint_rules.langgraph.analysis.slots import Slot
from deflint_rules.langgraph.data import vendor

if TYPE_CHECKING:
    from deflint.api import Span
    from deflint_rules.langgraph.analysis.graphs.typescript import TypeScriptCode

_INSTALLED = ("langgraph", "langgraph_sdk", "langchain", "langchain_core", "fastapi", "starlette")
_COMPILED = (".js", ".mjs", ".cjs")
_BUILD_FOLDERS = frozenset(("dist", "build", "out", "target", ".build", ".output", ".next", "node_modules"))


def is_js(where: str) -> bool:
    """The JavaScript CLI also runs `.tsx` and `.jsx` files."""
    return posixpath.splitext(where)[1] in (*vendor.JS_SUFFIXES, ".tsx", ".jsx")


class Lookup(NamedTuple):
    """Where a name leads, through imports and aliases. Neither a place nor absent means that it cannot be known."""

    file: File
    name: str
    place: Place | None
    is_absent: bool
    consulted: Sequence[File]
    lost: Sequence[File] = ()
    """If `file` imports the name from a module of the project that is not there: the files that this could be."""


def _lost_in_js(importer: File, path: str) -> list[File]:
    """The files that a missing import could be. Empty if it may be there in another form, or be made later."""
    if not path.startswith(".") or not _BUILD_FOLDERS.isdisjoint(path.split("/")):
        return []
    stem = importer.parent.join(posixpath.splitext(path)[0] if is_js(path) else path)
    files = [stem.parent.join(stem.name + ending) for ending in (".ts", ".js", "/index.ts", "/index.js")]
    has_kin = any(f"{child.name}.".startswith(f"{stem.name}.") for child in stem.parent.children())
    return [] if has_kin or any(file.is_ignored or file.is_outside for file in files) else files


def _lost_in_python(symbol: Symbol) -> Sequence[File]:
    """For a name that is imported from a module of the project that is not there, the files that this could be."""
    if symbol.kind != "external" or not (statement := symbol.place):
        return ()
    faults = (each for each in import_problems(symbol.files[-1]) if each.at.document is statement.document)
    here = (each for each in faults if isinstance(each.at, Place) and each.at.line == statement.line)
    return next((each.because for each in here if not each.subject), ())


class CodeName:
    """One string that names code. Its spans are offsets into that string, for `Node.within`."""

    def __init__(self, node: Node, slot: Slot, roots: Sequence[File], *, in_js_project: bool) -> None:
        self.node, self.slot, self.roots = node, slot, roots
        self.folder = roots[0]
        self.resolver = Resolver(roots, _INSTALLED)
        self.text = text = node.text or ""
        self.is_js = in_js_project or is_js(text.partition(":")[0])
        where, self.separator, self.name = text.rpartition(":") if ":" in text else (text, "", "")
        if slot.separator == "." and not self.separator and not re.search(slot.file_mark, text):
            where, self.separator, self.name = text.rpartition(".") if "." in text else (text, "", "")
        self.where = where
        self.where_span: Span = (0, len(where))
        self.name_span: Span = (len(text) - len(self.name), len(text))
        self.is_read_as_file = self.is_js or bool(re.search(slot.file_mark, where))
        self.is_path = self.is_read_as_file or where.endswith(".py") or "\\" in where
        """Whether its author means a file, even if the loader will take it for a module."""

    @cached_property
    def sought(self) -> list[File]:
        """The files that `where` may stand for, whether or not they exist."""
        if self.is_path:
            path = self.where.replace("\\", "/")
            return [] if is_absolute(path) or not path else [self.folder.join(path)]
        if not all(map(str.isidentifier, self.where.replace("-", "_").split("."))):
            return []
        stem = self.where.replace(".", "/")
        return [root.join(stem + ending) for root in self.roots for ending in ("/__init__.py", ".py")]

    @cached_property
    def is_generated(self) -> bool:
        """Whether it is the output of a build, which may be missing or stale."""
        if not self.is_js or not self.sought:
            return False
        file, path = self.sought[0], posixpath.normpath(self.where)
        out_dirs = re.findall(r'"outDir"\s*:\s*"([^"]+)"', self.folder.join("tsconfig.json").text)
        is_in_output = any(path.startswith(posixpath.normpath(each) + "/") for each in out_dirs)
        is_in_output = is_in_output or not _BUILD_FOLDERS.isdisjoint(path.split("/")[:-1])
        return "node_modules/" in path or (file.suffix in _COMPILED and (is_in_output or file.is_ignored))

    @cached_property
    def file(self) -> File | None:
        """The source that it refers to. Of several modules, the one that has the name."""
        found = [] if self.is_generated else [file for file in self.sought if file.is_file]
        if len(found) > 1:
            found.sort(key=lambda file: self._find(file, self.name).kind == "absent")
        return next((file for file in found if self.is_js or file.suffix == ".py"), None)

    @cached_property
    def package(self) -> File | None:
        """For a module that is not there, the project's innermost package that would hold it."""
        words = self.where.split(".")
        outer = (".".join(words[:count]) for count in range(len(words) - 1, 0, -1))
        found = (module_below(root, dotted) for dotted in outer for root in self.roots) if self.sought else ()
        return next((file.parent for file in found if file and file.name == "__init__.py"), None)

    def _find(self, file: File, name: str) -> Symbol:
        return self.resolver.exported(file, name, by_getattr=self.slot.by_getattr)

    @cached_property
    def symbol(self) -> Symbol | None:
        """The Python symbol that it refers to."""
        return self._find(self.file, self.name) if self.file and self.name and not self.is_js else None

    @cached_property
    def value(self) -> PythonNode | None:
        """The Python value that it most likely refers to."""
        return exported_value(self.file, self.name) if self.file and self.symbol else None

    @cached_property
    def lookup(self) -> Lookup | None:
        if self.file and self.is_js and (self.separator or self.slot.kind != "graph"):
            found = exports.find_export(self.file, self.name or "default")
            place, lost = found.export and found.export.place, _lost_in_js(found.file, found.unread)
            return Lookup(found.file, found.name, place, found.is_absent, [*found.consulted, *lost], lost)
        if symbol := self.symbol:
            lost = list(_lost_in_python(symbol))
            consulted = [*symbol.consulted, *lost]
            return Lookup(symbol.files[-1], symbol.name, symbol.place, symbol.kind == "absent", consulted, lost)
        return None

    @cached_property
    def typescript(self) -> TypeScriptCode | None:
        """The code of a TypeScript graph."""
        if not (self.is_js and self.slot.kind == "graph" and self.lookup and self.lookup.place):
            return None
        from deflint_rules.langgraph.analysis.graphs.typescript import TypeScriptCode

        return TypeScriptCode(self.lookup.file, self.lookup.name)

    @cached_property
    def names(self) -> list[str]:
        """The names that its file offers."""
        if self.file is None:
            return []
        return exports.exported_names(self.file) if self.is_js else self.resolver.names(self.file)

    @cached_property
    def possible_names(self) -> list[str]:
        """Those of `names` that are the project's own, and not certainly of the wrong kind."""
        if self.is_js or not self.file:
            return self.names
        symbols = {name: self._find(self.file, name) for name in self.names}
        return [
            name for name, each in symbols.items() if each.kind != "external" and not values.misfit(each, self.slot)
        ]

    @cached_property
    def fitting_names(self) -> list[str]:
        """Those of `names` that look like what this key wants. For a graph, the compiled ones if there are any."""
        kind, file = self.slot.kind, self.file
        if file is None:
            return []
        if self.is_js:
            found = {name: exports.find_export(file, name).export for name in self.names}
            return [name for name, export in found.items() if export and values.js_kind(export.value) == kind]
        calls = {name: values.making_call(exported_value(file, name)) for name in self.names}
        fitting = {name: call for name, call in calls.items() if call and values.python_kind(call) == kind}
        return (
            [name for name, call in fitting.items() if values.makes_a_graph(call)]
            or [*fitting]
            or self._factories(file)
        )

    def _factories(self, file: File) -> list[str]:
        """The functions of a Python module that return what this key wants."""
        functions = ((name, function_of(value)) for name in self.names if (value := exported_value(file, name)))
        results = ((name, each) for name, function in functions if function for each in function.returns)
        made = (
            name
            for name, each in results
            if (call := values.making_call(each)) and values.python_kind(call) == self.slot.kind
        )
        return list(dict.fromkeys(made)) if self.slot.is_called else []

    @property
    def consulted(self) -> list[File]:
        """The files whose content or absence decides what it refers to."""
        behind = self.typescript.files if self.typescript else ()
        return [*self.sought, *(self.lookup.consulted if self.lookup else ()), *behind]
