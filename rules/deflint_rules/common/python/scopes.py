"""One pass over a module: its scopes, what binds each name, and the branches that a node lies in."""

from __future__ import annotations

import ast
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple, get_args

from deflint.api import PYTHON, File, Place, Span, python_module

FunctionDef = ast.FunctionDef | ast.AsyncFunctionDef
Callable = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Loop = ast.For | ast.AsyncFor | ast.While
Try = ast.Try | ast.TryStar

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = frozenset((*_DEFINITIONS, ast.Lambda))
_BRANCHING = frozenset(get_args(Try | Loop | Comprehension | ast.If | ast.Match | ast.IfExp | ast.BoolOp))
_CAPTURES = (ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
_LEAVES = frozenset((ast.Name, ast.Constant, ast.alias))
_MIXED_LISTS = ("keys", "kw_defaults", "names", "kwd_attrs")
_PLAIN_FIELDS = ("ctx", "op", "ops", "attr", "arg", "type_comment", "module", "level")
_WHOLE_STATEMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.NamedExpr)


class Branch(NamedTuple):
    """A construct that may keep a node from running, or catch its failure."""

    construct: ast.AST
    side: object
    """True for the body and False for the `else`. In a `match` or an `except`, the clause."""


_Around = tuple["Scope", tuple[Branch, ...]]


class Scope:
    """A module, a class body, a function or a lambda."""

    def __init__(self, module: Module, tree: ast.AST) -> None:
        self.module = module
        self.tree = tree
        self.parent = None if tree is module.tree else module.scope_of(tree)
        self.is_class = isinstance(tree, ast.ClassDef)
        self.bindings: dict[str, list[ast.AST]] = {}
        """The names, aliases, parameters and definitions that bind each name, in the order in which they do."""
        self.outer_names: set[str] = set()
        """Those declared `global` or `nonlocal`."""
        self.set_from_inside: dict[str, list[ast.AST]] = {}
        """The bindings in inner scopes that reach this one through such a declaration."""

    def owner(self, name: str) -> Scope:
        """The scope whose variable a name is, seen from this one."""
        scope = self
        while scope.parent and not (name in scope.bindings and (scope is self or not scope.is_class)):
            scope = scope.parent
        return scope

    def reaching(self, name: str, use: ast.AST | None) -> list[ast.AST]:
        """The bindings that may hold at a node of this scope, or at its end after an import, the last first."""
        module, bindings = self.module, self.bindings.get(name)
        if not bindings:
            return []
        here, found = module.branches(use) if use else (), list[ast.AST]()
        count = bisect_right(bindings, start_of(use), key=module.bound_at.__getitem__) if use else len(bindings)
        for index in range(count - 1, -1, -1):
            there: tuple[Branch, ...] | None = module.branches(binding := bindings[index])
            there = there if use or not there else _on_import(there)
            if there is None or (there and _exclude_each_other(here, there)):
                continue
            if type(getattr(binding, "ctx", None)) is not ast.Del:
                found.append(binding)
            if module.always_precedes(there, here):
                here = here[len(there) :]  # Only a loop below this binding can bring a later one round.
                break
        if loops := here and {branch for branch in here if isinstance(branch.construct, Loop)}:
            found += (later for later in bindings[count:] if loops.intersection(module.branches(later)))
        return found


class Module:
    """A Python file's tree, indexed. One that does not parse is empty and dynamic."""

    def __init__(self, file: File) -> None:
        self.file, self.document = file, file.read(PYTHON)
        tree = python_module(file)
        self.tree = tree or ast.Module([], [])
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes: dict[type, list[Any]] = defaultdict(list)
        """By class."""
        self.kept: dict[object, Any] = {}
        """For what other modules work out about this one."""
        self._scopes: dict[ast.AST, Scope] = {}
        self.bound_at: dict[ast.AST, tuple[int, int]] = {}
        """Where each binding takes effect."""
        self._bindings: dict[tuple[str, ast.AST], list[ast.AST]] = {}
        self._reads: dict[str, dict[ast.AST, list[tuple[ast.Name, bool]]]] = {}
        self._loop_names: dict[tuple[ast.AST, str], ast.Name] = {}
        self.reads: dict[str, list[ast.Name]] = defaultdict(list)
        self.top = self.scope(self.tree)
        self._outermost: _Around = self.top, ()
        self._around: dict[ast.AST, _Around] = {}
        """Only for the nodes in a definition or a branch, since a table of data at the top can be huge."""
        self._index()
        self._bind()
        self.is_dynamic = tree is None or self._reaches_namespace()
        """Whether it may have names that cannot be seen, since code can write to its namespace."""

    def _index(self) -> None:
        parents, nodes, around = self.parents, self.nodes, self._around
        pending: list[ast.AST] = [self.tree]
        for node in pending:  # The list grows as it is walked.
            nodes[kind := type(node)].append(node)
            if kind in _LEAVES:
                continue
            here, is_plain = around.get(node), kind not in _SCOPES and kind not in _BRANCHING
            pending += (children := _children(node))
            for child in children:
                parents[child] = node
                if here or not is_plain:
                    around[child] = here if here and is_plain else self._entered(node, child)

    def _entered(self, parent: ast.AST, child: ast.AST) -> _Around:
        scope, branches = here = self._around.get(parent, self._outermost)
        if type(parent) in _SCOPES:
            return (self.scope(parent), ()) if _opens(parent, child) else here
        return here if (side := _side(parent, child)) is None else (scope, (*branches, Branch(parent, side)))

    def _bind(self) -> None:
        for declaration in self.all(ast.Global, ast.Nonlocal):
            self.scope_of(declaration).outer_names.update(declaration.names)
        bound: list[tuple[str, ast.AST]] = [
            (node.name, node) for node in self.all(*_DEFINITIONS, *_CAPTURES) if node.name
        ]
        bound += ((node.asname or node.name.partition(".")[0], node) for node in self.nodes[ast.alias])
        bound += ((node.arg, node) for node in self.nodes[ast.arg])
        for name in self.nodes[ast.Name]:
            if type(name.ctx) is ast.Load:
                self.reads[name.id].append(name)
            elif isinstance(holder := self.holder(name), ast.comprehension):
                self._loop_names[self.parents[holder], name.id] = name
                self.bound_at[name] = end_of(self.end)  # It hides whatever a star import brings.
            elif not (isinstance(holder, ast.AnnAssign) and holder.value is None):
                bound.append((name.id, name))
        shared = []
        self.bound_at |= {node: self._takes_effect(node) for _, node in bound}
        for name, node in sorted(bound, key=lambda pair: self.bound_at[pair[1]]):
            scope = self.scope(self.parents[self.parents[node]]) if type(node) is ast.arg else self.scope_of(node)
            if name in scope.outer_names and scope.parent:
                shared.append((scope, name, node))
            else:
                scope.bindings.setdefault(name, []).append(node)
        for scope, name, node in shared:
            scope.owner(name).set_from_inside.setdefault(name, []).append(node)

    def _reaches_namespace(self) -> bool:
        """Through `sys.modules`, a module can add to itself or put another in its place."""
        at_top = (node for name in ("vars", "locals", "exec", "setattr") for node in self.reads.get(name, ()))
        return (
            "globals" in self.reads
            or any(dotted(self.parents[node]) == "sys.modules" for node in self.reads.get("sys", ()))
            or any(not isinstance(self.scope_of(node).tree, Callable) for node in at_top)
        )

    @cached_property
    def type_parameters(self) -> set[str]:
        """The words in `def f[T]` and `class C[T]`, which the tree of an older Python lacks."""
        return set(re.findall(r"\w+", " ".join(re.findall(r"\b(?:def|class) +\w+\[(.*)\]", self.file.text))))

    @cached_property
    def first_line(self) -> ast.AST:
        """A node for what is about the whole module."""
        return self._marker(1)

    @cached_property
    def end(self) -> ast.AST:
        """A node at which all of the module has run."""
        return self._marker(2**30)

    def _marker(self, line: int) -> ast.AST:
        node = ast.Pass(lineno=line, col_offset=0, end_lineno=line, end_col_offset=0)
        self.parents[node] = self.tree
        return node

    def all(self, *kinds: type) -> list[Any]:
        return [node for kind in kinds for node in self.nodes.get(kind, ())]

    @cached_property
    def attributes(self) -> dict[str, list[ast.Attribute]]:
        """Each `x.name`, by that name."""
        found = defaultdict(list)
        for node in self.nodes[ast.Attribute]:
            found[node.attr].append(node)
        return found

    @cached_property
    def _by_scope(self) -> dict[tuple[type, Scope], list[Any]]:
        found = defaultdict(list)
        for node in sorted(self.all(ast.Call, ast.Return, ast.Yield, ast.YieldFrom), key=end_of):
            found[type(node), self.scope_of(node)].append(node)
        return found

    def inside(self, scope: Scope, kind: type) -> list[Any]:
        """The calls, returns or yields of one scope, in order."""
        return self._by_scope.get((kind, scope), [])

    def scope(self, tree: ast.AST) -> Scope:
        """The scope that a definition opens."""
        return self._scopes.get(tree) or self._scopes.setdefault(tree, Scope(self, tree))

    def scope_of(self, node: ast.AST) -> Scope:
        """The scope in which a node is evaluated."""
        return self._around.get(node, self._outermost)[0]

    def holder(self, target: ast.AST) -> ast.AST:
        """The assignment, loop or the like that binds a target, which may be among several."""
        while isinstance(holder := self.parents[target], ast.Tuple | ast.List | ast.Starred):
            target = holder
        return holder

    def _takes_effect(self, binding: ast.AST) -> tuple[int, int]:
        if type(binding) is ast.Name and isinstance(holder := self.holder(binding), _WHOLE_STATEMENTS):
            return end_of(holder)
        return start_of(binding) if isinstance(binding, _CAPTURES) else end_of(binding)

    def bindings_of(self, name: str, use: ast.AST) -> list[ast.AST]:
        """All that a name may be bound by where it is used. Empty for a built-in, or one from a star import."""
        if (found := self._bindings.get((name, use))) is None:
            found = self._bindings[name, use] = self._bindings_of(name, use)
        return found

    def reads_by_binding(self, name: str) -> Mapping[ast.AST, list[tuple[ast.Name, bool]]]:
        """For each binding of a name, the reads that it may reach, and whether it is the only one that does."""
        if name not in self._reads:
            found = self._reads[name] = {}
            for read in self.reads.get(name, ()):
                for binding in dict.fromkeys(bindings := self.bindings_of(name, read)):
                    found.setdefault(binding, []).append((read, len(bindings) == 1))
        return self._reads[name]

    def _bindings_of(self, name: str, use: ast.AST) -> list[ast.AST]:
        node = use
        while self._loop_names and not isinstance(node := self.parents[node], ast.stmt):
            if (node, name) in self._loop_names:
                return [self._loop_names[node, name]]
        scope = self.scope_of(use)
        owner = scope.owner(name)
        while scope.is_class and scope.parent and not (scope is owner and scope.reaching(name, use)):
            use, scope = scope.tree, scope.parent  # A class's body runs where the class is defined.
            owner = scope.owner(name)
        found = owner.reaching(name, use) if owner is scope else owner.bindings.get(name, [])[::-1]
        return found + owner.set_from_inside.get(name, [])

    def branches(self, node: ast.AST) -> tuple[Branch, ...]:
        """Those between a node and its scope, the outermost first."""
        return self._around.get(node, self._outermost)[1]

    @staticmethod
    def always_precedes(earlier: tuple[Branch, ...], later: tuple[Branch, ...]) -> bool:
        """Given the branches of two nodes of one scope, whether the earlier has run whenever the later does."""
        return later[: len(earlier)] == earlier

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self.parents.get(node):
            yield (node := parent)

    def span(self, node: ast.AST) -> Span:
        return self._offset(*start_of(node)), self._offset(*end_of(node))

    def _offset(self, line: int, column: int) -> int:
        start = self.document.lines.start(line)
        text = self.document.text[start : start + column]
        return start + (column if text.isascii() else len(text.encode()[:column].decode(errors="ignore")))

    def place(self, node: ast.AST) -> Place:
        """Where a node starts, up to the end of that line at most."""
        start, end = self.span(node)
        return self.document.place(start, min(end, self.document.lines.bounds(start_of(node)[0])[1]))


def module_of(file: File) -> Module:
    return file.real.derive(Module)


def paths_imported_at_top(file: File) -> list[tuple[str, Place]]:
    """The module that each unconditional import names, with its dots, and the place of the statement."""
    module, found = module_of(file), list[tuple[str, Place]]()
    for each in module.tree.body:
        if isinstance(each, ast.Import):
            found += ((alias.name, module.place(each)) for alias in each.names)
        elif isinstance(each, ast.ImportFrom):
            found.append(("." * each.level + (each.module or ""), module.place(each)))
    return found


@cache
def _fields_with_nodes(fields: tuple[str, ...]) -> list[str]:
    return [each for each in fields if each not in _PLAIN_FIELDS]


def _children(node: ast.AST) -> list[ast.AST]:
    found: list[ast.AST] = []
    for field in _fields_with_nodes(node._fields):
        if type(value := getattr(node, field, None)) is list:
            found += [child for child in value if isinstance(child, ast.AST)] if field in _MIXED_LISTS else value
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def walk(top: ast.AST) -> list[ast.AST]:
    """As `ast.walk` without the operators and contexts, and three times as quick."""
    found = [top]
    for node in found:  # The list grows as it is walked.
        found += () if type(node) in _LEAVES else _children(node)
    return found


def start_of(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def end_of(node: Any) -> tuple[int, int]:
    return node.end_lineno, node.end_col_offset


def dotted(node: ast.AST) -> str:
    """`a.b.c` as text. It starts with a dot if the expression does not start with a name."""
    rest = ""
    while isinstance(node, ast.Attribute):
        rest, node = f".{node.attr}{rest}", node.value
    return node.id + rest if isinstance(node, ast.Name) else rest


def is_main_guard(test: ast.AST) -> bool:
    match test:
        case ast.Compare(left, [ast.Eq()], [right]):
            return {getattr(side, "id", getattr(side, "value", "")) for side in (left, right)} == {
                "__name__",
                "__main__",
            }
    return False


def is_type_checking(test: ast.AST) -> bool:
    return dotted(test).rpartition(".")[2] == "TYPE_CHECKING"


def _opens(parent: ast.AST, child: ast.AST) -> bool:
    """Whether the child is in the parent's own scope, which defaults, decorators and bases are not."""
    if type(parent) is ast.Lambda:
        return child is parent.body
    return type(parent) in _DEFINITIONS and isinstance(child, ast.stmt)


def _side(parent: ast.AST, child: ast.AST) -> object:
    """None if the child runs whenever its parent does."""
    if isinstance(child, ast.ExceptHandler | ast.match_case):
        return child
    if isinstance(parent, Try):
        return None if parent.finalbody and start_of(child) >= start_of(parent.finalbody[0]) else True
    if isinstance(parent, ast.If | Loop) and isinstance(child, ast.stmt):
        return not parent.orelse or start_of(child) < start_of(parent.orelse[0])
    if isinstance(parent, ast.IfExp):
        return None if child is parent.test else child is parent.body
    if isinstance(parent, ast.BoolOp):
        return None if child is parent.values[0] else True
    return True if isinstance(parent, Comprehension) and isinstance(child, ast.expr) else None


def _exclude_each_other(one: tuple[Branch, ...], other: tuple[Branch, ...]) -> bool:
    first = next(((a, b) for a, b in zip(one, other, strict=False) if a != b), None)
    return bool(
        first and first[0].construct is first[1].construct and isinstance(first[0].construct, ast.If | ast.Match)
    )


def _on_import(branches: tuple[Branch, ...]) -> tuple[Branch, ...] | None:
    """The branches that stay open when the module is imported. None if one of them is not taken then."""
    guards = [
        branch
        for branch in branches
        if isinstance(test := getattr(branch.construct, "test", None), ast.expr)
        and (is_main_guard(test) or is_type_checking(test))
    ]
    return None if any(guard.side for guard in guards) else tuple(each for each in branches if each not in guards)
