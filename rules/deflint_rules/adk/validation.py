"""Check each definition in a file against its class's schema, and word ADK's usual mistakes as one finding each."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from deflint.api import WARNING, Node, Problem, Validation, near_miss, quote, rename_key, wrap_value
from deflint_rules.adk import vocabulary as adk
from deflint_rules.adk.shapes import agents, genai, references

if TYPE_CHECKING:
    from deflint_rules.adk.definitions import Agent

_GENAI_KEYS = ("generate_content_config", "static_instruction", "examples")
_CODE_KEYS = ("model_code", "input_schema", "output_schema")


def validate(agent: Agent) -> Validation:
    result, outline = Validation(), agent.outline
    if not agent.node.is_mapping:
        return agents.schema_of(None).check(agent.node)
    if wrapper := _wrapper(agent.node):
        help = f"remove {wrapper.label}, and move what is under it to the top level"
        message = f"the agent's keys are nested under {wrapper.label}"
        result.add(Problem(wrapper.key_place, message, help, tag="unknown-key"), wrapper)
        return result
    for body in outline.bodies:
        _check_body(body.node, agent.class_of(body), result, is_custom=not body.built_in)
    for chains in outline.workflows:
        for edge in chains.explicit:
            result.extend(references.EDGE.check(edge))
        for problem in chains.problems:
            result.add(problem, chains.edges)
    for reference in outline.references:
        if "edges" in reference.path and reference.key != "agent" and reference.parent.key != "sub_agents":
            result.extend(references.REFERENCE.check(reference))
    _merge(result, list(_misshapen(agent)))
    result.problems = [_reworded(problem) for problem in result.problems]
    return result


def _wrapper(root: Node) -> Node | None:
    """The one key under which the whole agent has been written."""
    entries = root.entries()
    return entries[0] if len(entries) == 1 and "name" in entries[0] and entries[0].key not in adk.ALL_KEYS else None


def _check_body(body: Node, name: str | None, result: Validation, *, is_custom: bool) -> None:
    entry = adk.class_entry(body)
    if entry.exists and entry.key != "agent_class":
        fix = rename_key(entry, "agent_class", safe=near_miss(entry.key, ["agent_class"]) is not None)
        problem = Problem(entry.key_place, f"unknown key {entry.label}", 'did you mean "agent_class"?', fix)
        result.add(problem._replace(tag="unknown-key"), entry, "agent_class")
        body = Node(body.document, body.path, {e.key: e.value for e in body.entries() if e.key != entry.key})
    elif implied := adk.implied_class(body):
        message = f'these are the keys of a {implied}, but without "agent_class" this is an LlmAgent'
        result.add(Problem(body.key_place, message, f'add "agent_class: {implied}"', tag="missing-key"), entry)
    result.extend(agents.schema_of(name, is_custom).check(body))


def _misshapen(agent: Agent) -> Iterator[tuple[Node, Problem]]:
    """Mappings that are written as something else entirely, where a finding for each key would not help."""
    opaque = {body.node.path for body in agent.outline.bodies if not agent.class_of(body)}
    tools = {item.path for item in agent.tools}
    for reference in agent.outline.references:
        is_checked = not any(reference.path[:depth] in opaque for depth in range(len(reference.path)))
        is_in_use = reference.key != "agent" or reference.path[:-2] in tools
        if is_checked and is_in_use and reference.is_mapping and (problem := _reference_problem(reference)):
            yield reference, problem
    for body in agent.bodies("LlmAgent"):
        for entry in map(body.__getitem__, _CODE_KEYS):
            if entry.is_mapping and entry.value and not _has(entry, "name"):
                message = f"{entry.label} cannot be written inline"
                help = 'define it in Python and refer to it: "name: my_agent.module.attribute"'
                yield entry, Problem(entry, message, help, tag="wrong-type")


def _has(mapping: Node, *keys: str) -> bool:
    return any(entry.key in keys or near_miss(entry.key, keys) for entry in mapping.entries())


def _reference_problem(reference: Node) -> Problem | None:
    path, code = reference["config_path"], reference["code"]
    if path.is_set and code.is_set:
        message = 'a reference takes "config_path" or "code", not both'
        return Problem(code.key_place, message, "remove one of them", tag="key-combination")
    others = [entry.key for entry in reference.entries() if entry.key not in ("config_path", "code")]
    is_misspelt = any(near_miss(key, ["config_path", "code"]) for key in others)
    if path.is_set or code.is_set or is_misspelt or (len(others) == 1 and others[0] in references.ALIASES):
        return None
    if "instruction" in reference or "agent_class" in reference:
        help = 'move it into a file of its own, and write "config_path: that_file.yaml"'
        return Problem(reference, "an agent cannot be defined inline here", help, tag="missing-key")
    help = 'write "config_path: other_agent.yaml", or "code: my_agent.module.agent"'
    return Problem(reference, 'a reference needs a "config_path" or a "code"', help, tag="missing-key")


def _merge(result: Validation, replacements: list[tuple[Node, Problem]]) -> None:
    """Put one problem in place of all those at or below a node."""
    paths = {node.path for node, _ in replacements}
    result.problems = [
        problem
        for problem in result.problems
        if not any(problem.at.path[:depth] in paths for depth in range(len(problem.at.path) + 1))
    ]
    for node, problem in replacements:
        result.add(problem, node)


def _reworded(problem: Problem) -> Problem:
    at = problem.at
    if "edges" in at.path:
        problem = problem._replace(message=re.sub(r' in (an item of ){2,}"edges"', " in this node", problem.message))
    if problem.tag == "unknown-key" and any(key in _GENAI_KEYS for key in at.path[:-1]):
        return problem if genai.is_mistake(at.path[-1]) else _perhaps_newer(problem)
    if problem.tag == "wrong-type" and isinstance(at, Node) and at.text and (key := _key_for_bare_string(at)):
        is_item = at.parent.is_list
        before, after = (f"{key}: ", "") if is_item else (f"{{{key}: ", "}")
        is_word = all(letter.isalnum() or letter in "_./-" for letter in at.text)
        fix = wrap_value(at, before, after, title=f"Put it under {quote(key)}", safe=True) if is_word else None
        return problem._replace(help=f"write {quote(before + at.text + after)}" if is_word else problem.help, fix=fix)
    return problem


def _perhaps_newer(problem: Problem) -> Problem:
    help = "ADK refuses it, unless a newer google-genai has added it" + f"; {problem.help}" * bool(problem.fix)
    return problem._replace(level=WARNING, help=help)


def _key_for_bare_string(node: Node) -> str | None:
    """The key that a string lacks, where it stands in place of a reference."""
    holder: Hashable = node.parent.key if node.parent.is_list else node.key
    text = node.text or ""
    if (holder == "sub_agents") == node.parent.is_list and holder in ("sub_agents", "agent"):
        return "config_path" if text.endswith(adk.YAML_SUFFIXES) else "code" if "." in text else None
    if node.parent.is_list:
        return "name" if holder == "tools" or str(holder).endswith("_callbacks") else None
    return "name" if holder in _CODE_KEYS and "." in text else None
