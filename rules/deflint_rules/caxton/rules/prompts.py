"""Prompts and their variables."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, rule
from deflint_rules.caxton.agents import Agent
from deflint_rules.caxton.rules.examples import agent
from deflint_rules.caxton.shapes import BUILT_IN_VARIABLES
from deflint_rules.common.templates import template_problems, uses_angle_variables


@rule(
    "caxton/template-balance",
    ERROR,
    on=Agent,
    bad=agent('user_prompt_template = "Answer {{request} for <<port>."\n'),
    good=agent('user_prompt_template = "Answer {{request}} for <<port>>."\n'),
    fixable=True,
)
def template_balance(agent: Agent) -> Iterator[Problem]:
    """A `{{variable}}`, a `<<variable>>` or a `{{#block}}` is not closed, not opened, or empty.

    This is an error in `user_prompt_template`. Other prompts may be plain prose or code, so there it is a
    warning, except for a broken `<<variable>>` in a `system_prompt` that also has a whole one. JSON, heredocs,
    shifts and generics are not reported, and neither is a variable that is declared nowhere.
    """
    root = agent.node
    variables = {*BUILT_IN_VARIABLES, *(entry.key for entry in root["parameters"].entries())}
    yield from template_problems(root["user_prompt_template"], variables)
    prompt = root["system_prompt"]
    angles = None if uses_angle_variables(prompt.text or "") else WARNING
    yield from template_problems(prompt, variables, braces=WARNING, angles=angles)
    others = [agent.slips[key].node for key in ("system_prompt", "user_prompt_template") if key in agent.slips]
    others += root["prompt_templates"].find(lambda key, _: key != "documentation")
    others += root.find(lambda key, _: key == "query_template")
    for other in others:
        yield from template_problems(other, variables, braces=WARNING, angles=WARNING)


@rule(
    "caxton/reserved-variable",
    ERROR,
    on=Agent,
    bad=agent('\n[parameters]\ncontext = "harbour"\n'),
    good=agent('\n[parameters]\nsetting = "harbour"\n'),
)
def reserved_variable(agent: Agent) -> Iterator[Problem]:
    """A parameter has the name of a built-in template variable.

    The keys of `[parameters]` become variables, and `request`, `context`, `data`, `user_id` and `timestamp` are
    Caxton's own. The same words are free in a sub-table and in `tool_config`.
    """
    for key in BUILT_IN_VARIABLES:
        if key in agent.node["parameters"]:
            yield Problem(
                agent.node["parameters"][key].key_place,
                f"the parameter {quote(key)} redefines a built-in variable",
                f"rename it, such as to {quote('default_' + key)}, here and in the templates that mean it",
            )
