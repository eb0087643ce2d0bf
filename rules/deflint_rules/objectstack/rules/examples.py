"""Small projects for the rules' examples."""

from __future__ import annotations

from textwrap import indent

from deflint.api import Example


def _defined(function: str, body: str) -> str:
    return (
        f"import {{ {function} }} from '@objectstack/spec';\n\nexport default {function}({{\n{indent(body, '  ')}}});\n"
    )


def agent(rest: str = "", *, name: str = "help_desk", file: str = "desk.agent.ts") -> Example:
    """A minimal agent, with `rest` as further lines of its literal."""
    start = f"name: '{name}',\nlabel: 'Help Desk',\nrole: 'Support clerk',\ninstructions: 'Answer briefly.',\n"
    return {file: _defined("defineAgent", start + (f"{rest}\n" if rest else ""))}


def skill(rest: str = "", *, tools: str = "'query_records'") -> Example:
    start = f"name: 'order_lookup',\nlabel: 'Order Lookup',\ntools: [{tools}],\n"
    return {"lookup.skill.ts": _defined("defineSkill", start + (f"{rest}\n" if rest else ""))}


def stack(body: str) -> Example:
    return {"objectstack.config.ts": _defined("defineStack", f"{body}\n")}


def yaml_agent(rest: str = "") -> Example:
    start = "name: help_desk\nlabel: Help Desk\nrole: Support clerk\ninstructions: Answer briefly.\n"
    return {"desk.agent.yaml": start + rest}


def lifecycle(*states: str, initial: str = "asking") -> Example:
    lines = "".join(f"    {state},\n" for state in states)
    return agent(f"lifecycle: {{\n  id: 'ticket',\n  initial: '{initial}',\n  states: {{\n{lines}  }},\n}},")


def depending_on(version: str) -> Example:
    return {"package.json": f'{{ "dependencies": {{ "@objectstack/spec": "{version}" }} }}\n'}
