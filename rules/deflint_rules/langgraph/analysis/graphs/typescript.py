"""Read the graphs and the models in the TypeScript that a config names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from deflint.api import ERROR, File, Part, Problem, typescript_module
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.graphs import reachable
from deflint_rules.langgraph.analysis.exports import imported_files
from deflint_rules.langgraph.analysis.graphs.model import END, START, Graph, Link, Name, Route, Step
from deflint_rules.langgraph.analysis.graphs.script import FUNCTIONS, WRAPPERS, Script, children_of

if TYPE_CHECKING:
    from tree_sitter import Node as Syntax


_MAX_FILES = 300
_BRANCHING = re.compile(r"(if|for|for_in|while|do|switch|try)_statement|(ternary|binary)_expression")
_CHANGING = ("addNode", "addEdge", "addConditionalEdges", "setEntryPoint", "setFinishPoint")


def _around(node: Syntax) -> Iterator[Syntax]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


class ScriptGraph(Graph):
    """The causes of its steps and links are the syntax of calls."""

    refuses_unreached = True

    def __init__(self, script: Script, made: Syntax) -> None:
        super().__init__(script.node(children_of(made)[0]), made)
        self._script = script
        self.is_compiled = False
        self.exported_as = ""
        self.served: set[str] = set()
        """The names that configs take from its module."""
        calls: list[Syntax] = []
        values = [made]
        for value in values:  # The list grows as it is walked.
            values += self._follow(value, calls)
        for call in sorted(calls, key=lambda each: each.end_byte):
            method = script.source(children_of(children_of(call)[0])[-1])
            self._read(method, children_of(call.child_by_field_name("arguments")), call)

    def _follow(self, value: Syntax, calls: list[Syntax]) -> list[Syntax]:
        """The further expressions that have the builder."""
        script, parent = self._script, value.parent
        call = parent and parent.parent
        if parent is None or parent.type == "expression_statement":
            return []
        if parent.type in WRAPPERS:
            return [parent]
        if parent.type == "member_expression" and call and call.type == "call_expression":
            calls.append(call)
            return [call] if script.source(children_of(parent)[-1]) in _CHANGING else []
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
        return next((each for each in _around(node) if each.type in FUNCTIONS), None)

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

    def may_pause(self) -> bool:
        """Its nodes' code is not followed."""
        return True

    def hidden_targets(self) -> Iterator[None]:
        """Compiling wants each node to be declared as a target, so there is no need to look for jumps."""
        yield None


def _script(file: File) -> Script | None:
    module = typescript_module(file) if re.search("langchain|deepagents", file.text) else None
    return Script(module) if module else None


def _graphs(file: File) -> list[ScriptGraph]:
    script = file.derive(_script)
    if script is None or script.module.tree.root.has_error:
        return []
    made = script.by_type.get("new_expression", ())
    return [ScriptGraph(script, each) for each in made if script.imported(children_of(each)[0]) == "StateGraph"]


class TypeScriptCode:
    """What one entry of `graphs` leads to: the module that has its export, and those that this imports."""

    def __init__(self, file: File, name: str) -> None:
        self.files = list(islice(reachable([file], imported_files), _MAX_FILES))
        self._scripts = [script for each in self.files if (script := each.derive(_script))]
        self.graphs = [graph for script in self._scripts for graph in script.file.derive(_graphs)]
        for graph in self.graphs:
            graph.served |= {name} if graph.at.file is file else set()
            others = (each for each in self.files if each is not graph.at.file and graph.exported_as)
            graph.is_open = graph.is_open or any(
                re.search(rf"\b{graph.exported_as}\.add", each.text) for each in others
            )

    @property
    def graph(self) -> ScriptGraph | None:
        """The one that is served, if there is no choice."""
        nearest = [graph for graph in self.graphs if graph.at.file is self.graphs[0].at.file]
        return nearest[0] if len(nearest) == 1 else None

    @cached_property
    def parts(self) -> list[Part]:
        return [part for script in self._scripts for part in script.model_parts()]
