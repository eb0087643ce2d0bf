"""Small projects whose configs have one key on each line, so that places are easy to tell."""

import json

from deflint_rules.langgraph.rules.examples import COMPILED

ABSENT = object()
TS_GRAPH = "export const graph = builder.compile();\n"


def config(**keys):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in keys.items() if value is not ABSENT)
    return "{\n" + ",\n".join(lines) + "\n}\n"


def python(graph="./agent.py:graph", code=COMPILED, files=None, **keys):
    """The reference is at 2:17, `dependencies` on line 3, and the first further key on line 4."""
    text = config(**{"graphs": {"a": graph}, "dependencies": ["."], **keys})
    return {"langgraph.json": text, "agent.py": code, **(files or {})}


def typescript(graph="./agent.ts:graph", code=TS_GRAPH, files=None, **keys):
    """The reference is at 2:17, and the first further key on line 3."""
    return {"langgraph.json": config(**{"graphs": {"a": graph}, **keys}), "agent.ts": code, **(files or {})}


def brief(result):
    """Each finding as `line:column level rule`, then after `->` what its fix writes."""
    return [
        f"{f.location.line}:{f.location.column} {f.level} {f.rule.removeprefix('langgraph/')}"
        + (f" -> {''.join(edit.text for edit in f.repair.replacements)}".rstrip() if f.repair else "")
        for f in result.findings
    ]
