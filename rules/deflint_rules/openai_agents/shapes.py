"""The kinds of value that the SDK's keywords take."""

from deflint_rules.common.python.checks import TEXT, Takes, list_of
from deflint_rules.openai_agents.data import (
    AGENT,
    AS_TOOL,
    CLONE,
    FUNCTION_TOOL,
    HANDOFF,
    HOSTED_TOOLS,
    PROVIDERS,
    RUNS,
    SERVERS,
    SETTINGS,
)

_FOREIGN = ("langchain", "crewai", "pydantic_ai.")
_CALLABLE = Takes("a function", "function class")
_TEXT_OR_NONE = Takes("text", "text none")
_FLAG = Takes("True or False", "boolean")
_NUMBER = Takes("a number", "number text boolean none")
_AN_AGENT = Takes("an agent", classes=["agents.AgentBase", AGENT])
A_TOOL = Takes("a tool", classes=["agents.FunctionTool", *HOSTED_TOOLS], refused=_FOREIGN)
_SETTINGS = Takes("a ModelSettings", "mapping", [SETTINGS])
_TYPE = Takes("a type", "class none", ["agents.AgentOutputSchemaBase"], help="give the class itself")
A_HANDOFF = _AN_AGENT._replace(classes=["agents.AgentBase", AGENT, "agents.Handoff"])


def _list(items: Takes | None) -> Takes:
    return list_of(items, "list") if items else Takes("a list", "list")


def _guardrails(side: str) -> Takes:
    return _list(
        Takes(
            f"an {side} guardrail",
            classes=[f"agents.{side.title()}Guardrail"],
            help=f"decorate its function with @{side}_guardrail",
        )
    )


_OF_AGENT = {
    "name": TEXT,
    "handoff_description": _TEXT_OR_NONE,
    "instructions": Takes("text or a function", "text function class none", help="join the lines into one text"),
    "prompt": Takes("a stored prompt", "mapping function none", None, help="write instructions= for text"),
    "tools": _list(A_TOOL),
    "handoffs": _list(None),
    "mcp_servers": _list(Takes("an MCP server", classes=["agents.mcp.MCPServer"])),
    "mcp_config": Takes("a dict", "mapping", None),
    "model": Takes("a name or a Model", "text none", ["agents.Model"], refused=("openai.", "agents.Async", *_FOREIGN)),
    "model_settings": _SETTINGS,
    "input_guardrails": _guardrails("input"),
    "output_guardrails": _guardrails("output"),
    "output_type": _TYPE,
    "hooks": Takes("an AgentHooks", "none", ["agents.AgentHooks", "agents.lifecycle.AgentHooksBase"]),
    "tool_use_behavior": Takes("a name, a StopAtTools or a function", "text mapping function", None),
    "reset_tool_choice": _FLAG,
}
_OF_RUN = {
    "starting_agent": _AN_AGENT,
    "input": Takes("text or a list of items", "text list tuple mapping", None),
    "max_turns": Takes("a number", "number boolean none"),
    "run_config": Takes("a RunConfig", "mapping none", ["agents.RunConfig"]),
}
TAKES = {
    **dict.fromkeys((AGENT, CLONE), _OF_AGENT),
    **dict.fromkeys(RUNS, _OF_RUN),
    **{name: {"params": Takes("a dict", "mapping", None)} for name in SERVERS},
    **{name: {"model": TEXT, "openai_client": Takes("an AsyncOpenAI", "none", None)} for name in PROVIDERS},
    **{name: {"guardrail_function": _CALLABLE} for name in ("agents.InputGuardrail", "agents.OutputGuardrail")},
    FUNCTION_TOOL: {
        "func": Takes("a function", "function class none", None, help="give a name as name_override="),
        "name_override": _TEXT_OR_NONE,
    },
    AS_TOOL: {"tool_name": _TEXT_OR_NONE},
    HANDOFF: {
        "agent": _AN_AGENT,
        "tool_name_override": _TEXT_OR_NONE,
        "on_handoff": _CALLABLE._replace(kinds="function class none"),
        "input_type": _TYPE,
    },
    "agents.RunConfig": {"model": _OF_AGENT["model"], "model_settings": _SETTINGS._replace(kinds="mapping none")},
    "agents.AgentOutputSchema": {"output_type": _TYPE},
    SETTINGS: dict.fromkeys(("temperature", "top_p", "max_tokens"), _NUMBER),
}
