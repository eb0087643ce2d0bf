"""An agent's keywords and model, and what its runs must give it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from deflint.api import ERROR, Problem, quote, rule, tagged_rule
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import Function, class_called, function_around, function_of
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.running import Runs
from deflint_rules.common.python.tools import certain_name
from deflint_rules.common.standard import standard_rules
from deflint_rules.pydantic_ai.data import TOOL, TOOLSET
from deflint_rules.pydantic_ai.definitions import PYDANTIC_AI, Agent, Listed, SdkCall, tools_of
from deflint_rules.pydantic_ai.rules.examples import GOOD, with_change

RULES = standard_rules(
    SdkCall,
    GOOD,
    {
        "unknown-key": ("instructions=", "instrutions="),
        "missing-key": ("deps_type=dict", "tools=[Tool()]"),
        "wrong-type": ("deps_type=dict", "tools=lambda: 1"),
    },
    fixable=("unknown-key", "wrong-type"),
)
MODEL_NAME = tagged_rule(
    "pydantic-ai/model-name",
    ERROR,
    """A model's name has no provider, or one that the project's release does not know.

    It is written `provider:name`, and the agent raises as it is made. Before 2.0, a name that starts with `gpt`,
    `o1`, `o3`, `claude` or `gemini` needs none. 2.0 renamed `google-gla`, `google-vertex` and `grok`. Any name passes
    after a known provider, and beside a capability that may resolve it.
    """,
    on=SdkCall,
    bad=with_change("openai:", "openai/"),
    good=GOOD,
    fixable=True,
)


def _runs_without(
    agent: Agent, key: str, message: str, help: str, is_useless: Callable[[PythonNode], bool] | None = None
) -> Iterator[Problem]:
    """For each run that certainly gives nothing for a key. An own subclass may supply it."""
    for use in () if class_called(agent.call) or agent.may_be_given(key) else agent.run_uses:
        node = use.call.node if use.call and use.is_certain and use.call.node.is_complete else None
        if node and (key not in node or node[key].kind == "none" or (is_useless and is_useless(node[key]))):
            problem = Problem(node, message, help, related=[(agent.node, "the agent")], because=[agent.file])
            yield from filter(None, [PYDANTIC_AI.judged(problem, use)])


@rule("pydantic-ai/no-model", ERROR, on=Agent, bad=with_change('"openai:gpt-6-luna", ', ""), good=GOOD)
def no_model(agent: Agent) -> Iterator[Problem]:
    """An agent without a model is run without one.

    There is no default. An agent passes if a model is assigned or overridden later, or if it is handed to code that
    is not in sight.
    """
    node = agent.node
    if ("model" not in node or node["model"].kind == "none") and "capabilities" not in node:
        yield from _runs_without(
            agent, "model", "neither the agent nor this run has a model", 'add model="provider:name" to one'
        )


@rule("pydantic-ai/missing-deps", ERROR, on=Agent, bad=with_change(', deps={"name": "the school"}', ""), good=GOOD)
def missing_deps(agent: Agent) -> Iterator[Problem]:
    """A run passes no `deps`, and a prompt function reads from them.

    `ctx.deps` is then None, so the run raises before the model is called. So it does if a dict is passed and
    an attribute is read. A read under a condition passes.
    """
    functions = filter(None, map(function_of, agent.prompt_values))
    for function, read in islice(((each, read) for each in functions for read in _reads_of_deps(each)), 1):
        message = f"{quote(function.name)} reads {read}, which this run does not give"
        yield from _runs_without(
            agent, "deps", message, "pass an instance of deps_type as deps=", partial(_lacks, read=read)
        )


def _reads_of_deps(function: Function) -> Iterator[str]:
    """What it always takes from them, such as `deps.name` or `deps[name]`."""
    for use in (use for first in function.parameters[:1] for use in function.uses_of(first.name)):
        read = re.match(r"deps(\.\w+|\[[^\]]*\])", str(use.name))
        if read and use.is_certain and use.runs_with_its_function and function_around(use) == function:
            yield read[0]


def _lacks(deps: PythonNode, read: str) -> bool:
    """Whether they are plain data without that attribute, as a dict is for `deps.name`."""
    kind = {"text": str, "number": float, "boolean": bool, "list": list, "mapping": dict}.get(deps.kind)
    return bool(
        kind and read.startswith("deps.") and not any(hasattr(each, read[5:]) for each in (kind, type(deps.value)))
    )


@rule(
    "pydantic-ai/duplicate-tool",
    ERROR,
    on=SdkCall,
    bad=with_change("deps_type=dict", 'tools=[Tool(print, name="book")]'),
    good=GOOD,
)
def duplicate_tool(made: SdkCall) -> Iterator[Problem]:
    """Two tools of an agent or a toolset have one name.

    The second raises as it is added, or at the first run if they are in different toolsets. A toolset that is
    `prefixed`, `renamed` or `filtered` passes.
    """
    if not isinstance(made, Agent) and made.called != TOOLSET:
        return
    toolsets = (PYDANTIC_AI.made(each, TOOLSET) for each in made.node["toolsets"].items())
    owners = [made.call, *(each for each in toolsets if each and not class_called(each))]
    earlier: dict[str, list[tuple[Call, Listed]]] = {}
    for owner, tool in ((each, tool) for each in owners for tool in tools_of(each) if _is_sure(tool, each)):
        same = earlier.setdefault(tool.name, []) if tool.name else []
        rivals = (
            each for other, each in same if other is not owner or owner is made.call
        )  # A toolset reports its own.
        if first := next(
            (each for each in rivals if each.by in owners or tool.by in owners or _meet(each.by, tool.by)), None
        ):
            message, related = f"another tool is called {quote(tool.name)}", [(first.node, "the other")]
            yield Problem(tool.node, message, "remove or rename one", related=related, because=[made.file])
        same.append((owner, tool))


def _meet(one: Call, other: Call) -> bool:
    """Whether two methods are called in one program, and not on two results of a factory."""
    mine, theirs = (each.receiver and call_of(each.receiver) for each in (one, other))
    is_same = mine is theirs or bool(mine and theirs and mine.site is not theirs.site)
    return is_same and (one.file in modules_behind(other.file) or other.file in modules_behind(one.file))


def _is_sure(tool: Listed, owner: Call) -> bool:
    """Whether the owner always gets it, under that name. `prepare` may rename or hide it."""
    node, by = tool.node, tool.by
    is_tool = function_of(node) or PYDANTIC_AI.called(node.name) == TOOL
    is_named = (is_tool and certain_name(node, "name")) or (by is not owner and by.node["name"].text)
    is_added = by is owner or (by.runs_with_its_function if by.frame is owner.frame else by.runs() is Runs.ALWAYS)
    return (
        bool(is_named)
        and by.node.is_complete
        and is_added
        and node.is_certain
        and not any("prepare" in each for each in (by.node, node.arguments))
    )
