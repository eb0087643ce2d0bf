"""What the Python function of a node or a router says and returns."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import Unknown
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import Function, class_of, decorated_by, function_of
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.langgraph.analysis.graphs.framework import COMMAND, FRAMEWORK, SEND, is_call_of
from deflint_rules.langgraph.analysis.graphs.model import END, START, Name

_CONSTANTS = {"START": START, "END": END}


def constant(dotted: str) -> str | None:
    """The text of `START` or `END`, by the name under which it is imported."""
    return _CONSTANTS.get(dotted.rpartition(".")[2]) if dotted.startswith("langgraph.") else None


def answer_text(value: object) -> str | None:
    """A router's answer or a key of its map, spelt so that equal ones are. None if it is not known."""
    if isinstance(value, Unknown):
        return constant(value.text)
    return str(int(value)) if isinstance(value, bool) else None if isinstance(value, list | dict) else str(value)


def names_in(value: PythonNode, *, is_certain: bool = True) -> list[Name]:
    """The nodes that a value may name."""
    options = possible_nodes(value)
    is_certain = is_certain and len(options) == 1
    return [Name(each.text if each.text is not None else constant(each.name), each, is_certain) for each in options]


def each_of(value: PythonNode) -> Iterator[PythonNode]:
    """What a value may be, or hold if it is a list or a tuple."""
    for option in possible_nodes(value):
        yield from possible_items(option) if option.kind in ("list", "tuple") else [option]


def likely_options(value: PythonNode) -> list[tuple[PythonNode, bool]]:
    """What a value may be, each with whether that is likely. A variable's first value is often replaced or tested."""
    options = possible_nodes(value)
    is_closed = all(each.kind != "unknown" for each in options)

    def is_likely(option: PythonNode) -> bool:
        is_tested = value.word and re.search(
            rf"""([=!]= ?| in [(\[{{].*)["']{re.escape(option.text or "")}["']""", value.file.text
        )
        return is_closed and not (value.word and (is_tested or not option.value))

    return [(each, len(options) == 1 or is_likely(each)) for each in options]


def _outcomes(value: PythonNode) -> Iterator[tuple[PythonNode, bool]]:
    """As `likely_options`, with the items of a list in its place."""
    for option, is_likely in likely_options(value):
        if option.kind in ("list", "tuple"):
            yield from (each for item in option.items() for each in likely_options(item))
        else:
            yield option, is_likely


def body_of(value: PythonNode) -> Function | None:
    """The project's function that is called with the state, and whose result is the node's or the router's."""
    if value.kind == "instance" and (own := class_of(value)) and not own.external_bases and own.defines("__call__"):
        return function_of(own.member("__call__"))
    return function_of(value)


def wrapped_body(value: PythonNode) -> Function | None:
    """As `body_of`, or else the function under a decorator, whose annotations may show through."""
    call = call_of(value)
    return body_of(value) or (decorated_by(call) if call else None)


def literals_of(annotation: PythonNode | None) -> list[PythonNode]:
    return annotation.parameters if annotation and annotation.name.endswith(".Literal") else []


def declared_jumps(function: Function | None) -> list[PythonNode]:
    """The names in a return annotation `Command[Literal[...]]`, which may be part of a union."""
    annotation = function.return_annotation if function else None
    if annotation is None:
        return []
    kinds = annotation.parameters if annotation.name.endswith((".Union", ".Optional")) else [annotation]
    command = next((each for each in kinds if FRAMEWORK.canonical(each.name) == COMMAND), None)
    return literals_of(command.parameters[0]) if command and command.parameters else []


def results_of(function: Function | None) -> list[PythonNode]:
    """All that it may return. An unknown one stands for anything."""
    returns = function.returns if function and not function.is_generator else []
    return [option for each in returns for option in possible_nodes(each)]


def commands_in(result: PythonNode) -> list[Call]:
    """The `Command` calls in a node's result that are meant for its own graph."""
    calls = (call for each in each_of(result) if (call := call_of(each)) and is_call_of(call, COMMAND))
    return [call for call in calls if call.node.is_complete and "graph" not in call.node]


def targets_of(call: Call) -> list[Name]:
    """Where a `Command` or a `Send` goes."""
    given = call.bind("node")
    key = "node" if is_call_of(call, SEND) else "goto"
    if key not in given:
        return [] if given.is_complete else [Name(None, given)]
    found = []
    for each, is_likely in _outcomes(given[key]):
        inner = call_of(each)
        is_sent = inner and inner is not call and is_call_of(inner, SEND)
        found += targets_of(inner) if inner and is_sent else names_in(each, is_certain=is_likely)
    return found


def answers_of(function: Function) -> tuple[list[Name], list[Name]]:
    """A router's plain answers, and the nodes to which it may `Send`."""
    answers, sent = list[Name](), list[Name]()
    for each, is_likely in (one for result in function.returns for one in _outcomes(result)):
        if (call := call_of(each)) and is_call_of(call, SEND):
            sent += targets_of(call)
        else:
            answers.append(Name(constant(each.name) or answer_text(each.value), each, is_likely))
    return answers, sent
