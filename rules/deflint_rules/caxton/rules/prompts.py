"""Prompts and their variables."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, Prompt, quote, rule
from deflint_rules.caxton.definitions import Agent
from deflint_rules.caxton.rules.examples import agent
from deflint_rules.caxton.shapes import BUILT_IN_VARIABLES
from deflint_rules.common.templates.problems import template_problems, uses_angle_variables

_TAG = re.compile(r"(?<!\\)\{\{~?\s*+([#^/>&]?)\s*+([^\W\d][^{}\n\"'():|\[]*?)\s*~?\}\}")
"""A whole tag that starts with a name. One with a string, a call, a filter or a default is left alone."""
_NOT_IN_A_NAME = r"[!,;%*+<>\\^&#`\]]|\.(?![\w./])"
_NEED_AN_ARGUMENT = ("if", "unless", "each", "with")


@rule(
    "caxton/template-balance",
    ERROR,
    on=Prompt,
    bad=agent('user_prompt_template = "Answer {{request} for <<port>."\n'),
    good=agent('user_prompt_template = "Answer {{request}} for <<port>>."\n'),
    fixable=True,
)
def template_balance(prompt: Prompt) -> Iterator[Problem]:
    """A `{{variable}}`, a `<<variable>>` or a `{{#block}}` is not closed, not opened, or empty.

    This is an error in `user_prompt_template`. Other prompts may be plain prose or code, so there it is a
    warning, except for a broken `<<variable>>` in a `system_prompt` that also has a whole one. JSON, heredocs,
    shifts and generics are not reported, and neither is a variable that is declared nowhere.
    """
    is_strict = prompt.node.path == ("user_prompt_template",)
    has_angles = is_strict or (prompt.node.path == ("system_prompt",) and uses_angle_variables(prompt.text))
    return template_problems(prompt, braces=None if is_strict else WARNING, angles=None if has_angles else WARNING)


@rule(
    "caxton/template-syntax",
    ERROR,
    on=Prompt,
    bad=agent('user_prompt_template = "Answer {{request,context}}."\n'),
    good=agent('user_prompt_template = "Answer {{request}}, {{context}}."\n'),
)
def template_syntax(prompt: Prompt) -> Iterator[Problem]:
    """A tag is balanced, but is no variable or block: `{{request!}}`, `{{a,b}}`, `{{#if}}`.

    Caxton compiles `user_prompt_template`, so there it is an error. It is a warning in other templates, and is not
    reported in `system_prompt`, which may hold code.
    """
    level = None if prompt.node.path == ("user_prompt_template",) else WARNING
    for tag in _TAG.finditer(prompt.text) if prompt.node.key != "system_prompt" else ():
        mark, content = tag.groups()
        if mark == "#" and content in _NEED_AN_ARGUMENT:
            fault, help = "has nothing to work on", f"name a variable, as in {quote(f'{{{{#{content} context}}}}')}"
        elif stray := re.search(_NOT_IN_A_NAME, content):
            fault, help = f"has {quote(stray[0])} in its name", "write one name in each tag, and the rest outside it"
        else:
            continue
        yield Problem(prompt.node.within(*tag.span()), f"{quote(tag[0])} {fault}", help, level=level)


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
