"""One pass over a file: its names, and what it does with the things that it imports."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import tree_sitter_typescript
from tree_sitter import Node

from deflint.base import limits
from deflint.syntax.trees import SyntaxTree
from deflint.syntax.typescript.scopes import (
    BLOCKS,
    FUNCTIONS,
    Binding,
    Imported,
    LexicalScope,
    bound_names,
    imports_in,
    parts,
    split_path,
    unwrapped,
)

if TYPE_CHECKING:
    from deflint.model.document import Document

Form = Literal["call", "typed", "collection", "cast"]

_NAMES = frozenset({"identifier", "type_identifier", "shorthand_property_identifier"})
_LEAVES = frozenset({"string", "number", "comment", "property_identifier", "regex"})
_DECLARATIONS = (
    *("function_declaration", "generator_function_declaration", "class_declaration", "enum_declaration"),
    *("interface_declaration", "type_alias_declaration"),
)
_MUTATORS = ("push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin")
_BEFORE_A_LITERAL = re.compile(rb"((?:\.\w+){0,3})\s*([(=])\s*\{")
_MAX_REPARSED_BYTES = 4 * 2**20


class Use(NamedTuple):
    """An imported name applied to expressions."""

    name: Imported
    form: Form
    """`call`: they are its arguments. `typed`: it is the declared type, or follows `satisfies`. `collection`:
    likewise, as the type of the members of a list or record. `cast`: an export is cast to it with `as`."""
    expressions: Sequence[Node]
    in_function: bool


class Module:
    """A TypeScript file, and what it does with its imports."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.tree = SyntaxTree(document.text, tree_sitter_typescript.language_typescript())
        self.uses: list[Use] = []
        """In source order."""
        self.untyped_exports: list[Node] = []
        """The values of exported constants and of `export default` that have no stated type."""
        self._top = LexicalScope()
        self._scopes: dict[int, LexicalScope] = {}
        self._later: list[tuple[Callable[[Node, LexicalScope], None], Node, LexicalScope]] = []
        self._walk()
        # A name may be used above its declaration, so uses wait until every name is known.
        for step, node, scope in self._later:
            step(node, scope)
        self._later.clear()
        if self.tree.root.has_error:
            self._recover()

    def binding(self, name: Node) -> Binding | None:
        """What an identifier stands for; None for a global."""
        scope = self._scopes.get(name.start_byte)
        return scope.find(self.tree.source(name)) if scope else Binding()

    def imported(self, node: Node | None) -> Imported | None:
        """What a name or a dotted path is, if it starts at an import."""
        if node is None:
            return None
        root, steps = split_path(node)
        binding = self.binding(root) if root.type in _NAMES else None
        if binding is None or binding.imported is None:
            return None
        return Imported(binding.imported.module, (*binding.imported.names, *map(self.tree.source, steps)))

    def _walk(self) -> None:
        steps = {
            "call_expression": self._call,
            "expression_statement": self._statement,
            "variable_declarator": self._typed_constant,
            "satisfies_expression": self._satisfies,
            "export_statement": self._export,
            **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), self._change),
            **dict.fromkeys(("update_expression", "unary_expression"), self._change),
        }
        pending = [(self.tree.root, self._top)]
        while pending:
            node, scope = pending.pop()
            kind = node.type
            if kind in _NAMES:
                self._scopes[node.start_byte] = scope
            else:
                if kind != "pair":
                    scope = self._declare(node, kind, scope)
                if kind in steps:
                    self._later.append((steps[kind], node, scope))
                pending += [(child, scope) for child in reversed(node.named_children) if child.type not in _LEAVES]

    def _declare(self, node: Node, kind: str, scope: LexicalScope) -> LexicalScope:
        """Record the names that a node declares, and give the scope of what is inside it."""
        if kind in _DECLARATIONS:
            self._bind(scope, node.child_by_field_name("name"))
        if kind in FUNCTIONS or kind in BLOCKS:
            scope = LexicalScope(scope, kind in FUNCTIONS)
            self._bind(scope, node.child_by_field_name("parameter") or node.child_by_field_name("left"))
        elif kind in ("required_parameter", "optional_parameter") and scope.function is scope:
            self._bind(scope, node.child_by_field_name("pattern"))
        elif kind == "type_parameter" and scope.function is scope:
            self._bind(scope, node.child_by_field_name("name"))
        elif kind in ("lexical_declaration", "variable_declaration"):
            home = scope if kind == "lexical_declaration" else scope.function or self._top
            for declarator in parts(node):
                name = declarator.child_by_field_name("name")
                is_plain = name is not None and name.type == "identifier"
                self._bind(home, name, declarator.child_by_field_name("value") if is_plain else None)
        elif kind == "import_statement":
            for local, imported in imports_in(self.tree, node):
                self._top.declare(local, Binding(imported=imported))
        return scope

    def _bind(self, scope: LexicalScope, pattern: Node | None, value: Node | None = None) -> None:
        for name in bound_names(pattern):
            scope.declare(self.tree.source(name), Binding(value))

    def _call(self, call: Node, scope: LexicalScope) -> None:
        function, arguments = call.child_by_field_name("function"), call.child_by_field_name("arguments")
        if function is None or arguments is None or arguments.type != "arguments":
            return
        if name := self.imported(function):
            self.uses.append(Use(name, "call", parts(arguments), scope.function is not None))
        elif function.type == "member_expression":
            method = self.tree.source(parts(function)[-1])
            if method in _MUTATORS:
                self._hand_over(function, None)
            elif method == "assign" and (given := parts(arguments)):
                self._hand_over(given[0], None)

    def _statement(self, statement: Node, _: LexicalScope) -> None:
        """A call whose result is dropped is there for its effect, which may be on its arguments."""
        for call in parts(statement):
            if call.type == "call_expression":
                for argument in parts(call.child_by_field_name("arguments")):
                    self._hand_over(argument, self.imported(call.child_by_field_name("function")))

    def _change(self, node: Node, _: LexicalScope) -> None:
        if node.type == "unary_expression" and node.children[0].type != "delete":
            return
        for target in parts(node)[:1]:
            self._hand_over(target, None)
            for name in bound_names(target):
                if binding := self._scopes.get(name.start_byte, self._top).find(self.tree.source(name)):
                    binding.value = None

    def _hand_over(self, node: Node, function: Imported | None) -> None:
        for _ in range(limits.MAX_DEPTH):
            node = split_path(node)[0]
            if (inner := unwrapped(node)) is None:
                break
            node = inner
        if node.type == "identifier" and (binding := self.binding(node)):
            binding.handed_to.add(function)

    def _typed_constant(self, declarator: Node, scope: LexicalScope) -> None:
        if value := declarator.child_by_field_name("value"):
            for type_ in parts(declarator.child_by_field_name("type")):
                self._typed(type_, value, scope)

    def _satisfies(self, node: Node, scope: LexicalScope) -> None:
        # With a brace missing, an inner literal seems to end where the outer one does.
        is_adrift = self.tree.root.has_error and self._follows_colon(node)
        if len(children := parts(node)) == 2 and not is_adrift:
            self._typed(children[1], children[0], scope)

    def _follows_colon(self, node: Node) -> bool:
        return self.tree.data[max(node.start_byte - 8, 0) : node.start_byte].rstrip().endswith(b":")

    def _typed(self, type_: Node, value: Node, scope: LexicalScope) -> None:
        form: Form = "typed"
        for _ in range(limits.MAX_DEPTH):
            inner = parts(type_)
            wrapper = type_.type
            if wrapper == "generic_type" and inner:
                wrapper, inner = self.tree.source(inner[0]), parts(inner[-1])
            if inner and wrapper in ("array_type", "Array", "ReadonlyArray", "Record") and form == "typed":
                form = "collection"
            elif not inner or wrapper not in ("readonly_type", "parenthesized_type", "Readonly"):
                break
            type_ = inner[-1]
        if name := self.imported(type_):
            self.uses.append(Use(name, form, [value], scope.function is not None))

    def _export(self, statement: Node, _: LexicalScope) -> None:
        declarators = parts(statement.child_by_field_name("declaration"))
        holders = [statement, *(node for node in declarators if not node.child_by_field_name("type"))]
        for value in filter(None, (holder.child_by_field_name("value") for holder in holders)):
            children = parts(value)
            if value.type == "as_expression" and len(children) == 2:
                if children[0].type != "as_expression" and (name := self.imported(children[1])):
                    self.uses.append(Use(name, "cast", children[:1], False))
            elif value.type == "object" or (value.type == "as_expression" and children[0].type == "object"):
                self.untyped_exports.append(value)
            elif value.type == "identifier" and (binding := self.binding(value)) and binding.value:
                declarator = binding.value.parent
                if binding.value.type == "object" and declarator and not declarator.child_by_field_name("type"):
                    self.untyped_exports.append(binding.value)

    def _recover(self) -> None:
        """Find the literals that the parser gave up on, and parse each again without the text before it.

        One that was only the victim of an earlier error is then whole. Any other is left as its bare `{`.
        """
        found = {node.start_byte for use in self.uses for node in use.expressions if node.type != "ERROR"}
        data, spent = self.tree.data, 0
        for name, opener, start, scope in self._literals_after_imports():
            if start in found or (spent := spent + len(data)) > _MAX_REPARSED_BYTES:
                continue
            root = self.tree.parser.parse((b"x" + opener).rjust(start) + data[start:]).root_node
            brace = root.descendant_for_byte_range(start, start + 1)
            if brace and brace.type == "{":
                literal = brace.parent if brace.parent and brace.parent.type == "object" else brace
                self.uses.append(Use(name, "call" if opener == b"(" else "typed", [literal], bool(scope.function)))

    def _literals_after_imports(self) -> Iterator[tuple[Imported, bytes, int, LexicalScope]]:
        for node in self.tree.walk():
            if (
                node.type in _NAMES
                and (match := _BEFORE_A_LITERAL.match(self.tree.data, node.end_byte))
                and (root := self.imported(node))
            ):
                name = root._replace(names=(*root.names, *match[1].decode().split(".")[1:]))
                if match[2] == b"(" or self._follows_colon(node):
                    yield name, match[2], match.end() - 1, self._scopes[node.start_byte]
