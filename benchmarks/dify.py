"""A generated Dify export of 5,000 lines against one HoloDeck agent."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from benchmarks.measuring import Job, Row, compare, program, slower
from benchmarks.projects import write_agents
from benchmarks.speed import deflint

LINES = 5000

Data = dict[str, Any]
_PROMPT = "你是一位园艺顾问。Read the notes below, and answer in three short sentences.\n" * 6
_PYTHON = """import json

def main(notes: str) -> dict:
    try:
        rows = json.loads(notes)
    except ValueError:
        return {"text": ""}
    return {"text": "\\n".join(row["plant"] for row in rows if row.get("plant"))}
"""
_JAVASCRIPT = (
    "function main({notes}) {\n  const words = notes.split(' ')\n  return {text: words.slice(0, 40).join(' ')}\n}\n"
)


def _kinds(before: list[str]) -> Iterator[tuple[Data, str]]:
    """Nodes of the usual types, each with the output that the next one reads. `before` selects the last one's."""

    def code(language: str, source: str) -> Data:
        outputs = {"text": {"type": "string", "children": None}}
        return {"type": "code", "code_language": language, "code": source, "variables": inputs(), "outputs": outputs}

    def inputs() -> list[Data]:
        return [{"variable": "notes", "value_selector": [*before]}]

    def text() -> str:
        return "{{#" + ".".join(before) + "#}}"

    while True:
        model = {
            "provider": "langgenius/openai/openai",
            "name": "gpt-6-luna",
            "mode": "chat",
            "completion_params": {"top_p": 0.7},
        }
        messages = [{"role": "system", "text": _PROMPT}, {"role": "user", "text": text()}]
        off = {"context": {"enabled": False, "variable_selector": []}, "vision": {"enabled": False}}
        yield {"type": "llm", "model": model, "prompt_template": messages, **off}, "text"
        yield code("python3", _PYTHON), "text"
        template = "{% for line in notes.splitlines() %}- {{ line | trim }}\n{% endfor %}"
        yield {"type": "template-transform", "template": template, "variables": inputs()}, "output"
        request = {
            "method": "post",
            "url": "https://seeds.invalid/orders",
            "headers": "Accept:text/plain",
            "params": "",
        }
        body = {"type": "json", "data": [{"key": "", "type": "text", "value": text()}]}
        yield {"type": "http-request", **request, "authorization": {"type": "no-auth"}, "body": body}, "body"
        yield code("javascript", _JAVASCRIPT), "text"
        names = dict.fromkeys(("provider_id", "provider_name", "tool_name", "tool_label"), "stock")
        settings = {
            "tool_configurations": {"region": None},
            "tool_parameters": {"query": {"type": "mixed", "value": text()}},
        }
        yield {"type": "tool", "provider_type": "builtin", **names, **settings}, "text"
        condition = {"variable_selector": [*before], "comparison_operator": "not empty", "value": ""}
        yield (
            {"type": "if-else", "cases": [{"case_id": "true", "logical_operator": "and", "conditions": [condition]}]},
            "result",
        )


def _export(count: int) -> str:
    ids = [str(1760000000100 + 7311 * number) for number in range(count + 2)]
    before = [ids[0], "notes"]
    chain: list[Data] = [{"type": "start", "variables": [{"variable": "notes", "label": "Notes", "type": "paragraph"}]}]
    for id, (data, output) in zip(ids[1:-1], _kinds(before), strict=False):
        chain.append(data)
        before[:] = id, output
    stale = [{"variable": f"old{number}", "value_selector": [f"175000000000{number}", "text"]} for number in range(3)]
    chain.append({"type": "end", "outputs": [{"variable": "result", "value_selector": before}, *stale]})
    nodes, edges = [], []
    for number, (id, data) in enumerate(zip(ids, chain, strict=True)):
        canvas = {key: {"x": 300 * number, "y": 240.5} for key in ("position", "positionAbsolute")}
        looks = {"height": 90, "width": 244, "selected": False, "sourcePosition": "right", "targetPosition": "left"}
        labelled = {**data, "title": f"Step {number}", "desc": "", "selected": False}
        nodes.append({"id": id, "type": "custom", "data": labelled, **canvas, **looks})
    for source, target, first, second in zip(ids, ids[1:], chain, chain[1:], strict=False):
        handle = "true" if first["type"] == "if-else" else "source"
        ends = {"source": source, "sourceHandle": handle, "target": target, "targetHandle": "target"}
        types = {"isInIteration": False, "sourceType": first["type"], "targetType": second["type"]}
        edges.append({"id": f"{source}-{handle}-{target}-target", **ends, "type": "custom", "zIndex": 0, "data": types})
    workflow = {"environment_variables": [], "features": {}, "graph": {"nodes": nodes, "edges": edges}}
    app = {"kind": "app", "version": "0.4.0", "app": {"name": "Orders", "mode": "workflow"}, "workflow": workflow}
    return yaml.safe_dump(app, allow_unicode=True)


def write_export(folder: Path) -> None:
    """An export of at least `LINES` lines, as Dify writes one, with three selectors of deleted nodes."""
    count = LINES // 60
    while (text := _export(count)).count("\n") < LINES:
        count += 1
    folder.mkdir(parents=True)
    (folder / "orders.yml").write_text(text, encoding="utf-8")


def large_export(scratch: Path, rounds: int) -> Iterator[Row]:
    write_export(scratch / "export")
    command = [program("deflint"), "check", "--format", "text", "orders.yml"]
    export = Job(scratch / "export", command, says="(1 dify): 3 warnings.")
    ours, agent = compare(5 * rounds, export, deflint(write_agents(scratch / "one", 1), 2, "team0/agent0/agent.yaml"))
    yield slower(f"A Dify export of {LINES:,} lines", ours, "one agent", agent, target=3)
