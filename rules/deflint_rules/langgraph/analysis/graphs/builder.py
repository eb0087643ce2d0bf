"""Read a graph from the calls that Python makes on a `StateGraph`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from deflint.api import File, Problem
from deflint_rules.common.python.calls import Call, Use, call_of
from deflint_rules.common.python.defined import class_called, class_of, function_of
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.common.python.reach import calls_behind
from deflint_rules.langgraph.analysis.graphs import functions as fn
from deflint_rules.langgraph.analysis.graphs.framework import (
    AGENTS,
    CHAINING,
    COMMAND,
    FRAMEWORK,
    SEND,
    TOOL_NODE,
    TOOLS_CONDITION,
    is_call_of,
)
from deflint_rules.langgraph.analysis.graphs.model import END, START, Graph, Link, Name, Route, Step
from deflint_rules.langgraph.analysis.graphs.served import is_served

PARAMETERS = {
    "add_node": ("node", "action"),
    "add_edge": ("start_key", "end_key"),
    "add_conditional_edges": ("source", "path", "path_map"),
    "set_conditional_entry_point": ("path", "path_map"),
    "add_sequence": ("nodes",),
    "set_entry_point": ("key",),
    "set_finish_point": ("key",),
}
"""The methods that change a graph, each with its positional parameters."""
_ONLY_READING = ("compile", "validate", "set_node_defaults", "keys", "items", "values", "get")


def builder_of(call: Call) -> Builder:
    known = call.file.derive(_builders)
    return known.get(call) or known.setdefault(call, Builder(call))


def _builders(_: File) -> dict[Call, Builder]:
    return {}


class Builder(Graph):
    """The causes of its steps and links are `Call`s."""

    def __init__(self, call: Call) -> None:
        super().__init__(call.node, call)
        self.call = call
        self.uses = [use for use in call.methods(CHAINING) if not (use.call and use.call.is_off)]
        self.compiles = [use.call for use in self.uses if use.how == "method" and use.name == "compile" and use.call]
        self.late: list[Call] = []
        """The changes that come after the last `compile()`."""
        self.is_open = class_called(call) is not None or any(map(self._may_change_unseen, self.uses))
        self._doubtful: set[Call] = set()
        """The calls on a variable that may hold another builder there."""
        after_compile = False
        for use in self.uses:
            after_compile = after_compile or use.call in self.compiles
            if use.call and use.how == "method":
                self._read(use, use.call, after_compile=after_compile)

    def _may_change_unseen(self, use: Use) -> bool:
        name = str(use.name)
        if use.how == "method":
            return name not in PARAMETERS and name.rpartition(".")[2] not in _ONLY_READING
        if use.how == "escapes" and name == "return":
            return not self.is_served
        return name in PARAMETERS if use.how == "get" else not (use.call and use.call.name == "print")

    @cached_property
    def is_served(self) -> bool:
        """Whether a config names the builder itself, which the server then compiles."""
        return is_served(self.call)

    def _read(self, use: Use, call: Call, *, after_compile: bool) -> None:
        if use.name == "compile":
            self._doubtful.update(() if use.is_certain else [call])
            for listed in (call.node[key] for key in ("interrupt_before", "interrupt_after") if key in call.node):
                items = [listed] if listed.text == "*" else possible_items(listed)
                self.interrupts += (
                    (name._replace(is_certain=name.is_certain and listed.is_list), call)
                    for item in items
                    for name in self._names(item, call)
                )
        elif use.name not in PARAMETERS:
            return
        elif after_compile and use.is_certain and self._is_late(call):
            self.late.append(call)
        else:
            for turn in (each for each in call.turns if not each.is_off):
                self._doubtful.update(() if use.is_certain else [turn])
                parameters = PARAMETERS[str(use.name)]
                given = turn.bind(*parameters)
                is_whole = all(key in given for key in parameters if key not in ("action", "path_map"))
                if is_whole and given.is_complete:
                    self._change(str(use.name), given, turn)
                else:
                    self.is_open = True

    def _is_late(self, call: Call) -> bool:
        return not self.is_open and all(each.is_sure_before(call) for each in self.compiles) and not self.is_served

    def _change(self, method: str, given: PythonNode, call: Call) -> None:
        start, end = [Name(START, given)], [Name(END, given)]
        match method:
            case "add_node":
                self._add_node(given["node"], given, call)
            case "add_sequence":
                self._add_sequence(given["nodes"], given, call)
            case "add_edge" if (sources := given["start_key"]).kind in ("list", "tuple", "set"):
                names = [name for item in possible_items(sources) for name in self._names(item, call)]
                self.links += (
                    Link(one, to, "join", call) for one in names for to in self._names(given["end_key"], call)
                )
            case "add_edge":
                self._add_edges(self._names(given["start_key"], call), self._names(given["end_key"], call), call)
            case "set_entry_point":
                self._add_edges(start, self._names(given["key"], call), call)
            case "set_finish_point":
                self._add_edges(self._names(given["key"], call), end, call)
            case _:
                for source in self._names(given["source"], call) if "source" in given else start:
                    self._add_route(source, given, call)

    def _names(self, value: PythonNode, call: Call) -> list[Name]:
        return fn.names_in(value, is_certain=value.is_certain and call not in self._doubtful)

    def _add_edges(self, sources: list[Name], targets: list[Name], call: Call) -> None:
        self.links += (Link(source, target, "edge", call) for source in sources for target in targets)

    def _add_node(
        self, named: PythonNode, given: PythonNode, call: Call, action: PythonNode | None = None
    ) -> list[Name]:
        action = action or (given["action"] if "action" in given and not function_of(named) else named)
        names = [
            name._replace(text=_own_name(name.at) if name.text is None else name.text)
            for name in self._names(named, call)
        ]
        function = fn.body_of(action)
        destinations = given["destinations"]
        if destinations.is_mapping:
            declared = [Name(fn.answer_text(each.key), each) for each in destinations.entries()]
        else:
            listed = possible_items(destinations) if destinations.value is not None and destinations.exists else None
            declared = [name for each in listed or fn.declared_jumps(function) for name in self._names(each, call)]
        commands = (command for result in fn.results_of(function) for command in fn.commands_in(result))
        returned = [name for command in commands for name in fn.targets_of(command)]
        for name in names:
            self.steps.append(Step(name, action, call, "defer" in given))
            self.links += (Link(name, target, "declared", call, "?") for target in declared)
            self.links += (Link(name, target, "returned", call, "?") for target in returned)
        return names

    def _add_sequence(self, listed: PythonNode, given: PythonNode, call: Call) -> None:
        self.is_open = self.is_open or not (listed.is_list and listed.is_complete and listed.items())
        pairs = ((each[0], each[1]) if len(each.items()) == 2 else (each, each) for each in listed.items())
        added = [self._add_node(named, given, call, action) for named, action in pairs]
        for sources, targets in pairwise(added):
            self._add_edges(sources, targets, call)

    def _add_route(self, source: Name, given: PythonNode, call: Call) -> None:
        router, table = given["path"], given["path_map"]
        function = fn.body_of(router)
        answers, sent = fn.answers_of(function) if function else ([Name(None, router)], [])
        if is_prebuilt := FRAMEWORK.canonical(router.name) == TOOLS_CONDITION and router.kind == "external":
            answers = [Name("tools", router), Name(END, router)]
        elif function and (function.is_generator or not function.returns):
            answers = [Name(None, router)]
        pairs: list[tuple[str | None, Name]] = []
        if table.is_mapping:
            pairs = [(fn.answer_text(each.key), name) for each in table.entries() for name in self._names(each, call)]
        elif table.exists and table.kind in ("list", "unknown", "instance", "external"):
            names = [name for each in possible_items(table) for name in self._names(each, call)]
            pairs = [(name.text if table.is_list else None, name) for name in names] or [(None, Name(None, table))]
        elif is_prebuilt:
            pairs, table = [(name.text, name) for name in answers], router
        elif function and (annotation := function.return_annotation):
            pairs = [(name.text, name) for each in fn.literals_of(annotation) for name in self._names(each, call)]
            table = annotation
        keys = {key for key, _ in pairs} or None
        name = (
            own.name
            if (own := function_of(router)) and own.name.isidentifier()
            else "tools_condition"
            if is_prebuilt
            else ""
        )
        self.add_route(Route(source, router, answers, keys, table, call, name), pairs)
        self.links += (Link(source, target, "returned", call, "?") for target in sent)

    @cached_property
    def calls(self) -> list[Call]:
        """Those behind its nodes and routers."""
        code = (*(step.action for step in self.steps), *(route.router for route in self.routes))
        return calls_behind(each for each in code if isinstance(each, PythonNode))

    @cached_property
    def sent_to(self) -> set[str | None]:
        """The nodes that a `Send` may call. None stands for any."""
        return {name.text for call in self.calls if is_call_of(call, SEND) for name in fn.targets_of(call)}

    def judged(self, problem: Problem, cause: Call) -> Problem | None:
        problem = problem._replace(because=[*problem.because, cause.file, self.call.file])
        return None if cause in self._doubtful else FRAMEWORK.judged(problem, cause)

    def once_compiled(self, problem: Problem, cause: Call) -> Problem | None:
        found = self.judged(problem, cause)
        if not found or (not self.compiles and self.is_served):
            return found
        compiles = [each for each in self.compiles if each not in self._doubtful]
        return self.judged(found, max(compiles, key=Call.runs)) if compiles else None

    def is_sure(self, cause: Call) -> bool:
        if cause in self._doubtful:
            return False
        is_beside = cause.frame.scope is self.call.frame.scope and cause.runs_with_its_function
        return is_beside or any(map(cause.is_sure_before, self.compiles))

    def precedes(self, first: Call, second: Call) -> bool:
        return first not in self._doubtful and (first is second or first.is_sure_before(second))

    def may_pause(self) -> bool:
        is_stopping = any(re.search("(?i)interrupt|input|exit|quit|error|exception", call.word) for call in self.calls)
        return is_stopping or any(is_call_of(call, COMMAND) and "graph" in call.node for call in self.calls)

    def hidden_targets(self) -> Iterator[str | None]:
        for call in self.calls:
            if is_call_of(call, COMMAND, SEND):
                yield from (name.text for name in fn.targets_of(call))
            elif "handoff" in call.name.lower():
                yield None
        actions = (step.action for step in self.steps if isinstance(step.action, PythonNode))
        yield from (None for action in actions if not all(map(_is_in_sight, possible_nodes(action))))


def _own_name(action: object) -> str | None:
    """The name of a node that is added without one."""
    if not isinstance(action, PythonNode):
        return None
    if function := function_of(action):
        return None if "__name__ = " in function.file.text else function.name
    call = call_of(action)
    if call and (is_call_of(call, TOOL_NODE, *AGENTS) or call.word == "compile") and not class_of(action):
        is_unnamed = call.node.is_complete and "name" not in call.node
        return call.node["name"].text if not is_unnamed else "tools" if is_call_of(call, TOOL_NODE) else "LangGraph"
    return None


def _is_in_sight(action: PythonNode) -> bool:
    call = call_of(action)
    is_ours = call and (is_call_of(call, TOOL_NODE, *AGENTS) or call.name.startswith(("langgraph.", "functools.")))
    return bool(is_ours or fn.wrapped_body(action))
