"""Instructions, and the placeholders in them, which ADK fills from the session's state on every turn."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Example, File, Node, Problem, quote, rule
from deflint_rules.adk.analysis import state
from deflint_rules.adk.analysis.members import Member
from deflint_rules.adk.analysis.programs import Program, instances_of, programs_of
from deflint_rules.adk.definitions import AdkDefinition
from deflint_rules.adk.rules.examples import agent, of_class
from deflint_rules.adk.rules.launch import has_loose_ends
from deflint_rules.common.guesses import fixed_within, unknown_name

_PROMPT_FILE = {"shop/prompt.md": "Help the customer.\n"}


def _pipeline(words: str = "{order_id}", first: str = "find", second: str = "refund") -> Example:
    steps = {
        "shop/find.yaml": "name: find\ninstruction: Find the order.\noutput_key: order_id\n",
        "shop/refund.yaml": f"name: refund\ninstruction: Refund order {words}.\n",
    }
    return of_class(
        "SequentialAgent", f"sub_agents:\n  - config_path: {first}.yaml\n  - config_path: {second}.yaml\n", steps
    )


def _reads(definition: AdkDefinition) -> Iterator[tuple[Member, Node, re.Match[str], str]]:
    """The first placeholder for each key that an agent needs."""
    for member in definition.members:
        for prompt in member.instructions:
            matches = {match[2].strip(): match for match in reversed([*state.BRACES.finditer(prompt.text)])}
            yield from ((member, prompt.node, match, key) for key, match in matches.items() if state.is_state_key(key))


def _is_open(program: Program) -> bool:
    tree = program.tree
    return bool(tree and (tree.doubt or tree.derive(has_loose_ends))) or program.derive(state.has_unseen_keys)


def _causes(program: Program) -> list[File]:
    return [*program.files, *program.derive(state.scripts)]


@rule("adk/unset-state", WARNING, on=AdkDefinition, bad=_pipeline("{orderid}"), good=_pipeline(), fixable=True)
def unset_state(definition: AdkDefinition) -> Iterator[Problem]:
    """An instruction has a `{placeholder}` that nothing sets.

    The agent loads, and the turn fails when the key is not in the state. Doubled braces are no escape. A key counts
    as set if an `output_key` of the same agents has it, or if Python around them has it as a string or a name. The rule
    keeps quiet where that Python sets keys that it computes.
    """
    for member, text, match, key in _reads(definition):
        programs = programs_of(member)
        if not programs or any(key in each.derive(state.writers) for each in programs):
            continue
        if not any(state.is_in_code(each, key, as_output_key=True) or _is_open(each) for each in programs):
            help = f'set it with "output_key", or write {quote(f"{{{key}?}}")} if it may be absent'
            if len(match[1]) > 1:
                help = 'doubled braces are no escape; put literal braces in "static_instruction"'
            message, because = f"nothing sets the state key {quote(key)}", programs[0].derive(_causes)
            problem = Problem(text.within(*match.span()), message, help, because=because)
            problem = unknown_name(problem, programs[0].derive(state.writers), name=key, is_legal=True)
            yield (
                fixed_within(problem, text, *match.span(2)) if state.is_state_key(str(problem.meant or "")) else problem
            )


@rule("adk/state-order", WARNING, on=AdkDefinition, bad=_pipeline(first="refund", second="find"), good=_pipeline())
def state_order(definition: AdkDefinition) -> Iterator[Problem]:
    """An instruction has a `{placeholder}` whose key is set only later.

    Its only writer is a later step, an agent that runs in parallel, the caller of an `AgentTool`, the agent itself, or
    an agent that nothing runs. The first turn fails, unless the session starts with the key.
    The rule keeps quiet about a key that Python may set.
    """
    for member, text, match, key in _reads(definition):
        pairs = [
            (program, one, writer)
            for program, one in instances_of(member)
            for writer in program.derive(state.writers).get(key, ())
        ]
        reasons = (state.why_too_late(program, writer, one) for program, one, writer in pairs)
        if not (pairs and (reason := next(reasons)) and all(reasons)):
            continue
        if not any(state.is_in_code(each, key, as_output_key=False) or _is_open(each) for each in programs_of(member)):
            yield Problem(
                text.within(*match.span()),
                f"the state key {quote(key)} is not set yet: {reason}",
                f"set it earlier, or write {quote(f'{{{key}?}}')} if it may be absent",
                related=[(pairs[0][2].node["output_key"], "set here")],
                because=pairs[0][0].derive(_causes),
            )


@rule("adk/state-in-prose", WARNING, on=AdkDefinition, bad=_pipeline("in the state key order_id"), good=_pipeline())
def state_in_prose(definition: AdkDefinition) -> Iterator[Problem]:
    """An instruction tells the model to read a key of the state, without braces.

    The model cannot look the state up: only `{key}` puts the value into the instruction. Reported is another agent's
    `output_key` in a sentence that speaks of the state. The rule keeps quiet if the text also has the placeholder, if
    the agent's tools or callbacks may read the key, and about a key that is an ordinary word.
    """
    for member in definition.members:
        for prompt in (each for each in member.instructions if re.search(r"(?i)\bstate\b", each.text)):
            programs = programs_of(member)
            keys = {
                key: (program, found[0]) for program in programs for key, found in program.derive(state.writers).items()
            }
            for key, (program, writer) in keys.items():
                # What an agent's own helpers answer reaches it anyway, and is not there for a placeholder at first.
                span = _in_prose(key, prompt.text) if not state.is_below(program, writer, member.site) else None
                has_code = member.tools or any(member.callbacks())
                if span and not (has_code and state.is_in_code(program, key, as_output_key=False)):
                    yield Problem(
                        prompt.node.within(*span),
                        f"the model cannot read the state key {quote(key)}",
                        f"write {quote(f'{{{key}}}')} where its value belongs, with a ? if it may be absent",
                        related=[(writer.node["output_key"], "set here")],
                        because=program.files,
                        subject=key,
                    )


def _in_prose(key: str, text: str) -> tuple[int, int] | None:
    word = re.escape(key)
    if key not in text or not re.search(r"_|[a-z][A-Z]", key) or re.search(rf"\{{\s*{word}\??\s*\}}", text):
        return None
    found = re.search(rf"(?i:\bstate\b)[^\n]{{0,40}}?\b({word})\b|\b({word})\b[^\n.]{{0,30}}?(?i:\bstate\b)", text)
    return found.span(found.lastindex or 0) if found else None


@rule(
    "adk/instruction-path",
    WARNING,
    on=AdkDefinition,
    bad={"shop/root_agent.yaml": "name: clerk\ninstruction: prompt.md\n", **_PROMPT_FILE},
    good=agent(),
)
def instruction_path(definition: AdkDefinition) -> Iterator[Problem]:
    """An instruction is the path of a file.

    ADK does not read the file, so the model gets the path as its prompt.
    """
    for member in definition.members_of("LlmAgent"):
        entry = member.node["instruction"]
        is_path = re.fullmatch(r"\S+\.\w+", entry.text or "")
        file = next(
            (each for folder in member.file.ancestors() if is_path and (each := folder.join(is_path[0])).is_file), None
        )
        if file:
            help = "read the file, as with Path(...).read_text()" if member.call else "write the text of the file here"
            yield Problem(entry, f"the model gets the path of {quote(file.name)}, not its text", help, because=[file])
