"""A Python module: where its names come from, and how values move through one of its functions."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from deflint.api import File, Place, python_module, python_place
from deflint_rules.common.python.symbols import Python, attribute_path

Function = ast.FunctionDef | ast.AsyncFunctionDef

_BRANCHES = (
    *(ast.If, ast.IfExp, ast.BoolOp, ast.Try, ast.TryStar, ast.Match, ast.While, ast.For, ast.AsyncFor),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda, ast.FunctionDef, ast.AsyncFunctionDef),
)
_LONGEST_CHAIN = 20
PYTHON_PATHS = Python(lambda file: [root for up in file.ancestors() for root in (up, up.join("src"))], is_hopeful=True)


def literal(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def assigned_name(statement: ast.AST) -> str | None:
    """The name in `name = value` or `name: Type = value`."""
    target = None
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        target = statement.targets[0]
    elif isinstance(statement, ast.AnnAssign) and statement.value:
        target = statement.target
    return target.id if isinstance(target, ast.Name) else None


def statements(tree: ast.AST) -> Iterator[ast.AST]:
    """Every statement at any depth, in source order. Much quicker than `ast.walk`."""
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        for field in ("finalbody", "orelse", "handlers", "cases", "body"):
            pending += reversed(getattr(node, field, ()))


class Scope:
    """A function or a module, with all that is nested in it."""

    def __init__(self, tree: ast.AST) -> None:
        self.tree = tree
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes = [tree]
        for node in self.nodes:  # The list grows as it is walked.
            for child in ast.iter_child_nodes(node):
                self.parents[child] = node
                self.nodes.append(child)
        self.reads: dict[str, list[ast.Name]] = {}
        writes = Counter(node.arg for node in self.nodes if isinstance(node, ast.arg))
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self.reads.setdefault(node.id, []).append(node)
            elif isinstance(node, ast.Name):
                writes[node.id] += 1
        self.written = writes.keys()
        self.values: dict[str, ast.expr] = {
            name: node.value
            for node in self.nodes
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
            if (name := assigned_name(node)) and writes[name] == 1
        }
        """The variables that are assigned exactly once."""

    def value(self, node: ast.expr) -> ast.expr:
        """The expression that a variable stands for."""
        for _ in range(_LONGEST_CHAIN):
            if isinstance(node, ast.Name) and node.id in self.values:
                node = self.values[node.id]
        return node

    def sinks(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Where a value ends up, through variables and `cast`: each last expression with its parent."""
        pending, seen = [node], set()
        while pending:
            parent = self.parents[node := pending.pop()]
            if isinstance(parent, ast.Call) and last_name(parent.func) == "cast" and node in parent.args[1:]:
                pending.append(parent)
            elif (name := assigned_name(parent)) and name in self.values:
                pending += () if name in seen else self.reads.get(name, ())
                seen.add(name)
            else:
                yield node, parent

    def is_conditional(self, node: ast.AST) -> bool:
        """Whether the function can finish without evaluating the node, or can survive its failure."""
        while (parent := self.parents[node]) is not self.tree:
            if isinstance(node := parent, _BRANCHES):
                return True
        return getattr(node, "lineno", 0) > self._first_return

    @cached_property
    def _first_return(self) -> float:
        return min((node.lineno for node in self.returns), default=float("inf"))

    @cached_property
    def returns(self) -> list[ast.Return]:
        """Less those of nested functions."""
        nested = {
            inner
            for node in statements(self.tree)
            if node is not self.tree and isinstance(node, Function)
            for inner in statements(node)
        }
        return [node for node in statements(self.tree) if isinstance(node, ast.Return) and node not in nested]

    def is_only_passed(self, node: ast.expr) -> bool:
        """Whether a value goes nowhere but into keyword arguments, so that nothing edits it on the way."""
        return all(isinstance(user, ast.keyword) for _, user in self.sinks(node))


def last_name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


class Module:
    def __init__(self, file: File, tree: ast.Module) -> None:
        self.file = file
        self.tree = tree
        self.classes: list[ast.ClassDef] = []
        self._origins: dict[str, str] = {}
        for node in statements(tree):
            if isinstance(node, ast.ClassDef):
                self.classes.append(node)
            elif isinstance(node, ast.Import):
                self._origins |= {alias.asname: alias.name for alias in node.names if alias.asname}
            elif isinstance(node, ast.ImportFrom):
                self._note_import(node)
        self._by_name = {node.name: node for node in self.classes}

    def _note_import(self, node: ast.ImportFrom) -> None:
        source = "." * node.level + (f"{node.module}." if node.module else "")
        for alias in node.names:
            if alias.name == "*" and source == "crewai.":
                self._origins |= {name: source + name for name in ("Agent", "Task", "Crew", "Process")}
            elif alias.name == "*" and source == "crewai.project.":
                self._origins["CrewBase"] = source + "CrewBase"
            else:
                self._origins[alias.asname or alias.name] = source + alias.name

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.tree)

    def binds(self, name: str) -> bool:
        """Whether it imports the name, or assigns to it at its top level."""
        return name in self._origins or any(assigned_name(statement) == name for statement in self.tree.body)

    def place(self, node: ast.expr | ast.stmt | ast.keyword) -> Place:
        return python_place(self.file, node)

    def origin(self, node: ast.expr) -> str:
        """The dotted name of what an expression refers to, such as `crewai.project.agent`. Empty if it has none."""
        first, *rest = attribute_path(node)
        return ".".join([self._origins.get(first, first), *rest]) if first else ""

    def from_crewai(self, node: ast.expr) -> str:
        """The name of the thing in the `crewai` package that an expression refers to. Empty for anything else."""
        origin = self.origin(node)
        return origin.rpartition(".")[2] if origin.startswith("crewai.") else ""

    def find_class(
        self, node: ast.expr, earlier_than: ast.ClassDef | None = None
    ) -> tuple[Module, ast.ClassDef] | None:
        """The class that an expression names, here or in a module of the project that is imported."""
        source, dot, name = self.origin(node).rpartition(".")
        if not dot:
            found = self._by_name.get(name)
            return (self, found) if found and found is not earlier_than else None
        file = PYTHON_PATHS.module(source if source.strip(".") else source + dot, self.file)
        symbol = PYTHON_PATHS.lookup(file.real, name) if file else None
        if symbol and isinstance(symbol.definition, ast.ClassDef) and (module := module_of(symbol.files[-1])):
            return module, symbol.definition
        return None


def module_of(file: File) -> Module | None:
    """None if the file does not parse."""
    return file.real.derive(_read)


def _read(file: File) -> Module | None:
    tree = python_module(file)
    return Module(file, tree) if tree else None
