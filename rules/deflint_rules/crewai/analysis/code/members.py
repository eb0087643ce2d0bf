"""The methods and nested classes of a crew class, and the decorators that mark them."""

from __future__ import annotations

import ast
from functools import cached_property

from deflint.api import Place
from deflint_rules.crewai.analysis.code.modules import Function, Module, Scope, last_name
from deflint_rules.crewai.data.vendor import MARKS

_OTHER_TOOL_DECORATORS = ("crewai.tools", "crewai_tools", "langchain")
_INERT_DECORATORS = ("staticmethod", "classmethod", "property", "functools.cached_property", "abc.abstractmethod")


class Member:
    def __init__(self, name: str, module: Module, node: ast.stmt, *, is_own: bool) -> None:
        self.name = name
        self.module = module
        self.node = node
        self.is_own = is_own
        """False if it is inherited."""
        self.marks: set[str] = set()
        self.has_other_tool_mark = False
        self.class_as_mark: ast.expr | None = None
        """The slip `@Task` for `@task`. It counts as that mark, so that nothing else is blamed."""
        self.is_opaque = False
        """Whether unseen code makes or wraps it, so that it may have any mark."""
        if isinstance(node, Function | ast.ClassDef):
            for decorator in node.decorator_list:
                if (made := module.from_crewai(decorator)) in ("Agent", "Task", "Crew"):
                    self.class_as_mark = decorator
                    self.marks.add(made.lower())
                self._note(decorator.func if isinstance(decorator, ast.Call) else decorator)
        elif isinstance(value := getattr(node, "value", None), ast.Call):
            self._note(value.func)
        else:
            self.is_opaque = isinstance(value, ast.Name | ast.Attribute | ast.Subscript | ast.IfExp)

    def _note(self, decorator: ast.expr) -> None:
        origin = self.module.origin(decorator)
        name = origin.rpartition(".")[2]
        if name == "tool" and origin.startswith(_OTHER_TOOL_DECORATORS):
            self.has_other_tool_mark = True
        elif name in MARKS:
            self.marks.add(name)
        elif origin not in _INERT_DECORATORS and not origin.startswith(("crewai.", "crewai_tools.")):
            self.is_opaque = True

    @property
    def is_static(self) -> bool:
        decorators = self.node.decorator_list if isinstance(self.node, Function) else []
        return any(self.module.origin(decorator) in ("staticmethod", "classmethod") for decorator in decorators)

    @property
    def is_method(self) -> bool:
        """Whether `self.name` is certainly a function, and not what one returns."""
        if not isinstance(self.node, Function) or self.is_opaque:
            return False
        return not any(last_name(decorator).endswith("property") for decorator in self.node.decorator_list)

    @property
    def place(self) -> Place:
        return self.module.place(self.node)

    @cached_property
    def scope(self) -> Scope | None:
        return Scope(self.node) if isinstance(self.node, Function) else None

    def attribute_of_self(self, node: ast.AST | None) -> str | None:
        """The name in `self.name`."""
        parameters = [*self.node.args.posonlyargs, *self.node.args.args] if isinstance(self.node, Function) else []
        if parameters and isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            return node.attr if node.value.id == parameters[0].arg else None
        return None

    def method_called(self, node: ast.expr) -> str | None:
        """The name in `self.name()`, also behind a variable."""
        value = self.scope.value(node) if self.scope else node
        return self.attribute_of_self(value.func) if isinstance(value, ast.Call) else None

    def items_of(self, node: ast.expr | None) -> list[ast.expr]:
        """The items of a literal list that is passed on as it is, also behind a variable."""
        if not self.scope or not node or not isinstance(value := self.scope.value(node), ast.List | ast.Tuple):
            return []
        return value.elts if self.scope.is_only_passed(value) else []

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [node for node in self.scope.nodes if isinstance(node, ast.Call)] if self.scope else []

    def calls_of(self, *names: str) -> list[ast.Call]:
        """Its calls of these classes of CrewAI."""
        return [call for call in self.calls if self.module.from_crewai(call.func) in names]

    @cached_property
    def always_calls(self) -> list[str]:
        """The methods that it calls whenever it runs."""
        scope = self.scope
        called = ((self.attribute_of_self(call.func), call) for call in self.calls)
        return [name for name, call in called if name and scope and not scope.is_conditional(call)]

    @cached_property
    def attributes(self) -> list[ast.Attribute]:
        return [node for node in self.scope.nodes if isinstance(node, ast.Attribute)] if self.scope else []
