"""LangGraph and LangChain, as the Python reader knows them."""

from __future__ import annotations

from pathlib import Path

from deflint_rules.common.python.calls import Call
from deflint_rules.common.python.framework import Framework
from deflint_rules.common.python.releases import Table
from deflint_rules.langgraph import data

STATE_GRAPH = "langgraph.graph.StateGraph"
BUILDERS = (STATE_GRAPH, "langgraph.graph.MessageGraph", "langgraph.graph.Graph")
CREATE_AGENT, CREATE_REACT_AGENT = "langchain.agents.create_agent", "langgraph.prebuilt.create_react_agent"
AGENTS = (CREATE_AGENT, CREATE_REACT_AGENT, "deepagents.create_deep_agent", "deepagents.graph.create_deep_agent")
INIT_CHAT_MODEL = "langchain.chat_models.init_chat_model"
TOOL_NODE, TOOLS_CONDITION = "langgraph.prebuilt.ToolNode", "langgraph.prebuilt.tools_condition"
COMMAND, SEND = "langgraph.types.Command", "langgraph.types.Send"
HELPERS = (
    "langchain.agents.middleware.AgentMiddleware",
    *(f"langchain.agents.structured_output.{name}Strategy" for name in ("Auto", "Provider", "Tool")),
    *(f"langgraph.types.{name}Policy" for name in ("Cache", "Retry", "Timeout", "Trace")),
    *("langgraph.checkpoint.memory.InMemorySaver", "langgraph.func.entrypoint", "langgraph.func.task"),
    "langgraph.types.interrupt",
)
CHAINING = (
    *("add_node", "add_edge", "add_conditional_edges", "add_sequence", "validate"),
    *("set_entry_point", "set_conditional_entry_point", "set_finish_point", "set_node_defaults"),
)
"""The builder's methods that return the builder."""
STARTING = ("invoke", "ainvoke", "stream", "astream")
RUNNING = (*STARTING, "astream_events", "batch", "abatch", "get_graph", "get_state")
"""The methods that only a compiled graph has."""

LANGGRAPH, LANGCHAIN = (
    Table(Path(data.__file__).with_name(f"{name}.txt"), name, roots=(name,)) for name in ("langgraph", "langchain")
)
_OLD_AGENTS = ("AgentExecutor", "initialize_agent", "create_tool_calling_agent", "create_react_agent", "AgentType")
_OLD_AGENTS_HELP = 'use "create_agent", or import it from "langchain_classic.agents" and require langchain-classic'
FRAMEWORK = Framework(
    "LangGraph",
    ("langgraph", "langchain", "deepagents"),
    (LANGGRAPH, LANGCHAIN),
    results={f"{STATE_GRAPH}.{name}": STATE_GRAPH for name in CHAINING},
    replaced={
        **{f"langchain.agents.{name}": _OLD_AGENTS_HELP for name in _OLD_AGENTS},
        "langgraph.graph.Graph": STATE_GRAPH,
        "langgraph.graph.graph.CompiledGraph": "langgraph.graph.state.CompiledStateGraph",
        "langgraph.prebuilt.ToolExecutor": TOOL_NODE,
        **{f"langchain.{name}": f"langchain_core.{name}" for name in ("prompts", "output_parsers", "callbacks")},
        **{f"langchain.{name}": f"langchain_classic.{name}" for name in ("chains", "memory", "retrievers", "hub")},
        "langchain.schema": 'import it from "langchain_core", which has messages, documents and output_parsers',
        **{f"langchain.tools.{name}": f"langchain_core.tools.{name}" for name in ("Tool", "StructuredTool")},
        "langchain.schema.runnable": "langchain_core.runnables",
        "langchain.text_splitter": "langchain_text_splitters",
    },
)


def is_call_of(call: Call | None, *names: str) -> bool:
    """Whether it calls one of some classes or functions, by canonical name."""
    return bool(call and FRAMEWORK.canonical(call.name) in names)
