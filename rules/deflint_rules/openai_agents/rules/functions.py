"""The functions and types that the SDK is given: tools, instructions, guardrails and outputs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, rule
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.python import tools
from deflint_rules.common.python.checks import signature_problem
from deflint_rules.common.python.defined import Function, function_of
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.requirements import release_of
from deflint_rules.openai_agents.data import CHECKS_TYPES, CLONE, CONTEXTS, FUNCTION_TOOL, HANDOFF
from deflint_rules.openai_agents.definitions import SDK, Agent, SdkCall
from deflint_rules.openai_agents.rules.examples import GOOD, with_change

_PARAMETERS = "ctx: RunContextWrapper, day: str"
_BRIEF = '"Book piano tunings."'


def _tool(made: SdkCall) -> Function | None:
    return tools.inspected(made.node["func"]) if made.called == FUNCTION_TOOL else None


def _types(made: SdkCall) -> list[PythonNode | None]:
    """Those of which the call makes a schema."""
    if function := _tool(made):
        return [each.annotation for each in function.parameters]
    return (
        [made.node["input_type" if made.called == HANDOFF else "output_type"]] if made.called != FUNCTION_TOOL else []
    )


@rule(
    "openai-agents/context-position",
    ERROR,
    on=SdkCall,
    bad=with_change(_PARAMETERS, "day: str, ctx: RunContextWrapper"),
    good=GOOD,
)
def context_position(made: SdkCall) -> Iterator[Problem]:
    """A tool's context is not its first parameter.

    `function_tool` raises as the module is imported. In a method that it decorates, `self` is the first.
    """
    if function := _tool(made):
        yield from tools.late_contexts(function, SDK, *CONTEXTS)


@rule(
    "openai-agents/untyped-context",
    WARNING,
    on=SdkCall,
    bad=with_change(": RunContextWrapper", ""),
    good=GOOD,
    fixable=True,
)
def untyped_context(made: SdkCall) -> Iterator[Problem]:
    """A tool's context has no annotation, so the model is asked to fill it in.

    The SDK knows the context by its type alone. The rule goes by the name of the first parameter, such as `ctx` or
    `wrapper`, and reports one called `context` only if the tool reads a context's attributes from it. The `self`
    of a decorated method is filled in likewise.
    """
    if function := _tool(made):
        yield from tools.untyped_context(function, "RunContextWrapper")
        for first in () if any(tools.late_contexts(function, SDK, *CONTEXTS)) else function.parameters[:1]:
            if first.name == "self" and function.owner:
                yield Problem(
                    first.place,
                    'the model is asked to fill in "self"',
                    f"write function_tool(self.{function.name}) in place of the decorator",
                )


@rule("openai-agents/strict-schema", ERROR, on=SdkCall, bad=with_change("day: str", "day: dict"), good=GOOD)
def strict_schema(made: SdkCall) -> Iterator[Problem]:
    """A tool's parameter, an `output_type` or a handoff's `input_type` holds what strict mode refuses.

    That is a `dict` at any depth, a model with `extra="allow"`, or `**kwargs`. A tool or a handoff fails as it is
    made, and an output at the first run. `strict_mode=False` and `AgentOutputSchema(T, strict_json_schema=False)`
    allow them all, and a tool may always return a dict.
    """
    node, function = made.node, _tool(made)
    if not node.is_complete or any(
        key in node and (node[key].is_unknown or not node[key].value) for key in ("strict_mode", "strict_json_schema")
    ):
        return
    way_out = "strict_mode=False" if function else "AgentOutputSchema(..., strict_json_schema=False)"
    help = "use a model with named fields" + ("" if made.called == HANDOFF else f", or pass {way_out}")
    for each in tools.types_within(_types(made)):
        if tools.is_mapping(each) or tools.allows_extras(each):
            what = "a dict" if tools.is_mapping(each) else 'a model with extra="allow"'
            problem = Problem(
                each, f"a strict schema cannot hold {what}", help, related=[(node, "the schema is made here")]
            )
            if not isinstance(made, Agent):
                yield _as_refused(problem, made)
            elif not any(use[:2] == ("set", "output_type") for use in made.call.uses):
                yield made.at_run(_as_refused(problem, made), "output_type")
    for parameter in function.parameters if function else ():
        if parameter.kind == "**":
            help = f"name each parameter, or pass {way_out}"
            yield _as_refused(Problem(parameter.place, f"a strict tool cannot take **{parameter.name}", help), made)


def _as_refused(problem: Problem, made: SdkCall) -> Problem:
    """Earlier releases let some through, and the model can then give nothing for it."""
    for release, since in ((made.release, "0.0.8"), (release_of(made.file, "pydantic", "2.11"), "2.11")):
        if release.is_before(since):
            return as_warning(problem, release.in_use, release.files)
    return problem


@rule(
    "openai-agents/plain-class",
    ERROR,
    on=SdkCall,
    bad={"main.py": "class Day:\n    name: str\n\n\n" + with_change("day: str", "day: Day")["main.py"]},
    good=GOOD,
)
def plain_class(made: SdkCall) -> Iterator[Problem]:
    """A tool's parameter or an `output_type` is a class of which no schema can be made.

    It needs a Pydantic model, a dataclass or a `TypedDict`. A class with a decorator or a foreign base passes.
    """
    return tools.plain_classes(_types(made))


@rule("openai-agents/signature", ERROR, on=SdkCall, bad=with_change(_BRIEF, f"lambda ctx: {_BRIEF}"), good=GOOD)
def signature(made: SdkCall) -> Iterator[Problem]:
    """A function does not have the parameters that the SDK calls it with.

    Instructions have exactly two, the context and the agent; one with a default counts. A guardrail must be able to
    take three arguments. `on_handoff` has the context, and with an `input_type` also the input.
    """
    node = made.node
    if isinstance(made, Agent):
        yield from _exactly(
            node["instructions"], ["context", "agent"], is_counted=not made.release.is_before(CHECKS_TYPES)
        )
    elif made.called in (
        "agents.input_guardrail",
        "agents.output_guardrail",
        "agents.InputGuardrail",
        "agents.OutputGuardrail",
    ):
        given = ["context", "agent", "input" if "input" in made.called.lower() else "output"]
        yield from _exactly(node["func" if "func" in node else "guardrail_function"], given, is_counted=False)
    elif (
        made.called == HANDOFF
        and node.is_complete
        and (node["input_type"].kind != "unknown" or "input_type" not in node)
    ):
        has_input = "input_type" in node and node["input_type"].kind != "none"
        yield from _exactly(node["on_handoff"], ["context", "input"][: 1 + has_input], is_counted=True)
        if has_input and ("on_handoff" not in node or node["on_handoff"].kind == "none"):
            yield Problem(
                node["input_type"].key_place,
                '"input_type" needs "on_handoff"',
                "add a function of the context and the input",
            )


def _exactly(value: PythonNode, given: list[str], *, is_counted: bool) -> Iterator[Problem]:
    function = tools.inspected(value)
    if problem := signature_problem(value, given):
        yield problem
    elif function and is_counted and len(function.parameters) != len(given):
        message = (
            f"{quote(function.name)} has {len(function.parameters)} parameters, and must have exactly {len(given)}"
        )
        yield Problem(
            function.place, message, f"give it only ({', '.join(given)})", related=[(value, "it is given here")]
        )


@rule(
    "openai-agents/lost-instructions",
    WARNING,
    on=Agent,
    bad=with_change('name="Tuner", instructions="Book', '"Tuner", "You book'),
    good=GOOD,
)
def lost_instructions(agent: Agent) -> Iterator[Problem]:
    """An agent's instructions never reach its model.

    Their function returns nothing, or they are the second positional argument, which from 0.2 is
    `handoff_description`. That passes for an agent that others hand off to, unless it says "you".
    """
    node = agent.node
    yield from tools.returning_nothing(function_of(node["instructions"]))
    if agent.called != CLONE and 1 in agent.call.node and node.is_complete and not agent.values("instructions"):
        message = 'the second argument is "handoff_description", so the agent has no instructions'
        second = agent.call.node[1]
        is_described = any(
            use.name in ("handoffs", "as_tool") or (use.call and use.call.word == "handoff") for use in agent.call.uses
        )
        if re.search(r"(?i)\byour?\b" if is_described else r"\w \w", second.text or ""):
            yield Problem(second.given_at, message, "write instructions= before it")
