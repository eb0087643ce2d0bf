"""Small projects for the rules' examples."""

from __future__ import annotations

from deflint.api import Example

TOOLS = {"shop/tools.py": "def price(item):\n    return 3\n\n\nCURRENCY = 'EUR'\n"}
REFUNDS = {"shop/refunds.yaml": "name: refunds\ninstruction: Handle refunds.\n"}


def agent(rest: str = "", files: Example | None = None, *, name: str = "clerk", folder: str = "shop") -> Example:
    return {f"{folder}/root_agent.yaml": f"name: {name}\ninstruction: Help the customer.\n{rest}", **(files or {})}


def in_python(code: str) -> Example:
    return {"shop/agent.py": f"from google.adk.agents import Agent\n\n\n{code}"}


def with_tool(name: str, args: str = "") -> Example:
    return agent(f"tools:\n  - name: {name}\n" + (f"    args:\n      {args}\n" if args else ""), TOOLS)


def with_sub_agents(*paths: str, files: Example = REFUNDS) -> Example:
    return agent("sub_agents:\n" + "".join(f"  - config_path: {path}\n" for path in paths), files)


def of_class(name: str, rest: str, files: Example = REFUNDS) -> Example:
    return {"shop/root_agent.yaml": f"agent_class: {name}\nname: flow\n{rest}", **files}


def workflow(*chains: str, files: Example | None = None) -> Example:
    edges = "".join(f"  - {chain}\n" for chain in chains)
    return of_class("Workflow", f"edges:\n{edges}", {**REFUNDS, **TOOLS, **(files or {})})
