"""What a module does as a part of a program: the objects that it makes, when it makes them, and the words it holds."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator
from itertools import islice

from deflint.api import File
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.calls import Call, call_of, calls_in
from deflint_rules.common.python.defined import Function, function_of
from deflint_rules.common.python.evaluate import frame_at
from deflint_rules.common.python.nodes import PythonNode, node_of, possible_nodes
from deflint_rules.common.python.scopes import dotted, module_of

_MAX_HELPERS = 20


def made_in(file: File, is_wanted: Callable[[Call], object]) -> Iterator[Call]:
    """The wanted calls that are written in a file, and those whose results its calls of own functions may return."""
    for call in calls_in(file):
        function = function_of(call.callee)
        is_factory = function and any(map(is_wanted, (each for one in _reached(function) for each in one.calls)))
        made = map(call_of, possible_nodes(call.result)) if is_factory else [call]
        yield from (each for each in made if each and is_wanted(each) and not call.is_off)


def _reached(function: Function) -> Iterator[Function]:
    """A function, and the nearest of the project's that it calls."""
    called = reachable([function], lambda one: filter(None, (function_of(each.callee) for each in one.calls)))
    return islice(called, _MAX_HELPERS)


def trail_of(call: Call) -> tuple[Hashable, ...]:
    """The written calls that lead to this one, itself first. A longer trail is a closer view of the same run."""
    return (call.at, *(each.at for each in call.frame.callers()))


def runs_on_import(call: Call) -> bool:
    """Whether importing a module is certain to make a call."""
    steps = [(call.at, call.frame), *((each.at, each.frame) for each in call.frame.callers())]
    return steps[-1][1].scope.parent is None and not any(frame.module.branches(at) for at, frame in steps)


def written_words(file: File) -> list[tuple[str, str]]:
    """Its strings, keywords and annotated names, each with the keyword that it is given for, if any."""
    module = module_of(file)
    strings = (each for each in module.nodes[ast.Constant] if isinstance(each.value, str))
    return [
        *((each.value, getattr(module.parents[each], "arg", None) or "") for each in strings),
        *((each.arg, "") for each in module.nodes[ast.keyword] if each.arg),
        *((dotted(each.target), "") for each in module.nodes[ast.AnnAssign]),
    ]


def keys_stored(file: File, holder: str) -> Iterator[PythonNode]:
    """The `key` of each `holder[key] = ...`, also where `holder` is an attribute."""
    module = module_of(file)
    for each in module.nodes[ast.Subscript]:
        if isinstance(each.ctx, ast.Store) and dotted(each.value).rpartition(".")[2] == holder:
            yield node_of(frame_at(module, each).value(each.slice), each.slice, module)
