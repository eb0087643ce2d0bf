"""CrewAI as the Python reader knows it."""

from __future__ import annotations

from pathlib import Path

from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import Function, decorated_by, function_of
from deflint_rules.common.python.framework import Framework
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.releases import Table
from deflint_rules.crewai.data import AGENTS, CREW, TASKS
from deflint_rules.crewai.data.tools import TOOLS_TABLE

CLASSES = {AGENTS: "crewai.Agent", TASKS: "crewai.Task", CREW: "crewai.Crew"}
_TOO_LONG = "crewai.utilities.exceptions.context_window_exceeding_exception.LLMContextLengthExceeded"
TABLE = Table(Path(__file__).parents[1] / "data" / "crewai.txt", "crewai", roots=("crewai",))
FRAMEWORK = Framework(
    "CrewAI",
    ("crewai", "crewai_tools"),
    (TABLE, TOOLS_TABLE),
    decorators=[
        *(f"crewai.project.{inner}{name}" for inner in ("", "annotations.") for name in ("agent", "task", "crew")),
        *(f"crewai.flow.{inner}{name}" for inner in ("", "flow.") for name in ("start", "listen", "router")),
    ],
    results={"crewai.tools.tool": "crewai.tools.BaseTool"},
    replaced={
        **dict.fromkeys(("crewai.Pipeline", "crewai.pipeline", "crewai.routers"), "chain crews with a Flow"),
        **dict.fromkeys(("crewai.memory", "crewai.memory.storage"), "crewai.Memory"),
        "crewai.Process": "",  # crewai/crew-argument reports its unknown members.
        f"{_TOO_LONG}Exception": 'use "LLMContextLengthExceededError"',
        "crewai.Task.execute": "execute_sync",
        "crewai_tools.BaseTool": "crewai.tools.BaseTool",
        "crewai_tools.tool": "crewai.tools.tool",
    },
)


def crewai_name(call: Call) -> str:
    """The last word of the name of what is called, if that is in the `crewai` package."""
    return call.name.rpartition(".")[2] if call.name.startswith("crewai.") else ""


def kind_made_by(call: Call) -> str | None:
    """Whether a call makes an agent, a task or a crew."""
    classes = TABLE.ancestors(call.name) if crewai_name(call)[:1].isupper() else ()
    return next((kind for kind, name in CLASSES.items() if name in classes), None)


def method_of(value: PythonNode) -> Function | None:
    """The project's function that a value is, also under a decorator of `crewai.project`."""
    call = call_of(value)
    return decorated_by(call) if call and call.name.startswith("crewai.project.") else function_of(value)


def result_of(value: PythonNode) -> PythonNode:
    """The value, or what `self.name()` returns. A decorated method is run once, so each call gives the same object."""
    call = call_of(value)
    method = call and not call.node.value and method_of(call.callee)
    returned = method.returns if method else []
    return result_of(returned[0]) if len(returned) == 1 and call_of(returned[0]) is not call else value
