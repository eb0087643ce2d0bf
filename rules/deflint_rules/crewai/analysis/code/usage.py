"""How a crew class uses the entries of one of its two files."""

from __future__ import annotations

import ast
from typing import NamedTuple

from deflint.api import Place
from deflint_rules.crewai.analysis.code.classes import CrewClass
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.code.modules import Scope, is_none, literal
from deflint_rules.crewai.data import AGENTS, TASKS

CONSTRUCTORS = {AGENTS: ("Agent",), TASKS: ("Task", "ConditionalTask")}


class Lookup(NamedTuple):
    """A literal key in square brackets: it raises if the key is absent."""

    member: Member
    at: ast.expr
    entry: str
    key: str | None = None
    """For a key inside the entry."""

    @property
    def place(self) -> Place:
        return self.member.module.place(self.at)


class Build(NamedTuple):
    """A call of `Agent` or `Task`."""

    member: Member
    call: ast.Call
    entry: str | None = None
    """The entry that goes straight into it."""
    is_spread: bool = False
    """Whether the entry is given with `**`, not `config=`."""

    @property
    def keywords(self) -> dict[str, ast.expr]:
        """Those that win over the entry."""
        return {given.arg: given.value for given in self.call.keywords if given.arg and not is_none(given.value)}

    @property
    def place(self) -> Place:
        return self.member.module.place(self.call.func)


class Usage:
    def __init__(self, crew: CrewClass, kind: str) -> None:
        self._kind = kind
        self.lookups: list[Lookup] = []
        self.builds: dict[str, list[Build]] = {}
        self.named: set[str] = set()
        """Every entry that the code asks for by name."""
        self.tested: set[str] = set()
        """Names and keys that it first looks for with `in`."""
        self.escaped: set[str | None] = set()
        """Entries that other code gets hold of, and so may edit. None stands for any entry."""
        self.is_computed = False
        """Whether it may use entries that it does not name."""
        self.is_replaced = False
        """Whether it may put other content in place of the file's."""
        self.set_in_init: list[tuple[Member, ast.Attribute]] = []
        for member in (*crew.members.values(), *crew.hidden_members):
            for node in member.attributes:
                if node.attr == f"{kind}_config" and member.scope:
                    self._config(member, member.scope, node)
        self.is_computed |= not self.named or self.is_replaced

    def is_editable(self, entry: object) -> bool:
        return self.is_replaced or entry in self.escaped or None in self.escaped

    def _config(self, member: Member, scope: Scope, node: ast.Attribute) -> None:
        if member.name == "__init__":  # It runs before the files are loaded.
            self.is_computed = True
            if isinstance(node.ctx, ast.Store):
                self.set_in_init.append((member, node))
                self.is_replaced |= any(member.attribute_of_self(call.func) for call in member.calls)
        elif isinstance(node.ctx, ast.Store) or not member.attribute_of_self(node):
            self.is_replaced = True
        else:
            for value, parent in scope.sinks(node):
                self._whole(member, scope, value, parent)

    def _whole(self, member: Member, scope: Scope, value: ast.AST, parent: ast.AST) -> None:
        if read := _read_of(scope, value, parent):
            result, key = read
            name = literal(key)
            if name is None:
                self.is_computed = True
            else:
                self.named.add(name)
                self.lookups += [Lookup(member, key, name)] * isinstance(result, ast.Subscript)
            for entry, user in scope.sinks(result):
                self._entry(member, scope, name, entry, user)
        elif isinstance(parent, ast.Compare):
            self.tested.add(literal(parent.left) or "")
        elif isinstance(parent, ast.For | ast.comprehension) or getattr(parent, "attr", "") in (
            "items",
            "values",
            "keys",
        ):
            self.is_computed = True
            self.escaped.add(None)
        elif not _only_looks(parent):
            self.is_replaced = True

    def _entry(self, member: Member, scope: Scope, name: str | None, value: ast.AST, parent: ast.AST) -> None:
        call = scope.parents.get(parent)
        if isinstance(parent, ast.keyword) and parent.arg in ("config", None) and isinstance(call, ast.Call):
            is_alone = all(given is parent or given.arg not in ("config", None) for given in call.keywords)
            if is_alone and member.module.from_crewai(call.func) in CONSTRUCTORS[self._kind]:
                if name is not None:
                    self.builds.setdefault(name, []).append(Build(member, call, name, parent.arg is None))
                return
        if read := _read_of(scope, value, parent):
            if name is not None and isinstance(read[0], ast.Subscript) and (key := literal(read[1])):
                self.lookups.append(Lookup(member, read[1], name, key))
        elif isinstance(parent, ast.Compare):
            self.tested.add(literal(parent.left) or "")
        elif not _only_looks(parent):
            self.escaped.add(name)


def _read_of(scope: Scope, value: ast.AST, parent: ast.AST) -> tuple[ast.AST, ast.expr] | None:
    """The whole expression and the key, in `value[key]` or `value.get(key)`."""
    if isinstance(parent, ast.Subscript) and parent.value is value and isinstance(parent.ctx, ast.Load):
        return parent, parent.slice
    call = scope.parents.get(parent)
    if isinstance(parent, ast.Attribute) and parent.attr == "get" and isinstance(call, ast.Call) and call.args:
        return call, call.args[0]
    return None


def _only_looks(parent: ast.AST) -> bool:
    is_builtin = isinstance(parent, ast.Call) and getattr(parent.func, "id", "") in ("print", "isinstance", "len")
    return is_builtin or isinstance(parent, ast.FormattedValue | ast.If | ast.UnaryOp | ast.Assert)
