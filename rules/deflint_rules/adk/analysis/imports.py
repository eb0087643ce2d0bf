"""Where a dotted path in an agent file leads. Imports start from the parent of the agent's folder."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from deflint.api import File
from deflint_rules.adk.analysis.outline import Code
from deflint_rules.adk.data.blocked import blocked_part
from deflint_rules.common.python.imports import module_below
from deflint_rules.common.python.nodes import PythonNode, exported_value
from deflint_rules.common.python.resolve import Resolver, Symbol


class Found(NamedTuple):
    symbol: Symbol
    is_certain: bool
    """False if the module was found from a folder that is only perhaps on the import path."""


def is_well_formed(dotted: str) -> bool:
    module, _, name = dotted.rpartition(".")
    return name.isidentifier() and all(part and not set(part) & set("/\\: \0\n") for part in module.split("."))


class Imports:
    def __init__(self, file: File, root_folders: Sequence[File]) -> None:
        """`root_folders` hold the entry points that load the file."""
        self.file = file
        self.root_folders = root_folders
        self.resolver = Resolver([root.parent for root in root_folders if not root.parent.is_outside], ["google"])
        self._found: dict[str, Found | None] = {}

    def is_relative(self, code: Code) -> bool:
        return code.may_be_relative and (code.node.text or "").startswith(".")

    def dotted(self, code: Code) -> str:
        """The path with a leading dot spelt out, where one is allowed."""
        return (self.file.parent.name if self.is_relative(code) else "") + (code.node.text or "")

    def blocked(self, code: Code) -> str | None:
        is_named_by_clone = self.is_relative(code) and self.file.parent.parent.is_outside
        return None if is_named_by_clone else blocked_part(self.dotted(code))

    def find(self, code: Code) -> Found | None:
        dotted = self.dotted(code)
        if not is_well_formed(dotted) or self.blocked(code):
            return None
        if dotted not in self._found:
            self._found[dotted] = self._find(dotted)
        return self._found[dotted]

    def symbol(self, code: Code) -> Symbol:
        found = self.find(code)
        return found.symbol if found and found.is_certain else Symbol("unknown", "", ())

    def value(self, code: Code | None) -> PythonNode | None:
        """What the path leads to, as far as the project's Python shows."""
        symbol = self.symbol(code) if code else None
        is_seen = symbol and symbol.files and symbol.files[0].is_file
        return (
            exported_value(symbol.files[0], self.dotted(code).rpartition(".")[2])
            if code and symbol and is_seen
            else None
        )

    def _find(self, dotted: str) -> Found | None:
        path, _, name = dotted.rpartition(".")
        if path.startswith("google."):
            return None
        for root in self.root_folders:
            if module := self._module_for(root, path):
                # A bare folder beside the agent's may be data that shares its name with an installed package.
                is_own = not module.is_folder or root in (module, *module.ancestors())
                return Found(self.resolver.exported(module, name), is_certain=True) if is_own else None
        for folder in self.root_folders[0].ancestors()[1:]:
            for start in (folder, folder.join("src")):
                if (module := module_below(start, path)) and not module.is_folder:
                    return Found(self.resolver.exported(module, name), is_certain=False)
        top, rest = self.file.ancestors()[-1], path.partition(".")[2]
        if rest and top.join("__init__.py").is_file and (module := module_below(top, rest)) and module.is_file:
            return Found(self.resolver.exported(module, name), is_certain=False)  # The whole repository is a package.
        return None

    def _module_for(self, root: File, path: str) -> File | None:
        if not root.parent.is_outside:
            return module_below(root.parent, path)
        # The agent is the whole repository, so its package is called whatever the clone is.
        first, _, rest = path.partition(".")
        if module_below(root, path) and first != root.name:
            return None
        if rest:
            return module if (module := module_below(root, rest)) and (first == root.name or module.is_file) else None
        return module_below(root, "") if first == root.name else None

    def inside(self, path: str) -> tuple[File, File] | None:
        """A module that is found only from within the agent's folder, and the folder that it is found from."""
        for folder in dict.fromkeys([*self.root_folders, self.file.parent]):
            if (module := module_below(folder, path)) and module.is_file:
                return module, folder
        return None

    def package_path(self, folder: File) -> str | None:
        """The dotted path of a folder in the agent's, unless that depends on the name of the clone."""
        root = next((root for root in self.root_folders if root in (folder, *folder.ancestors())), None)
        if root is None or root.parent.is_outside:
            return None
        above = folder.ancestors()
        return ".".join(each.name for each in reversed([folder, *above[: above.index(root.parent)]]))
