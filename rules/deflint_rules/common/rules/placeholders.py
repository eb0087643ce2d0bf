"""Placeholders that will not be filled."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, Example, Problem, Prompt, rule
from deflint_rules.common.rules.examples import agent, root_agent, templated


@rule(
    "common/template-balance",
    WARNING,
    on=Prompt,
    bad=agent("inline: Greet <<customer> by name."),
    good=agent("inline: Greet <<customer>> by name."),
    fixable=True,
)
def template_balance(prompt: Prompt) -> Iterator[Problem]:
    """A `{{variable}}`, a `<<variable>>` or a `{{#block}}` in a prompt is unbalanced.

    Whatever fills the prompt will pass it over, so the model reads the name and not its value. JSON, heredocs,
    shifts and generics are not reported. Unless the framework itself fills `{{variable}}` in this prompt, neither
    is Markdown code, nor a pair of braces with no name in it.
    """
    text = prompt.text
    if "{{" in text or "}}" in text or "<<" in text or ">>" in text:
        from deflint_rules.common.templates.problems import template_problems

        yield from template_problems(prompt)


@rule(
    "common/template-variable",
    WARNING,
    on=Prompt,
    bad=templated("Answer {{reqest}}"),
    good=templated("Answer {{request}}"),
    fixable=True,
)
def template_variable(prompt: Prompt) -> Iterator[Problem]:
    """A template's variable is misspelt, has a space in it, or has single braces.

    The template is filled without it. A name is misspelt if it is a declared one of five letters or more with a
    letter dropped or added, two swapped, or other case or separators. Other undeclared names, plurals, helpers such
    as `{{lookup data "title"}}`, paths such as `/users/{user_id}`, JSON and Markdown code are not reported.
    """
    if prompt.placeholders == "{{x}}" and ("{" in prompt.text or "<<" in prompt.text):
        from deflint_rules.common.templates.problems import variable_problems

        yield from variable_problems(prompt)


def _greeting(name: str) -> Example:
    asker = {"tuner/ask.yaml": "name: ask\ninstruction: Ask for the name.\noutput_key: customer\n"}
    return {**root_agent(f"Greet {name} by name.", "sub_agents:\n  - config_path: ask.yaml\n"), **asker}


@rule(
    "common/placeholder-balance",
    WARNING,
    on=Prompt,
    bad=_greeting("{customer"),
    good=_greeting("{customer}"),
    fixable=True,
)
def placeholder_balance(prompt: Prompt) -> Iterator[Problem]:
    """A `{placeholder}` lacks one of its braces.

    The framework leaves it as written. `name}` is reported only if the name is declared or stands whole elsewhere in
    the prompt. `{name:`, `{"`, a lone brace, Markdown code and whatever balances are not reported.
    """
    if prompt.placeholders == "{x}" and ("{" in prompt.text or "}" in prompt.text):
        from deflint_rules.common.templates.problems import placeholder_problems

        yield from placeholder_problems(prompt)
