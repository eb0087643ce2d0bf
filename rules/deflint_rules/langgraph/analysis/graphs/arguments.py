"""The keywords and kinds of value in Python's calls of LangGraph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from deflint.api import ERROR, WARNING, Problem, quote
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.checks import Takes, keyword_problems, kind_problems, list_of
from deflint_rules.common.python.defined import class_called, decorated_by, function_of
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.requirements import unless_newer
from deflint_rules.langgraph.analysis.graphs.builder import PARAMETERS, Builder
from deflint_rules.langgraph.analysis.graphs.framework import (
    BUILDERS,
    COMMAND,
    CREATE_AGENT,
    CREATE_REACT_AGENT,
    FRAMEWORK,
    INIT_CHAT_MODEL,
    LANGGRAPH,
    SEND,
    STATE_GRAPH,
    TOOL_NODE,
    is_call_of,
)
from deflint_rules.langgraph.analysis.graphs.functions import constant
from deflint_rules.langgraph.analysis.graphs.served import graph_made_by

CHECKED = (TOOL_NODE, SEND, COMMAND, INIT_CHAT_MODEL)
"""What is checked wherever it is called behind a graph or an agent."""

_NAME = Takes("a node's name", "text", help="give the name under which the node is added")
_TARGET = _NAME._replace(help=f"{_NAME.help}, with one edge for each target")
_NAMES = Takes("a list of nodes' names", "list tuple set none text", None, items=_NAME)
_CALLABLE = Takes("a function or a runnable", "function class mapping", None)
_CLASS = Takes("a class", "class none", ["typing.TypedDict", "typing_extensions.TypedDict", "typing.NamedTuple"])
_TOOL = Takes("a tool", "function class mapping", None)
_TOOLS = Takes("a list", "list tuple set", None, items=_TOOL)
_COMPILING = {
    "checkpointer": Takes("a checkpointer", "boolean none", ["langgraph.checkpoint.base.BaseCheckpointSaver"]),
    "store": Takes("a store", "none", ["langgraph.store.base.BaseStore"]),
    **dict.fromkeys(("interrupt_before", "interrupt_after"), _NAMES),
}
_SCHEMAS = {"state_schema": _CLASS._replace(kinds="class"), "input_schema": _CLASS, "output_schema": _CLASS}
_TAKES = {
    "add_node": {"node": _CALLABLE._replace(kinds="text function class"), "action": _CALLABLE},
    "add_edge": {"start_key": list_of(_NAME, "text list tuple set")._replace(noun=_NAME.noun), "end_key": _TARGET},
    "add_conditional_edges": {"source": _NAME, "path": _CALLABLE},
    "set_conditional_entry_point": {"path": _CALLABLE},
    "add_sequence": {"nodes": list_of(Takes("a function, or a name with one", "function class tuple", None))},
    "set_entry_point": {"key": _NAME},
    "set_finish_point": {"key": _NAME},
    "compile": _COMPILING,
    TOOL_NODE: {"tools": _TOOLS._replace(items=_TOOL._replace(kinds="function class"))},
    SEND: {"node": _NAME},
    COMMAND: {"goto": Takes("a node's name", "text list tuple set mapping none", None)},
    INIT_CHAT_MODEL: dict.fromkeys(("model", "model_provider"), Takes("text", "text none", None)),
    CREATE_AGENT: {
        "model": Takes("a model or its name", "text", None),
        "tools": _TOOLS._replace(kinds="list tuple set none"),
        "system_prompt": Takes("text", "text list none", None),
        **_COMPILING,
    },
    CREATE_REACT_AGENT: {
        "model": Takes("a model or its name", "text function", None),
        "tools": _TOOLS,
        "prompt": Takes("text or a function", "text function none", None),
        **_COMPILING,
    },
}
_POSITIONAL = {
    **PARAMETERS,
    STATE_GRAPH: ("state_schema",),
    "compile": ("checkpointer",),
    TOOL_NODE: ("tools",),
    SEND: ("node",),
    **dict.fromkeys((CREATE_AGENT, CREATE_REACT_AGENT, INIT_CHAT_MODEL), ("model", "tools")),
}
_PROMPTS = ("prompt", "system_prompt", "state_modifier", "messages_modifier", "instructions", "system_message")
_HINTS = {
    CREATE_AGENT: {**dict.fromkeys(_PROMPTS, "system_prompt"), "llm": "model"},
    CREATE_REACT_AGENT: {**dict.fromkeys(_PROMPTS, "prompt"), "llm": "model"},
    "add_node": {"retries": "retry_policy"},
    "add_edge": {"condition": 'give the condition to "add_conditional_edges"'},
    "compile": {"recursion_limit": 'give it in the config of a run, or to "with_config"', "memory": "checkpointer"},
}


def call_problems(call: Call, method: str = "") -> Iterator[Problem]:
    """Those of one of the framework's classes or functions, or of one of a builder's methods."""
    name = method or FRAMEWORK.canonical(call.name)
    given, table = call.bind(*_POSITIONAL.get(name, ())), FRAMEWORK.table_of(name) or LANGGRAPH
    found = list(
        keyword_problems(
            call,
            FRAMEWORK,
            name=f"{STATE_GRAPH}.{method}" if method else "",
            hints=_HINTS.get(name),
            extras="refused" if name == COMMAND else "",
        )
    )
    if name in (*_TAKES, STATE_GRAPH) and not class_called(call):
        found += (unless_newer(each, table.release(call.file)) for each in _value_problems(given, name))
    saver = call_of(given["checkpointer"]) if "checkpointer" in given else None
    if saver and _is_unopened(saver):
        message, help = "from_conn_string gives a context manager, not a checkpointer", 'open it in a "with" statement'
        found.append(Problem(given["checkpointer"], message, help, tag="wrong-type"))
    return (problem._replace(level=problem.level or ERROR) for problem in found)


def _is_unopened(saver: Call) -> bool:
    is_ours = saver.name.startswith(("langgraph.checkpoint.sqlite.", "langgraph.checkpoint.postgres."))
    if not (is_ours and saver.word == "from_conn_string") or LANGGRAPH.release(saver.file).is_before("0.2"):
        return False
    return all(use.name != "__enter__" for use in saver.uses)


def _value_problems(given: PythonNode, name: str) -> Iterator[Problem]:
    yield from kind_problems(given, _TAKES.get(name, {}), FRAMEWORK)
    for key in filter(given.__contains__, _SCHEMAS):
        # LangGraph takes whatever it can hash for a schema, and then has no keys.
        level = ERROR if given[key].kind in ("list", "mapping", "set") else WARNING
        yield from (each._replace(level=level) for each in kind_problems(given, {key: _SCHEMAS[key]}, FRAMEWORK))
    yield from _undescribed(given["tools"]) if "tools" in given else ()
    if name == "add_node":
        yield from _node_problems(given)
    if name == "add_sequence":
        yield from _sequence_problems(given["nodes"])
    for code in (given[key] for key in ("action", "path") if key in given):
        for each in (each for each in (code, *code.entries()) if constant(each.name)):
            message, help = "this must be a function, not a node's name", "give the function itself"
            yield Problem(each, message, help, tag="wrong-type")
        yield from _all_of(code, _CALLABLE) if code.is_mapping else ()
    if "path_map" in given and given["path_map"].kind in ("mapping", "list"):
        yield from _all_of(given["path_map"], _NAME)
    for one in (given[key] for key in ("interrupt_before", "interrupt_after") if key in given):
        if one.text not in (None, "", "*"):
            yield Problem(one, f"{one.label} must be a list of names", f"write [{one.shown}]", tag="wrong-type")


def _all_of(holder: PythonNode, takes: Takes) -> Iterator[Problem]:
    for each in holder.entries() or holder.items():
        if each.kind not in (*takes.kinds.split(), "unknown", "instance", "external"):
            yield Problem(
                each.written,
                f"this must be {takes.noun}, not {each.noun}",
                takes.help or f"give {takes.noun}",
                tag="wrong-type",
            )


def _node_problems(given: PythonNode) -> Iterator[Problem]:
    if given["node"].kind == "text" and given.is_complete and "action" not in given:
        message, help = "add_node is given a name, but nothing to run", "give the function after the name"
        yield Problem(given, message, help, tag="missing-key", subject="action")
    for value in (given[key] for key in ("node", "action") if key in given):
        if is_call_of(graph_made_by(value, ()), *BUILDERS):
            yield Problem(value, "a builder cannot be a node", "compile it first", tag="wrong-type")


def _sequence_problems(listed: PythonNode) -> Iterator[Problem]:
    if listed.is_list and not listed.items():
        yield Problem(listed.written, "a sequence needs at least one node", "add one", tag="invalid-value")
    for pair in (each for each in listed.items() if each.kind == "tuple" and each.is_complete):
        kinds = [each.kind for each in pair.items()]
        is_plain = [kind not in ("function", "class", "unknown", "instance", "external") for kind in kinds]
        if len(kinds) != 2 or is_plain[1] or (is_plain[0] and kinds[0] != "text"):
            yield Problem(pair, "this must be a name and a function", 'write ("name", function)', tag="wrong-type")


def _undescribed(tools: PythonNode) -> Iterator[Problem]:
    for tool in (each for each in tools.items() if each.is_certain):
        call = call_of(tool)
        is_bare = call and tool.name.endswith(".tools.tool") and len(call.node.entries()) == 1
        function = decorated_by(call) if call and is_bare else function_of(tool)
        if function and not function.docstring and "__doc__" not in function.file.text:
            message = f"the tool {quote(function.name)} has no docstring, which LangChain refuses"
            yield Problem(function.place, message, "add one: it is what the model is told", tag="missing-key")


def builder_problems(graph: Builder) -> Iterable[Problem]:
    found = list[Problem | None](call_problems(graph.call))
    for use in graph.uses if is_call_of(graph.call, STATE_GRAPH) and not class_called(graph.call) else ():
        if use.call and use.how == "method" and use.is_certain and str(use.name).isidentifier():
            found += (graph.judged(problem, use.call) for problem in call_problems(use.call, str(use.name)))
    return filter(None, found)
