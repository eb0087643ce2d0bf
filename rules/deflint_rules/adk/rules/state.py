"""Placeholders in instructions, which ADK fills from the session's state on every turn."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, File, Node, Problem, quote, rule
from deflint_rules.adk.analysis import surroundings
from deflint_rules.adk.analysis.file_trees import FileTree
from deflint_rules.adk.definitions import Agent, agent_in
from deflint_rules.adk.references import BRACES, output_keys
from deflint_rules.adk.rules.examples import of_class
from deflint_rules.adk.rules.launch import has_loose_ends
from deflint_rules.common.guesses import fixed_within, unknown_name


def _pipeline(key: str) -> dict[str, str]:
    steps = {
        "shop/find.yaml": "name: find\ninstruction: Find the order.\noutput_key: order_id\n",
        "shop/refund.yaml": f"name: refund\ninstruction: Refund order {{{key}}}.\n",
    }
    return dict(
        of_class("SequentialAgent", "sub_agents:\n  - config_path: find.yaml\n  - config_path: refund.yaml\n", steps)
    )


def _is_state_key(name: str) -> bool:
    scope, colon, key = name.rpartition(":")
    return key.isidentifier() and (not colon or scope in ("app", "user", "temp"))


def _scripts(tree: FileTree) -> list[File]:
    agents = map(agent_in, tree.files)
    found = (agent.imports.find(code) for agent in agents for code in agent.code)
    named = [file for each in found if each for file in each.symbol.files if file.is_file]
    return list(dict.fromkeys([*surroundings.scripts_around(tree.folder), *named]))


def _keys_in_code(tree: FileTree) -> set[str]:
    return set().union(*(script.derive(surroundings.possible_state_keys) for script in tree.derive(_scripts)))


def _writers(tree: FileTree) -> list[File]:
    return [*tree.files, *tree.derive(_scripts)]


@rule("adk/unset-state", WARNING, on=Agent, bad=_pipeline("orderid"), good=_pipeline("order_id"), fixable=True)
def unset_state(agent: Agent) -> Iterator[Problem]:
    """An instruction has a `{placeholder}` that nothing sets.

    The file loads, and the turn fails when the key is not in the state. Doubled braces are no escape. A key counts
    as set if an `output_key` of the same agent tree has it, or if Python code around the agent mentions it.
    """
    for body in agent.bodies("LlmAgent"):
        instruction, seen = body["instruction"], set()
        for match in BRACES.finditer(instruction.text or ""):
            key = match[2].strip()
            if _is_state_key(key) and key not in seen and not any(_may_set(tree, key) for tree in agent.trees):
                seen.add(key)
                yield _unset(instruction, match, agent.trees[0])


def _may_set(tree: FileTree, key: str) -> bool:
    if key in tree.derive(output_keys) or tree.derive(has_loose_ends):
        return True
    return key in tree.derive(_keys_in_code) or bool(tree.doubt)


def _unset(instruction: Node, match: re.Match[str], tree: FileTree) -> Problem:
    key = match[2].strip()
    help = f'set it with "output_key", or write {quote(f"{{{key}?}}")} if it may be absent'
    if len(match[1]) > 1:
        help = 'doubled braces are no escape; put literal braces in "static_instruction"'
    place, because = instruction.within(*match.span()), tree.derive(_writers)
    problem = Problem(place, f"nothing sets the state key {quote(key)}", help, because=because)
    problem = unknown_name(problem, tree.derive(output_keys), name=key, is_legal=True)
    return fixed_within(problem, instruction, *match.span(2)) if _is_state_key(str(problem.meant or "")) else problem
