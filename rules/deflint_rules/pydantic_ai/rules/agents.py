"""An agent's keywords and model, and what its runs must give it."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, Problem, quote, rule, tagged_rule
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import class_called, function_around, function_of
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.running import Runs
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
    on=Agent,
    bad=with_change("openai:", "openai/"),
    good=GOOD,
    fixable=True,
)


def _runs_without(agent: Agent, key: str, message: str, help: str) -> Iterator[Problem]:
    """For each run that certainly does not give a key. An own subclass may supply it."""
    for use in () if class_called(agent.call) or agent.may_be_given(key) else agent.run_uses:
        if use.call and use.is_certain and use.call.node.is_complete and key not in use.call.node:
            problem = Problem(use.call.node, message, help, related=[(agent.node, "the agent")], because=[agent.file])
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

    `ctx.deps` is then None, so the run raises before the model is called. A read under a condition passes.
    """
    for function in filter(None, map(function_of, agent.prompt_values)):
        uses = (use for first in function.parameters[:1] for use in function.uses_of(first.name))
        if any(
            str(use.name).startswith(("deps.", "deps["))
            and use.is_certain
            and use.runs_with_its_function
            and function_around(use) == function
            for use in uses
        ):
            yield from _runs_without(
                agent, "deps", f"this run has no deps, and {quote(function.name)} reads them", "add deps=..."
            )
            return


@rule(
    "pydantic-ai/duplicate-tool",
    ERROR,
    on=Agent,
    bad=with_change("deps_type=dict", 'tools=[Tool(print, name="book")]'),
    good=GOOD,
)
def duplicate_tool(agent: Agent) -> Iterator[Problem]:
    """Two tools of an agent have one name.

    The second raises as it is added, or at the first run if they are in different toolsets. A toolset that is
    `prefixed`, `renamed` or `filtered` passes.
    """
    toolsets = (PYDANTIC_AI.made(each, TOOLSET) for each in agent.node["toolsets"].items())
    owners = [agent.call, *(each for each in toolsets if each and not class_called(each))]
    earlier: dict[str, list[Listed]] = {}
    for tool in (tool for owner in owners for tool in tools_of(owner) if _is_sure(tool, owner)):
        same = earlier.setdefault(tool.name, []) if tool.name else []
        if first := next(
            (each for each in same if each.by in owners or tool.by in owners or _meet(each.by, tool.by)), None
        ):
            message = f"the agent has another tool called {quote(tool.name)}"
            related = [(first.node, "the other")]
            yield Problem(tool.node, message, "remove or rename one", related=related, because=[agent.file])
        same.append(tool)


def _meet(one: Call, other: Call) -> bool:
    """Whether two methods are called in one program, and not on two results of a factory."""
    mine, theirs = (each.receiver and call_of(each.receiver) for each in (one, other))
    is_same = mine is theirs or bool(mine and theirs and mine.site is not theirs.site)
    return is_same and (one.file in modules_behind(other.file) or other.file in modules_behind(one.file))


def _is_sure(tool: Listed, owner: Call) -> bool:
    """Whether the owner always gets it, under that name. `prepare` may rename or hide it."""
    node, by = tool.node, tool.by
    is_named = function_of(node) or PYDANTIC_AI.called(node.name) == TOOL or (by is not owner and "name" in by.node)
    is_added = by is owner or (by.runs_with_its_function if by.frame is owner.frame else by.runs() is Runs.ALWAYS)
    return (
        bool(is_named)
        and is_added
        and node.is_certain
        and not any("prepare" in each for each in (by.node, node.arguments))
    )
