"""The rules for what a Python graph's nodes and routers do with the state."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Place, Problem, quote, rule, suggest
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.python.calls import Use
from deflint_rules.common.python.defined import Function
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.langgraph.analysis.graphs import functions as fn
from deflint_rules.langgraph.analysis.graphs.framework import STARTING
from deflint_rules.langgraph.analysis.graphs.state import Reader, State, in_a_run, state_of, updates_in
from deflint_rules.langgraph.definitions.python import PythonGraph
from deflint_rules.langgraph.rules.examples import DESK, desk

_INJECTED = ("config", "writer", "store", "runtime", "previous", "error")
_OF_A_MODEL = ("dict", "json", "copy", "schema", "schema_json", "construct", "validate", "parse_obj")
_MAY_ADD_ATTRIBUTES = ("model_config", "Config", "__getattr__", "__init__", "__post_init__")
_DICT_ONLY = ("get", "keys", "items", "values", "update", "setdefault", "pop")


def _uses(reader: Reader) -> list[Use]:
    first = reader.function.parameters[:1]
    return reader.function.uses_of(first[0].name) if first and first[0].kind not in ("*", "**") else []


def _is_own(use: Use, reader: Reader) -> bool:
    return use.is_beside(reader.function.parameters[0].name)


@rule("langgraph/node-function", ERROR, on=PythonGraph, bad=desk('{"kind": "question"}', '"question"'), good=DESK)
def node_function(definition: PythonGraph) -> Iterator[Problem]:
    """A node or a router cannot be called with the state, or returns what LangGraph refuses.

    It gets the state, and by name `config`, `runtime`, `store` and `writer`. A node returns a dict, a `Command` or
    `None`, and a router never `None`. This is an error if every run fails on it, and otherwise a warning.
    """
    graph, state = definition.graph, state_of(definition.graph)
    mapped = {route.cause for route in graph.routes if route.keys is not None}
    for reader in state.readers:
        function, name = reader.function, quote(reader.function.name)
        first, injected = (
            function.parameters[:1],
            [each.name for each in function.parameters[1:] if each.name in _INJECTED],
        )
        injected += (each.name for each in first if each.name == "config" and each.annotation is None)
        if not function.accepts(1, injected):
            unfilled = (
                each.name for each in function.parameters[1:] if not (each.has_default or each.name in injected)
            )
            other = next(unfilled, None)
            help = (
                f"bind {quote(other)} with a lambda or functools.partial"
                if other
                else "give it a first parameter, state"
            )
            yield from in_a_run(graph, reader, Problem(function.place, f"{name} cannot be called with the state", help))
            continue
        options = [each for one in function.returns if not function.is_generator for each in fn.likely_options(one)]
        results = [each for each, is_likely in options if is_likely]
        if reader.is_router:
            wrong = [
                each
                for each in results
                if each.kind == "mapping" or (each.kind == "none" and reader.cause not in mapped)
            ]
            wanted, help = "a router must return where to go", "return a node's name, a key of its map, or END"
        else:
            wrong = [each for each in results if state.schema and _is_no_update(each)]
            wanted, help = "a node must return a dict of updates", 'return {"key": value}, a Command or None'
        if reader.is_router and len(options) < 2 and _may_end_unanswered(function):
            problem = Problem(function.place, f"the router {name} can end without an answer", help)
            yield from in_a_run(graph, reader, problem, is_sure=not options)
        is_sure = len(wrong) == len(options) and not function.may_fall_through
        for each in wrong[: 1 if is_sure else None]:
            problem = Problem(each.written, f"{wanted}, not {'a name' if fn.constant(each.name) else each.noun}", help)
            yield from in_a_run(graph, reader, problem, is_sure=is_sure)


def _may_end_unanswered(function: Function) -> bool:
    """An empty method may be one that a subclass replaces."""
    return function.may_fall_through and not function.is_generator and not (function.is_bound and not function.returns)


def _is_no_update(result: PythonNode) -> bool:
    if result.kind in ("list", "tuple"):
        return result.is_complete and all(each.kind not in ("unknown", "instance") for each in result.items())
    return result.kind in ("text", "number", "boolean", "set", "function") or bool(fn.constant(result.name))


@rule("langgraph/state-key", WARNING, on=PythonGraph, bad=desk('{"kind": "q', '{"kidn": "q'), good=DESK, fixable=True)
def state_key(definition: PythonGraph) -> Iterator[Problem]:
    """A node returns a key that the state does not have, which LangGraph drops without a word.

    The state has the keys of its class and that class's bases, of the input and output schemas, and of each schema that
    annotates the parameter of a node or a router. With `StateGraph(dict)` any key passes. A misspelt key in the
    input of a run is reported too.
    """
    graph, state = definition.graph, state_of(definition.graph)
    schema, told = state.schema, set[object]()
    for reader in (each for each in state.readers if schema and not each.is_router):
        for key, at in _keys_returned(reader):
            is_foreign = isinstance(key, str) and schema and key not in schema.keys and not key.startswith("__")
            if is_foreign and schema and state.keys and key not in state.keys and key not in told:
                told.add(key)
                message, help = f"the state has no key {quote(key)}, so this is dropped", f"add it to {schema.name}"
                help += (
                    f" in {schema.own.file.project_path}"
                    if schema.own and schema.own.file is not at.document.file
                    else ""
                )
                problem = Problem(at, message, help, level=WARNING, because=state.files, subject=key)
                yield from in_a_run(graph, reader, did_you_mean(problem, suggest(key, state.keys)))

    for given in (
        use.call.bind("input")["input"]
        for each in graph.compiles
        for use in each.uses
        if use.call and use.name in STARTING
    ):
        for entry in (
            each for each in given.entries() if schema and isinstance(each.key, str) and each.key not in schema.keys
        ):
            if (
                state.keys
                and entry.key not in state.keys
                and (guess := suggest(entry.key, [key for key in state.keys if key not in given]))
            ):
                problem = Problem(
                    entry.key_place, f"the state has no key {quote(entry.key)}, so this is dropped", because=state.files
                )
                yield did_you_mean(problem._replace(subject=entry.key), guess)


def _keys_returned(reader: Reader) -> Iterator[tuple[object, Place]]:
    """Those of a node's updates, and those that it sets in a state that it returns."""
    updates = [update for each in fn.results_of(reader.function) for update in updates_in(each)]
    yield from ((entry.key, entry.key_place) for update in updates for entry in update.entries())
    if any(update.word == each.name for update in updates for each in reader.function.parameters[:1]):
        sets = (use.selectors for use in _uses(reader) if use.how == "set" and use.is_certain)
        yield from ((first.text, first.place) for first, *deeper in sets if first.is_item and not deeper)


@rule("langgraph/state-read", ERROR, on=PythonGraph, bad=desk('state["kind"]', "state.kind"), good=DESK)
def state_read(definition: PythonGraph) -> Iterator[Problem]:
    """A node or a router reads a key that its state lacks, or reads one in the wrong way.

    A `TypedDict` state is read as `state["key"]`, and a Pydantic model or a dataclass as `state.key`. This is an error
    if every run fails on it, and otherwise a warning. A node that a `Send` may call with other data is left alone.
    """
    graph, state = definition.graph, state_of(definition.graph)
    for reader in state.readers:
        uses = _uses(reader) if reader.schema else []
        faults = [(problem, use) for use in uses if use.is_certain and (problem := _bad_read(use, reader, state))]
        if faults and not _is_guarded(uses) and (reader.is_router or graph.sent_to.isdisjoint((None, reader.node))):
            written = {each.text for use in uses if use.how == "set" for each in use.selectors[:1]}
            first = {problem.message: (problem, use) for problem, use in reversed(faults)}
            for problem, use in first.values():
                if problem.subject is None or problem.subject not in written:
                    yield from in_a_run(
                        graph, reader, problem, is_sure=use.runs_with_its_function and _is_own(use, reader)
                    )


def _bad_read(use: Use, reader: Reader, state: State) -> Problem | None:
    schema = reader.schema
    if not (schema and use.selectors) or use.is_inside:
        return None
    text, is_item, place = use.selectors[0]
    defines = schema.own.defines if schema.own and schema.form == "object" else {}.__contains__
    if schema.form == "object" and (is_item or text in _DICT_ONLY):
        is_served = defines("__getitem__" if is_item else str(text)) or defines("__getattr__")
        key = text if is_item else use.call and use.call.node[0].text
        help = f"write state.{key or 'key'}"
        return None if is_served else Problem(place, f"{schema.name} is an object, not a dict", help)
    if schema.form == "dict" and not is_item and not hasattr(dict, str(text)):
        return Problem(place, f"{schema.name} is a dict, and has no attributes", f"write state[{quote(text)}]")
    is_key = is_item or (schema.form == "object" and not str(text).startswith(("model_", "_")))
    if not (text and is_key) or text in (*schema.keys, *_OF_A_MODEL) or defines(text):
        return None
    if any(map(defines, _MAY_ADD_ATTRIBUTES)):
        return None
    is_asked_for = re.search(rf"""{re.escape(text)}["'] (not )?in |get\(["']{re.escape(text)}""", place.document.text)
    if is_asked_for and not use.runs_with_its_function:
        return None
    guess = suggest(text, schema.keys)
    help = f"did you mean {quote(guess.word)}?" if guess else f"add it to {schema.name}"
    return Problem(place, f"{schema.name} has no key {quote(text)}", help, because=state.files, subject=text)


def _is_guarded(uses: list[Use]) -> bool:
    """Whether the function looks at what it is given before it reads, or changes it in a way that is not followed."""
    asks = any(use.call and use.call.name in ("isinstance", "hasattr", "type") for use in uses)
    return asks or any(use.how == "method" and use.name in ("update", "setdefault") for use in uses)


@rule(
    "langgraph/lost-change",
    WARNING,
    on=PythonGraph,
    bad=desk('return {"kind": "question"}', 'state["kind"] = "question"'),
    good=DESK,
)
def lost_change(definition: PythonGraph) -> Iterator[Problem]:
    """A change has no effect: to the state, in a function that does not return it, or to a builder after `compile()`.

    Only what a node returns is written to the state, and a router writes nothing.
    """
    graph, state = definition.graph, state_of(definition.graph)
    for call in graph.late[:1]:
        message, help = "the graph is already compiled, so this change is lost", "move it above compile()"
        yield from filter(None, [graph.judged(Problem(call.node, message, help, level=WARNING), call)])
    for reader in state.readers:
        for problem in _lost_writes(reader) if reader.schema else ():
            yield from in_a_run(graph, reader, problem)


def _lost_writes(reader: Reader) -> Iterator[Problem]:
    uses = [use for use in _uses(reader) if not use.is_inside or use.how == "escapes"]
    sets = [use for use in uses if use.how == "set" and len(use.selectors) == 1 and use.is_certain]
    sets = [use for use in sets if _is_own(use, reader) and not use.is_in_place]
    if not sets:
        return
    updates = [] if reader.is_router else [one for each in fn.results_of(reader.function) for one in updates_in(each)]
    if not reader.is_router and (
        any(use.how in ("escapes", "passed") for use in uses)
        or not all(update.is_mapping and update.is_complete for update in updates)
    ):
        return
    help = "set it in a node: a router's changes are not kept" if reader.is_router else "return it in the node's dict"
    # In a node, a key that is read again further down only serves as a variable.
    last = {use.selectors[0].text: use for use in (sets if reader.is_router else uses) if use.selectors}
    for key, _, place in (use.selectors[0] for use in last.values() if use in sets):
        if reader.schema and key in reader.schema.keys and not any(key in update for update in updates):
            yield Problem(place, f"this change to {quote(key)} is not written to the state", help, level=WARNING)
