"""Read the graphs and the models in the TypeScript that a config names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from deflint.api import ERROR, Endpoint, Evaluator, File, Model, Node, Part, Problem, Unknown, typescript_module
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.parts import CLIENTS
from deflint_rules.langgraph.analysis.exports import imported_files
from deflint_rules.langgraph.analysis.graphs.model import END, START, Graph, Link, Name, Route, Step
from deflint_rules.langgraph.definitions import Wired

if TYPE_CHECKING:
    from tree_sitter import Node as Syntax

    from deflint.api import Module

_MAX_FILES = 300
_MAX_HOPS = 20
_CONSTANTS = {"START": START, "END": END}
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_WRAPPERS = ("as_expression", "satisfies_expression", "parenthesized_expression", "non_null_expression")
_BRANCHING = re.compile(r"(if|for|for_in|while|do|switch|try)_statement|(ternary|binary)_expression")
_CHANGING = ("addNode", "addEdge", "addConditionalEdges", "setEntryPoint", "setFinishPoint")


def _parts(node: Syntax | None) -> list[Syntax]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _around(node: Syntax) -> Iterator[Syntax]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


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
            inner = next(iter(_parts(node)), None) if node.type in _WRAPPERS else binding.value if binding else None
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
        for member in _parts(literal):
            key = member.child_by_field_name("key") or member
            if key.type.endswith("property_identifier"):
                name: str | None = self.source(key)
            else:
                name = self.name(_parts(key)[0] if key.type == "computed_property_name" else key).text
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
            return [self.name(each) for each in _parts(inner)]
        sides = [self.resolved(each) for each in _parts(inner)[1:]] if inner.type == "ternary_expression" else []
        return [self.name(each)._replace(is_certain=False) for each in sides] or [self.name(node)]

    def answers(self, router: Syntax) -> list[Name]:
        function = self.resolved(router)
        if self.imported(function) == "toolsCondition":
            return [Name("tools", self.node(router)), Name(END, self.node(router))]
        body = function.child_by_field_name("body") if function.type in _FUNCTIONS else None
        inside = reachable([body] if body else [], lambda each: () if each.type in _FUNCTIONS else _parts(each))
        returned = [one for each in inside if each.type == "return_statement" for one in _parts(each)]
        returned = [body] if body and body.type != "statement_block" else returned
        return [name._replace(is_certain=True) for each in returned for name in self.names(each)] or [
            Name(None, self.node(router))
        ]

    @cached_property
    def graphs(self) -> list[ScriptGraph]:
        made = self.by_type.get("new_expression", ()) if not self.module.tree.root.has_error else ()
        return [ScriptGraph(self, each) for each in made if self.imported(_parts(each)[0]) == "StateGraph"]

    def model_parts(self) -> Iterator[Part]:
        for call in (*self.by_type.get("new_expression", ()), *self.by_type.get("call_expression", ())):
            word, given = self.imported(_parts(call)[0]), _parts(call.child_by_field_name("arguments"))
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
        found = [self.node(each) for each in (_parts(inner) if has_default else [node])]
        return [each if each.text else Node(each.document, each.path, Unknown()) for each in found]


class ScriptGraph(Graph):
    """The causes of its steps and links are the syntax of calls."""

    refuses_unreached = True

    def __init__(self, script: Script, made: Syntax) -> None:
        super().__init__(script.node(_parts(made)[0]), made)
        self._script = script
        self.is_compiled = False
        self.exported_as = ""
        self.served: set[str] = set()
        """The names that configs take from its module."""
        self.definition = TypeScriptGraph(self)
        calls: list[Syntax] = []
        values = [made]
        for value in values:  # The list grows as it is walked.
            values += self._follow(value, calls)
        for call in sorted(calls, key=lambda each: each.end_byte):
            method = script.source(_parts(_parts(call)[0])[-1])
            self._read(method, _parts(call.child_by_field_name("arguments")), call)

    def _follow(self, value: Syntax, calls: list[Syntax]) -> list[Syntax]:
        """The further expressions that have the builder."""
        script, parent = self._script, value.parent
        call = parent and parent.parent
        if parent is None or parent.type == "expression_statement":
            return []
        if parent.type in _WRAPPERS:
            return [parent]
        if parent.type == "member_expression" and call and call.type == "call_expression":
            calls.append(call)
            return [call] if script.source(_parts(parent)[-1]) in _CHANGING else []
        name = parent.child_by_field_name("name") if parent.type == "variable_declarator" else None
        binding = script.module.binding(name) if name and name.type == "identifier" else None
        if binding is None or binding.value is None:
            self.is_open = True
            return []
        if call and call.parent and call.parent.type == "export_statement":
            self.exported_as = script.source(name)
        return [each for each in script.mentions[id(binding)] if each != name]

    def _read(self, method: str, given: list[Syntax], call: Syntax) -> None:
        script, here = self._script, self.at
        match method, given:
            case "compile", _:
                self.is_compiled = True
                settings = script.entries(next(iter(given), None)) or {}
                listed = (settings[key] for key in ("interruptBefore", "interruptAfter") if key in settings)
                self.interrupts += ((name, call) for each in listed for name in script.names(each) if name.text != "*")
            case "addNode", [named, action, *more]:
                name, options = script.name(named), script.entries(more[0]) if more else {}
                self.steps.append(Step(name, script.node(action), call))
                self.is_open = self.is_open or options is None or None in options or "errorHandler" in options
                ends = script.names(options["ends"]) if options and "ends" in options else ()
                self.links += (Link(name, end, "declared", call, "?") for end in ends)
            case "addEdge", [source, target]:
                is_join = script.resolved(source).type == "array"
                pairs = ((one, to) for one in script.names(source) for to in script.names(target))
                self.links += (Link(one, to, "join" if is_join else "edge", call) for one, to in pairs)
            case "setEntryPoint", [target]:
                self.links.append(Link(Name(START, here), script.name(target), "edge", call))
            case "setFinishPoint", [source]:
                self.links.append(Link(script.name(source), Name(END, here), "edge", call))
            case "addConditionalEdges", [source, router, *more]:
                self._add_route(script.name(source), router, next(iter(more), None), call)
            case _:
                self.is_open = True

    def _add_route(self, source: Name, router: Syntax, table: Syntax | None, call: Syntax) -> None:
        script = self._script
        if (entries := script.entries(table)) is not None and table and script.node(table).is_mapping:
            pairs = [(key, name) for key, value in entries.items() for name in script.names(value)]
        else:
            pairs = [(name.text, name) for name in script.names(table)] if table else []
        keys = {key for key, _ in pairs} if table else None
        route = Route(source, script.node(router), script.answers(router), keys, script.node(table or router), call)
        self.add_route(route, pairs)

    def _function(self, node: Syntax) -> Syntax | None:
        return next((each for each in _around(node) if each.type in _FUNCTIONS), None)

    def is_sure(self, cause: Syntax) -> bool:
        function = self._function(cause)
        around = (each for each in _around(cause) if function is None or each.start_byte >= function.start_byte)
        return function == self._function(self.cause) and not any(_BRANCHING.fullmatch(each.type) for each in around)

    def precedes(self, first: Syntax, second: Syntax) -> bool:
        return first.end_byte < second.end_byte and self.is_sure(first)

    def judged(self, problem: Problem, cause: Syntax) -> Problem | None:
        is_run = self.is_sure(cause) and self._is_built()
        return problem if is_run or problem.level != ERROR else as_warning(problem, "this code may not run")

    def _is_built(self) -> bool:
        """Whether it is made as its module loads, or by a function that a config names or that is called then."""
        function = self._function(self.cause)
        holder = function if function and function.type == "function_declaration" else function and function.parent
        name = holder.child_by_field_name("name") if holder else None
        if function is None or name is None:
            return function is None
        mentions = self._script.mentions.get(id(self._script.module.binding(name)), ())
        calls = (each for each in mentions if each.parent and each.parent.type == "call_expression")
        return self._script.source(name) in self.served or any(self._function(each) is None for each in calls)

    def once_compiled(self, problem: Problem, cause: Syntax) -> Problem | None:
        return self.judged(problem, cause) if self.is_compiled or self.exported_as in self.served else None

    def hidden_targets(self) -> Iterator[None]:
        """Compiling wants each node to be declared as a target, so there is no need to look for jumps."""
        yield None


def _script(file: File) -> Script | None:
    module = typescript_module(file) if re.search("langchain|deepagents", file.text) else None
    return Script(module) if module else None


class TypeScriptGraph(Wired):
    kind = "graph"

    def __init__(self, graph: ScriptGraph) -> None:
        super().__init__(graph.at)
        self._graph = graph

    @property
    def graph(self) -> ScriptGraph:
        return self._graph


class TypeScriptCode:
    """What one entry of `graphs` leads to: the module that has its export, and those that this imports."""

    def __init__(self, file: File, name: str) -> None:
        self.files = list(islice(reachable([file], imported_files), _MAX_FILES))
        self._scripts = [script for each in self.files if (script := each.derive(_script))]
        self.graphs = [graph for script in self._scripts for graph in script.graphs]
        for graph in self.graphs:
            graph.served |= {name} if graph.at.file is file else set()
            others = (each for each in self.files if each is not graph.at.file and graph.exported_as)
            graph.is_open = graph.is_open or any(
                re.search(rf"\b{graph.exported_as}\.add", each.text) for each in others
            )

    @property
    def definitions(self) -> list[TypeScriptGraph]:
        return [graph.definition for graph in self.graphs]

    @property
    def graph(self) -> ScriptGraph | None:
        """The one that is served, if there is no choice."""
        nearest = [graph for graph in self.graphs if graph.at.file is self.graphs[0].at.file]
        return nearest[0] if len(nearest) == 1 else None

    @cached_property
    def parts(self) -> list[Part]:
        return [part for script in self._scripts for part in script.model_parts()]
