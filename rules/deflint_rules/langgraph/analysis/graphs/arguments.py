"""The methods, keywords and kinds of value in Python's calls of LangGraph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from deflint.api import ERROR, Problem, quote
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
    LANGGRAPH,
    SEND,
    STATE_GRAPH,
    TOOL_NODE,
    is_call_of,
)
from deflint_rules.langgraph.analysis.graphs.served import graph_made_by

_NAME = Takes("a node's name", "text", help="give the name under which the node is added")
_NAMES = Takes("a list of nodes' names", "list tuple set none", None, items=_NAME)
_CALLABLE = Takes("a function or a runnable", "function class mapping", None)
_CLASS = Takes("a class", "class none", None)
_TOOLS = Takes("a list", "list tuple set none", None, items=Takes("a tool", "function class mapping", None))
_COMPILING = {
    "checkpointer": Takes("a checkpointer", "boolean none", ["langgraph.checkpoint.base.BaseCheckpointSaver"]),
    "store": Takes("a store", "none", ["langgraph.store.base.BaseStore"]),
    **dict.fromkeys(("interrupt_before", "interrupt_after"), _NAMES._replace(kinds="list tuple set none text")),
}
_ROUTING = {"source": _NAME, "path": _CALLABLE}
_TAKES = {
    STATE_GRAPH: {"state_schema": _CLASS._replace(kinds="class"), "input_schema": _CLASS, "output_schema": _CLASS},
    "add_node": {"node": _CALLABLE._replace(kinds="text function class"), "action": _CALLABLE, "input_schema": _CLASS},
    "add_edge": {"start_key": list_of(_NAME, "text list tuple set")._replace(noun=_NAME.noun), "end_key": _NAME},
    "add_conditional_edges": _ROUTING,
    "set_conditional_entry_point": _ROUTING,
    "add_sequence": {"nodes": list_of(Takes("a function, or a name with one", "function class tuple", None))},
    "set_entry_point": {"key": _NAME},
    "set_finish_point": {"key": _NAME},
    "compile": _COMPILING,
    TOOL_NODE: {"tools": _TOOLS._replace(kinds="list tuple set")},
    SEND: {"node": _NAME},
    CREATE_AGENT: {
        "model": Takes("a model or its name", "text", None),
        "tools": _TOOLS,
        "system_prompt": Takes("text", "text none", None),
        **_COMPILING,
    },
    CREATE_REACT_AGENT: {
        "model": Takes("a model or its name", "text function", None),
        "tools": _TOOLS._replace(kinds="list tuple set"),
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
    **dict.fromkeys((CREATE_AGENT, CREATE_REACT_AGENT), ("model", "tools")),
}
_PROMPTS = ("prompt", "system_prompt", "state_modifier", "messages_modifier", "instructions", "system_message")
_HINTS = {
    CREATE_AGENT: {**dict.fromkeys(_PROMPTS, "system_prompt"), "llm": "model"},
    CREATE_REACT_AGENT: {**dict.fromkeys(_PROMPTS, "prompt"), "llm": "model"},
    "compile": {"recursion_limit": 'give it in the config of a run, or to "with_config"', "memory": "checkpointer"},
}
CHECKED = (TOOL_NODE, SEND, COMMAND)
"""The further classes whose calls are checked, wherever they are."""


def call_problems(call: Call, method: str = "") -> Iterator[Problem]:
    """Those of one of the framework's classes or functions, or of one of a builder's methods."""
    name = method or FRAMEWORK.canonical(call.name)
    given = call.bind(*_POSITIONAL.get(name, ()))
    table = FRAMEWORK.table_of(name) or LANGGRAPH
    kinds = () if class_called(call) else kind_problems(given, _TAKES.get(name, {}), FRAMEWORK)
    found = [
        *keyword_problems(call, FRAMEWORK, name=f"{STATE_GRAPH}.{method}" if method else "", hints=_HINTS.get(name)),
        *(unless_newer(each, table.release(call.file)) for each in kinds),
        *(_node_problems(given) if method == "add_node" else _undescribed(given["tools"])),
    ]
    return (problem._replace(level=problem.level or ERROR) for problem in found)


def _node_problems(given: PythonNode) -> Iterator[Problem]:
    if given["node"].kind == "text" and given.is_complete and "action" not in given:
        message, help = "add_node is given a name, but nothing to run", "give the function after the name"
        yield Problem(given, message, help, tag="missing-key", subject="action")
    for value in (given[key] for key in ("node", "action") if key in given):
        if is_call_of(graph_made_by(value, ()), *BUILDERS):
            yield Problem(value, "a builder cannot be a node", "compile it first", tag="wrong-type")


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
