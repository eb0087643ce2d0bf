"""ADK's classes, their keys, its built-in tools, and the modules that it refuses to import."""

import inspect
import json
import sys
from pathlib import Path

from google.adk import agents, tools, workflow
from google.adk.agents import config_agent_utils as loader


def nodes_in(module):
    members = {name: getattr(module, name, None) for name in module.__all__ if name != "Agent"}
    return {
        name: kind for name, kind in members.items() if inspect.isclass(kind) and issubclass(kind, workflow.BaseNode)
    }


def added(model, base):
    return [name for name in model.model_fields if name not in base.model_fields]


def load(folder: Path) -> None:
    base, classes = agents.BaseAgent, nodes_in(agents)
    # Some of the classes cannot be imported without further packages.
    built_in = {name: getattr(tools, name) for name in sorted(tools.__all__) if name.islower()}
    facts = {
        "COMMON_KEYS": list(base.config_type.model_fields),
        "AGENT_KEYS": {name: added(kind.config_type, base.config_type) for name, kind in classes.items()},
        "AGENT_MODULES": {name: kind.__module__.rpartition(".")[2] for name, kind in classes.items()},
        "MANAGED_AGENT_FIELDS": added(agents.ManagedAgent, base),
        "LLM_FIELDS_IN_PYTHON_ONLY": added(agents.LlmAgent, agents.LlmAgent.config_type),
        "BASE_NODE_FIELDS": list(workflow.BaseNode.model_fields),
        "NODE_FIELDS": {name: added(kind, workflow.BaseNode) for name, kind in nodes_in(workflow).items()},
        "TOOL_INSTANCES": [name for name, tool in built_in.items() if isinstance(tool, tools.BaseTool)],
        "TOOL_FUNCTIONS": [name for name, tool in built_in.items() if inspect.isfunction(tool)],
        "TOOL_CLASSES": [name for name in sorted(tools.__all__) if name not in built_in],
        # Those of the standard library are refused too.
        "BLOCKED_MODULES": sorted(loader._BLOCKED_MODULES - sys.stdlib_module_names),
        "BLOCKED_PREFIXES": sorted(loader._BLOCKED_MODULE_PREFIXES),
    }
    (folder / "facts.json").write_text(json.dumps(facts))
