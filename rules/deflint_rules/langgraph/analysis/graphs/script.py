"""What a TypeScript module's expressions stand for: names of nodes, routers' answers, and models."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from deflint.api import Endpoint, Evaluator, Model, Node, Part, Unknown
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.parts import CLIENTS
from deflint_rules.langgraph.analysis.graphs.model import END, START, Name

if TYPE_CHECKING:
    from tree_sitter import Node as Syntax

    from deflint.api import Module

_MAX_HOPS = 20
_CONSTANTS = {"START": START, "END": END}
FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
WRAPPERS = ("as_expression", "satisfies_expression", "parenthesized_expression", "non_null_expression")


def children_of(node: Syntax | None) -> list[Syntax]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


class Script:
    """One module."""

    def __init__(self, module: Module) -> None:
        self.module, self.file, self._evaluator = module, module.document.file, Evaluator(module)
        self.by_type: dict[str, list[Syntax]] = {}
        for node in module.tree.walk():
            self.by_type.setdefault(node.type, []).append(node)

    def source(self, node: Syntax | None) -> str:
        return self.module.tree.source(node) if node else ""

    def imported(self, node: Syntax | None) -> str:
        """The name under which one of LangChain's packages has something."""
        found = self.module.imported(node)
        return ".".join(found.names) if found and re.match(r"@langchain/|langchain\b|deepagents", found.module) else ""

    def node(self, expression: Syntax) -> Node:
        """An expression's value, where it is written."""
        return self._evaluator.document(self._evaluator.value(expression).origin).root

    def resolved(self, node: Syntax) -> Syntax:
        """An expression without its type assertions, or the value or the function that it names."""
        for _ in range(_MAX_HOPS):
            is_name = node.type in ("identifier", "shorthand_property_identifier")
            binding = self.module.binding(node) if is_name else None
            inner = next(iter(children_of(node)), None) if node.type in WRAPPERS else binding.value if binding else None
            if inner is None:
                return self._declarations.get(id(binding), node)
            node = inner
        return node

    @cached_property
    def _declarations(self) -> dict[int, Syntax]:
        functions = self.by_type.get("function_declaration", ())
        return {id(self.module.binding(name)): each for each in functions if (name := each.child_by_field_name("name"))}

    @cached_property
    def mentions(self) -> dict[int, list[Syntax]]:
        """The identifiers, by the `id` of their binding."""
        found: dict[int, list[Syntax]] = {}
        for each in (*self.by_type.get("identifier", ()), *self.by_type.get("shorthand_property_identifier", ())):
            found.setdefault(id(self.module.binding(each)), []).append(each)
        return found

    def entries(self, node: Syntax | None) -> dict[str | None, Syntax] | None:
        """Those of an object. The key None stands for any others."""
        if node is None or (literal := self.resolved(node)).type != "object":
            return None
        found: dict[str | None, Syntax] = {}
        for member in children_of(literal):
            key = member.child_by_field_name("key") or member
            if key.type.endswith("property_identifier"):
                name: str | None = self.source(key)
            else:
                name = self.name(children_of(key)[0] if key.type == "computed_property_name" else key).text
            found[name] = member.child_by_field_name("value") or member
        return found

    def name(self, node: Syntax) -> Name:
        at = self.node(node)
        return Name(at.text or _CONSTANTS.get(self.imported(self.resolved(node))), at)

    def names(self, node: Syntax) -> list[Name]:
        """Those in a list, or on the sides of a condition."""
        inner = self.resolved(node)
        if inner.type == "array" and not self.node(node).is_list:
            return [Name(None, self.node(node))]  # It is changed later.
        if inner.type == "array":
            return [self.name(each) for each in children_of(inner)]
        sides = [self.resolved(each) for each in children_of(inner)[1:]] if inner.type == "ternary_expression" else []
        return [self.name(each)._replace(is_certain=False) for each in sides] or [self.name(node)]

    def answers(self, router: Syntax) -> list[Name]:
        function = self.resolved(router)
        if self.imported(function) == "toolsCondition":
            return [Name("tools", self.node(router)), Name(END, self.node(router))]
        body = function.child_by_field_name("body") if function.type in FUNCTIONS else None
        inside = reachable([body] if body else [], lambda each: () if each.type in FUNCTIONS else children_of(each))
        returned = [one for each in inside if each.type == "return_statement" for one in children_of(each)]
        returned = [body] if body and body.type != "statement_block" else returned
        return [name._replace(is_certain=True) for each in returned for name in self.names(each)] or [
            Name(None, self.node(router))
        ]

    def model_parts(self) -> Iterator[Part]:
        for call in (*self.by_type.get("new_expression", ()), *self.by_type.get("call_expression", ())):
            word, given = self.imported(children_of(call)[0]), children_of(call.child_by_field_name("arguments"))
            if not given or not (word in CLIENTS or word in ("initChatModel", "createAgent", "createDeepAgent")):
                continue
            is_apart = self.entries(given[0]) is None
            options = self.entries(given[-1]) or {}
            named = given[0] if is_apart else options.get("model") or options.get("modelName")
            if named is None or (word.startswith("create") and self.node(named).text is None):
                continue
            settings = self.node(given[-1])
            provider = Node(settings.document, (), CLIENTS[word]) if word in CLIENTS else settings["modelProvider"]
            inner = self.entries(options.get("configuration")) or {}
            addresses = [self.node(at) for key, at in (options | inner).items() if key and key.lower() == "baseurl"]
            is_rerouted = bool(addresses) or None in options or "configuration" in options
            for each in self._options(named):
                yield Model(
                    each, provider=provider if provider.exists else None, is_rerouted=is_rerouted, settings=[settings]
                )
            yield from map(Endpoint, addresses)

    def _options(self, node: Syntax) -> list[Node]:
        """A value, and its default as in `process.env.MODEL ?? "name"`."""
        inner = self.resolved(node)
        has_default = self.source(inner.child_by_field_name("operator")) in ("??", "||")
        found = [self.node(each) for each in (children_of(inner) if has_default else [node])]
        return [each if each.text else Node(each.document, each.path, Unknown()) for each in found]
