"""Small apps for the rules' examples."""

from __future__ import annotations

from itertools import pairwise
from textwrap import indent

from deflint.api import Example

HEADER = "kind: app\nversion: 0.4.0\napp: {name: Guide, mode: workflow}\n"
START = "type: start\nvariables: [{variable: topic, label: Topic, type: text-input}]"
END = "type: end\noutputs: []"
LLM = """type: llm
model: {provider: langgenius/openai/openai, name: gpt-6-luna, mode: chat}
prompt_template: [{role: user, text: "Explain {{#start.topic#}}."}]
context: {enabled: false}"""
CODE = """type: code
code_language: python3
code: |
  def main(topic):
      return {"size": len(topic)}
variables: [{variable: topic, value_selector: [start, topic]}]
outputs: {size: {type: number}}"""
TEMPLATE = """type: template-transform
template: "About {{ topic }}"
variables: [{variable: topic, value_selector: [start, topic]}]"""
IF_ELSE = """type: if-else
cases:
  - case_id: given
    logical_operator: and
    conditions: [{variable_selector: [start, topic], comparison_operator: not empty}]"""
ITERATION = "type: iteration\nstart_node_id: first\niterator_selector: [sys, files]\noutput_selector: [step, item]"


def node(id: str, data: str, container: str = "") -> str:
    parent = f"  parentId: {container}\n" if container else ""
    return f"- id: {id}\n{parent}  data:\n{indent(data, '    ')}\n"


def edge(source: str, target: str, handle: str = "") -> str:
    by_handle = f", sourceHandle: {handle}" if handle else ""
    return f"- {{source: {source}, target: {target}{by_handle}}}\n"


def app(step: str = "", *, nodes: str = "", edges: str | None = None, workflow: str = "") -> Example:
    """A workflow in which the step, if any, lies between a start and an end."""
    chain = {"start": START, **({"step": step} if step else {}), "end": END}
    edges = "".join(edge(*pair) for pair in pairwise(chain)) if edges is None else edges
    nodes = "".join(node(id, data) for id, data in chain.items()) + nodes
    graph = f"graph:\n  nodes:\n{indent(nodes, '    ')}  edges:\n{indent(edges, '    ')}"
    return {"app.yml": f"{HEADER}workflow:\n{indent(workflow + graph, '  ')}"}


def variable(fields: str = "value_type: string, value: Welsh") -> Example:
    return app(workflow=f"environment_variables: [{{name: LANGUAGE, {fields}}}]\n")


def iteration(edges: str | None = None) -> Example:
    return app(ITERATION, nodes=node("first", "type: iteration-start", "step"), edges=edges)
