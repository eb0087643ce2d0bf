"""Check each definition in a file against its class's schema, and word ADK's usual mistakes as one finding each."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import Fix, Node, Problem, Validation, near_miss, quote, replace_value
from deflint_rules.adk.analysis import evidence
from deflint_rules.adk.analysis.resolved import Resolved
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.shapes import agents, references
from deflint_rules.common.guesses import did_you_mean


def validate(agent: Resolved) -> Validation:
    result, outline = Validation(), agent.outline
    if not outline.root.is_mapping:
        return agents.schema_of(None).check(outline.root)
    if wrapper := _wrapper(outline.root):
        help = f"remove {wrapper.label}, and move what is under it to the top level"
        message = f"the agent's keys are nested under {wrapper.label}"
        result.add(Problem(wrapper.key_place, message, help, tag="unknown-key"), wrapper)
        return result
    if outline.root.value and agent.source.name == adk.ROOT_NAME and not evidence.has_known_key(agent.source):
        help = 'write "name:" with an identifier, "model:" with the name of a model, and "instruction:" with the prompt'
        message = "none of the keys in this file is ADK's"
        result.add(Problem(outline.root.key_place, message, help, tag="missing-key"), outline.root)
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
            result.extend(references.REFERENCE.check(reference, called=_called(reference)))
    _merge(result, list(_misshapen(agent)))
    result.problems = [problem for problem in result.problems if not _is_read_by_own_code(problem, agent)]
    return result


def _is_read_by_own_code(problem: Problem, agent: Resolved) -> bool:
    return problem.tag == "unknown-key" and any(problem.at.path[-1] in each.own_keys for each in agent.trees)


def _called(node: Node) -> str:
    """What to call a node in a chain, where `an item of an item of "edges"` would help nobody."""
    return "this node" if node.parent.is_list and node.parent.parent.is_list else ""


def _wrapper(root: Node) -> Node | None:
    """The one key under which the whole agent has been written."""
    entries = root.entries()
    return entries[0] if len(entries) == 1 and "name" in entries[0] and entries[0].key not in adk.ALL_KEYS else None


def _check_body(body: Node, name: str | None, result: Validation, *, is_custom: bool) -> None:
    entry = adk.class_entry(body)
    if entry.exists and entry.key != "agent_class":
        guess = near_miss(entry.key, ["agent_class"]) or "agent_class"
        problem = Problem(entry.key_place, f"unknown key {entry.label}", tag="unknown-key")
        problem = did_you_mean(problem, guess, is_built_in=True)
        if name and not is_custom and entry.text and entry.text not in adk.CLASS_SPELLINGS:
            fixes = (problem.fix, replace_value(entry, name, safe=False))
            fix = Fix("Name the class", [edit for each in fixes if each for edit in each.edits], safe=False)
            problem = problem._replace(help=f"write {quote(f'agent_class: {name}')}", fix=fix if all(fixes) else None)
        result.add(problem, entry, "agent_class")
        body = Node(body.document, body.path, {e.key: e.value for e in body.entries() if e.key != entry.key})
    elif implied := adk.implied_class(body):
        message = f'these are the keys of a {implied}, but without "agent_class" this is an LlmAgent'
        result.add(Problem(body.key_place, message, f'add "agent_class: {implied}"', tag="missing-key"), entry)
    result.extend(agents.schema_of(name, is_custom).check(body, called=_called(body)))


def _misshapen(agent: Resolved) -> Iterator[tuple[Node, Problem]]:
    """Mappings that are written as something else entirely, where a finding for each key would not help."""
    opaque = {body.node.path for body in agent.outline.bodies if not agent.class_of(body)}
    tools = {item.path for item in agent.tools}
    for reference in agent.outline.references:
        is_checked = not any(reference.path[:depth] in opaque for depth in range(len(reference.path)))
        is_in_use = reference.key != "agent" or reference.path[:-2] in tools
        if is_checked and is_in_use and reference.is_mapping and (problem := _reference_problem(reference)):
            yield reference, problem
    for body in agent.bodies("LlmAgent"):
        for entry in map(body.__getitem__, references.CODE_KEYS):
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
