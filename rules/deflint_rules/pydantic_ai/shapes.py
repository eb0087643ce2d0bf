"""The kinds of value that Pydantic AI's keywords take."""

from deflint_rules.common.python.checks import TEXT, Takes, list_of
from deflint_rules.pydantic_ai.data import AGENT, RUNS, TOOL, TOOLSET

_FUNCTION = Takes("a function", "function class")
_TOOLS = list_of(Takes("a function or a Tool", "function class", [TOOL]))
_TOOLSETS = Takes(
    "a toolset", "function", ["pydantic_ai.AbstractToolset"], help="give a FunctionToolset or an MCPToolset"
)
_MODEL = Takes("a name or a Model", "text none", ["pydantic_ai.models.Model"], refused=("openai.", "langchain"))
_INSTRUCTION = Takes("text or a function", "text function", None)
_NAME = Takes("text", "text none number boolean")
_OF_RUN = {
    "model": _MODEL,
    "model_settings": Takes("a dict", "mapping function none", None),
    "toolsets": list_of(_TOOLSETS, "list tuple set none"),
}
_OF_MODEL = {
    "model_name": TEXT,
    "provider": Takes("a name or a Provider", "text", ["pydantic_ai.models.Provider"], refused=["openai."]),
}
TAKES = {
    AGENT: {
        **_OF_RUN,
        "name": _NAME,
        "tools": _TOOLS,
        "system_prompt": Takes(
            "text", "text list tuple set mapping", items=TEXT, help="for a function, write instructions="
        ),
        "instructions": Takes(
            "text or a function", "text function list tuple set mapping none", None, items=_INSTRUCTION
        ),
        "output_type": Takes("a type", "class function list tuple", None, help="give the class itself"),
        "retries": Takes("a number", "number boolean mapping none", None),
    },
    **{
        f"{AGENT}.{name}": {**_OF_RUN, "user_prompt": Takes("text or a list", "text list tuple none", None)}
        for name in RUNS
    },
    **{
        f"{AGENT}.{name}": {"func": _FUNCTION._replace(kinds="function class none", classes=None), "name": _NAME}
        for name in ("tool", "tool_plain", "system_prompt", "instructions")
    },
    TOOL: {"function": _FUNCTION, "name": _NAME},
    TOOLSET: {"tools": _TOOLS},
    f"{TOOLSET}.prefixed": {"prefix": TEXT},
    **{
        f"pydantic_ai.models.{name}Model": _OF_MODEL
        for name in ("openai.OpenAIChat", "openai.OpenAIResponses", "anthropic.Anthropic", "google.Google")
    },
    "pydantic_ai.providers.openai.OpenAIProvider": {"base_url": Takes("text", "text none", None)},
}
