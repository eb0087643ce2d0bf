"""The functions and types that Pydantic AI is given: tools, prompts and outputs."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Edit, Fix, Problem, quote, rule
from deflint_rules.common.python import tools
from deflint_rules.common.python.checks import signature_problem
from deflint_rules.common.python.defined import Function, function_of
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.pydantic_ai.data import ADDING_PROMPTS, AGENT, CONTEXT, TOOL, TOOLSET
from deflint_rules.pydantic_ai.definitions import PYDANTIC_AI, SdkCall
from deflint_rules.pydantic_ai.rules.examples import GOOD, with_change

_BOOK = "tool\ndef book(ctx: RunContext[dict], "
_TAKES_CONTEXT = {
    f"{owner}.{method}": method == "tool" for owner in (AGENT, TOOLSET) for method in ("tool", "tool_plain")
}


def _tools(made: SdkCall) -> Iterator[tuple[Function, bool | None]]:
    """The functions that a call makes tools of, each with whether it is given the context. None if it decides that."""
    node, takes = made.node, _TAKES_CONTEXT.get(made.called)
    if made.called in (AGENT, TOOLSET):
        values = node["tools"].items()
    elif made.called in (TOOL, f"{TOOLSET}.add_function"):
        said = node["takes_ctx"]
        is_clear = node.is_complete and "function_schema" not in node and not said.is_unknown
        values, takes = (
            [node["function"], node["func"]] * is_clear,
            bool(said.value) if said.kind == "boolean" else None,
        )
    else:
        values = [node["func"]] * (takes is not None)
        takes = None if made.called == f"{TOOLSET}.tool" and made.release.is_before("2") else takes
    return ((function, takes) for function in map(tools.inspected, values) if function)


def _prompts(made: SdkCall) -> list[PythonNode]:
    if made.called == AGENT:
        return made.node["instructions"].items() or [made.node["instructions"]]
    return [made.node["func"]] * (made.called.removeprefix(f"{AGENT}.") in ADDING_PROMPTS)


@rule("pydantic-ai/tool-context", ERROR, on=SdkCall, bad=with_change(_BOOK, "tool\ndef book("), good=GOOD, fixable=True)
def tool_context(made: SdkCall) -> Iterator[Problem]:
    """A tool's `RunContext` is missing, is not its first parameter, or is in a plain tool.

    `@agent.tool` passes the context first, and `@agent.tool_plain` passes none. Either raises as it is applied. A first
    parameter without an annotation passes, and so does an alias of `RunContext`.
    """
    for function, takes in _tools(made):
        first = next(iter(function.parameters), None)
        has = tools.is_context(first, PYDANTIC_AI, CONTEXT) if first else False
        if late := list(tools.late_contexts(function, PYDANTIC_AI, CONTEXT)):
            yield from late
        elif None not in (takes, has) and takes != has:
            message = (
                "is given the context, and has no RunContext first"
                if takes
                else "is a plain tool, and gets no RunContext"
            )
            problem = Problem(
                first.place if first else function.place, f"{quote(function.name)} {message}", "remove takes_ctx"
            )
            if made.called in _TAKES_CONTEXT and (place := made.call.place).text.endswith(made.call.word):
                place = place._replace(start=place.end - len(made.call.word))
                other = "tool_plain" if takes else "tool"
                fix = Fix(f"Replace with {quote(other)}", [Edit(place, other)], safe=False)
                problem = problem._replace(
                    help=f"use .{other}" + ", or put ctx: RunContext first" * bool(takes), fix=fix
                )
            yield problem


@rule(
    "pydantic-ai/untyped-context", WARNING, on=SdkCall, bad=with_change(_BOOK, "tool_plain\ndef book(ctx, "), good=GOOD
)
def untyped_context(made: SdkCall) -> Iterator[Problem]:
    """A tool's context has no annotation, so the model is asked to fill it in.

    Outside `@agent.tool`, the context is known by its type alone. The rule goes by the name of the first parameter,
    such as `ctx`, and reports one called `context` only if the tool reads a context's attributes from it.
    """
    for function, takes in _tools(made):
        for problem in () if takes else tools.untyped_context(function, "RunContext"):
            yield problem if takes is None else problem._replace(help="use .tool, which passes the context", fix=None)


@rule(
    "pydantic-ai/plain-class",
    ERROR,
    on=SdkCall,
    bad={"main.py": "class Day:\n    name: str\n\n\n" + with_change("day: str", "day: Day")["main.py"]},
    good=GOOD,
)
def plain_class(made: SdkCall) -> Iterator[Problem]:
    """A tool's parameter or an `output_type` is a class of which no schema can be made.

    It needs a Pydantic model, a dataclass or a `TypedDict`. A class with a decorator or a foreign base passes.
    """
    output = made.node["type_" if made.called.endswith(".ToolOutput") else "output_type"]
    given = (each.annotation for function, takes in _tools(made) for each in function.parameters[bool(takes) :])
    return tools.plain_classes([*given, *(output.items() or [output])])


@rule("pydantic-ai/signature", ERROR, on=SdkCall, bad=with_change("[dict]) ->", "[dict], agent) ->"), good=GOOD)
def signature(made: SdkCall) -> Iterator[Problem]:
    """A prompt function cannot be called with the context alone.

    It has no parameters, or it takes the context. Any further ones need defaults.
    """
    for value in _prompts(made):
        if (
            (function := tools.inspected(value))
            and function.parameters
            and (problem := signature_problem(value, ["ctx"]))
        ):
            yield problem


@rule("pydantic-ai/lost-instructions", WARNING, on=SdkCall, bad=with_change('return f"The', 'text = f"The'), good=GOOD)
def lost_instructions(made: SdkCall) -> Iterator[Problem]:
    """A prompt function returns nothing, so its text never reaches the model.

    One that returns text on some paths passes, and so does one that is annotated `-> None`.
    """
    return (problem for value in _prompts(made) for problem in tools.returning_nothing(function_of(value)))
