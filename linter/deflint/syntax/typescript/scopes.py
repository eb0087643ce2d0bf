"""What each name in a file stands for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from deflint.base import limits
from deflint.syntax.trees import SyntaxTree

FUNCTIONS = frozenset(
    {
        *("arrow_function", "function_expression", "function_declaration", "method_definition"),
        *("generator_function", "generator_function_declaration"),
    }
)
BLOCKS = frozenset({"statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body"})
_PATTERN_PARTS = {"pair_pattern": "value", "assignment_pattern": "left", "object_assignment_pattern": "left"}
_PATTERN_LISTS = ("object_pattern", "array_pattern", "rest_pattern")
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")


class Imported(NamedTuple):
    """Something from another module, by its name there: `import * as m from "x"` makes `m.a.b` ("x", ("a", "b"))."""

    module: str
    names: tuple[str, ...]


class Binding:
    __slots__ = ("handed_to", "imported", "value")

    def __init__(self, value: Node | None = None, imported: Imported | None = None) -> None:
        self.value = value
        """The expression that it is declared with, unless it is assigned again."""
        self.imported = imported
        self.handed_to: set[Imported | None] = set()
        """What may change its content: imported functions, and None for anything else."""


class LexicalScope:
    __slots__ = ("function", "names", "parent")

    def __init__(self, parent: LexicalScope | None = None, is_function: bool = False) -> None:
        self.parent = parent
        self.function: LexicalScope | None = self if is_function else parent and parent.function
        self.names: dict[str, Binding] = {}

    def declare(self, name: str, binding: Binding) -> None:
        earlier = self.names.get(name)
        if earlier is None:
            self.names[name] = binding
        elif binding.imported is None or binding.imported != earlier.imported:
            self.names[name] = Binding()

    def find(self, name: str) -> Binding | None:
        """A name's binding. None for a global."""
        scope: LexicalScope | None = self
        for _ in range(limits.MAX_DEPTH):
            if scope is None:
                return None
            if name in scope.names:
                return scope.names[name]
            scope = scope.parent
        return Binding()


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def bound_names(pattern: Node | None) -> Iterator[Node]:
    """The identifiers that a name or a destructuring pattern declares."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node is None:
            continue
        if node.type in _NAMES:
            yield node
        elif node.type in _PATTERN_PARTS:
            pending.append(node.child_by_field_name(_PATTERN_PARTS[node.type]))
        elif node.type in _PATTERN_LISTS:
            pending += node.named_children


def imports_in(tree: SyntaxTree, statement: Node) -> Iterator[tuple[str, Imported]]:
    """Each local name that an import statement declares."""
    for clause in parts(statement):
        source = statement.child_by_field_name("source") or clause.child_by_field_name("source")
        module = tree.source(source)[1:-1] if source else ""
        for part in parts(clause) if clause.type in ("import_clause", "import_require_clause") else ():
            if part.type == "identifier":
                yield tree.source(part), Imported(module, ("default",) if clause.type == "import_clause" else ())
            elif part.type == "namespace_import":
                yield from ((tree.source(name), Imported(module, ())) for name in parts(part))
            elif part.type == "named_imports":
                for specifier in parts(part):
                    if name := specifier.child_by_field_name("name"):
                        local = specifier.child_by_field_name("alias") or name
                        yield tree.source(local), Imported(module, (tree.source(name).strip("\"'"),))


def split_path(node: Node) -> tuple[Node, list[Node]]:
    """`a.b[c]` as `a`, and the steps that follow it."""
    steps: list[Node] = []
    while node.type in ("member_expression", "subscript_expression", "nested_identifier", "nested_type_identifier"):
        children = parts(node)
        if len(children) < 2 or len(steps) == limits.MAX_DEPTH:
            break
        node = children[0]
        steps.append(children[-1])
    return node, steps[::-1]


def unwrapped(node: Node) -> Node | None:
    """What is inside brackets or a type assertion, if the node is one."""
    if node.type in ("as_expression", "satisfies_expression", "parenthesized_expression", "non_null_expression"):
        return next(iter(parts(node)), None)
    return next(reversed(parts(node)), None) if node.type == "type_assertion" else None
