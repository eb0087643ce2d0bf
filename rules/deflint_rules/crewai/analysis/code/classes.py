"""A `@CrewBase` class: its members, inherited ones included, and the files that it loads."""

from __future__ import annotations

import ast
import re
from functools import cached_property
from typing import NamedTuple

from deflint.api import File, Place
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.code.modules import Function, Module, assigned_name, last_name, literal, module_of
from deflint_rules.crewai.analysis.code.paths import evaluate_path
from deflint_rules.crewai.data import KINDS
from deflint_rules.crewai.data.vendor import MARKS

_EMPTY_BASES = ("object", "abc.ABC", "typing.Generic")
_MAX_BASES = 50
_LOADER_INTERNALS = (
    r"original_(?:agents|tasks)_config_path|\.base_directory\s*=|\.(?:load_yaml|load_configurations|_load_config)\s*="
)
_ADDS_MEMBERS = r"\bsetattr\(|\b__getattr__\b|\b__dict__\b|\b(?:locals|vars)\(\)"


class ConfigPath(NamedTuple):
    """What `agents_config` or `tasks_config` comes to."""

    file: File | None
    """None if it is unknown, or no path at all."""
    attribute: Member | None = None
    """None for the default path."""
    is_string: bool = True
    """False only if it is certainly something else, which CrewAI answers with an empty config."""


class CrewClass:
    def __init__(self, module: Module, node: ast.ClassDef, decorator: ast.expr) -> None:
        self.module = module
        self.node = node
        self.name = node.name
        self.members: dict[str, Member] = {}
        self.hidden_members: list[Member] = []
        """Overridden ones, which `super()` can still reach."""
        self.files = [module.file]
        self.lineage: list[tuple[File, ast.ClassDef]] = []
        """The class, then the bases that can be found."""
        self.loads_as_usual = bool(module.from_crewai(decorator)) and len(node.decorator_list) == 1
        """Whether nothing unseen can change which files it loads, or how."""
        self._gather()
        self.loads_as_usual &= not any(file.derive(_touches_loader) for file in self.files)
        self.paths = {kind: self._path(kind) for kind in KINDS}

    def _gather(self) -> None:
        pending, seen = [(self.module, self.node)], set()
        while pending:
            module, node = pending.pop()
            if node in seen:
                continue
            seen.add(node)
            self.lineage.append((module.file, node))
            for name, member in self._members_of(module, node).items():
                if self.members.setdefault(name, member) is not member:
                    self.hidden_members.append(member)
            for base in reversed(node.bases):
                base = base.value if isinstance(base, ast.Subscript) else base
                if len(seen) < _MAX_BASES and (found := module.find_class(base, earlier_than=node)):
                    pending.append(found)
                    self.files += [found[0].file] * (found[0].file not in self.files)
                elif module.origin(base) not in _EMPTY_BASES:
                    self.loads_as_usual = False

    def _members_of(self, module: Module, node: ast.ClassDef) -> dict[str, Member]:
        members = {}
        for statement in node.body:
            name = statement.name if isinstance(statement, Function | ast.ClassDef) else assigned_name(statement)
            if name:
                members[name] = Member(name, module, statement, is_own=node is self.node)
            elif not isinstance(statement, ast.Pass | ast.AnnAssign | ast.Expr | ast.Import | ast.ImportFrom):
                self.loads_as_usual = False
        return members

    def _path(self, kind: str) -> ConfigPath:
        folder, attribute = self.module.file.parent, self.members.get(f"{kind}_config")
        if attribute is None:
            return ConfigPath(folder.join(f"config/{kind}.yaml"))
        value = getattr(attribute.node, "value", None)
        if isinstance(value, ast.expr) and (path := evaluate_path(attribute.module, value)):
            # A backslash separates folders on Windows, where such a crew works.
            return ConfigPath(folder.join(path.text.replace("\\", "/")), attribute, path.is_string)
        return ConfigPath(None, attribute, not isinstance(value, ast.Constant | ast.Dict | ast.List))

    def annotated_path(self, kind: str) -> ast.AnnAssign | None:
        """The slip `agents_config: "team.yaml"`, which assigns nothing, unless it names the file in use anyway."""
        for node in self.node.body:
            if isinstance(node, ast.AnnAssign) and not node.value and last_name(node.target) == f"{kind}_config":
                text = literal(node.annotation) or ""
                if text.endswith((".yaml", ".yml")) and self.module.file.parent.join(text) != self.paths[kind].file:
                    return node
        return None

    @property
    def place(self) -> Place:
        return self.module.place(self.node)

    @cached_property
    def shows_all_members(self) -> bool:
        if not self.loads_as_usual or len(self.files) > 1 or self.module.file.derive(_adds_members):
            return False
        if self.name in self.module.file.derive(_patched_names):
            return False
        setup = self.members.get("__init__")
        return not (setup and any(setup.module.from_crewai(call.func) in MARKS for call in setup.calls))

    def mentions(self, attribute: str) -> list[ast.Attribute]:
        """Each `x.attribute` in its methods, but for `__init__`, after which CrewAI sets its own attributes."""
        return self._mentions.get(attribute, [])

    @cached_property
    def _mentions(self) -> dict[str, list[ast.Attribute]]:
        found: dict[str, list[ast.Attribute]] = {}
        for member in self.members.values():
            for node in member.attributes if member.name != "__init__" else ():
                found.setdefault(node.attr, []).append(node)
        return found

    def sets(self, attribute: str, *others: File) -> bool:
        """Whether its files, or these others, assign to an attribute of this name."""
        return any(attribute in file.derive(_set_attributes) for file in (*self.files, *others))

    def marked(self, mark: str) -> list[Member]:
        return [member for member in self.members.values() if mark in member.marks]


def _touches_loader(file: File) -> bool:
    return re.search(_LOADER_INTERNALS, file.text) is not None


def _adds_members(file: File) -> bool:
    return re.search(_ADDS_MEMBERS, file.text) is not None


def _set_attributes(file: File) -> set[str]:
    return set(re.findall(r"\.(\w++)[ \t]*+(?::[\w.\[\], |]++)?=(?!=)", file.text))


def _patched_names(file: File) -> set[str]:
    """The names before the dot in each `Name.attribute = ...`."""
    return set(re.findall(r"(?m)^[ \t]*+(\w++)\.\w++[ \t]*=(?!=)", file.text))


def classes_in(file: File) -> list[CrewClass]:
    return file.real.derive(_read_classes)


def _read_classes(file: File) -> list[CrewClass]:
    module = module_of(file)
    if module is None:
        return []
    return [
        CrewClass(module, node, decorator)
        for node in module.classes
        for decorator in node.decorator_list
        if "CrewBase" in (last_name(decorator), module.from_crewai(decorator))
    ]
