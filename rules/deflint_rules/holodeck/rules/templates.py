"""The templates of prompt tools."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, Problem, Prompt, rule

_TOOL = """\
name: helper
inherit_global: true
tools:
  - name: summarise
    type: prompt
    description: Summarises a text.
    template: "Summarise %s briefly."
    parameters:
      text: {type: string}
"""


@rule(
    "holodeck/template-balance",
    WARNING,
    on=Prompt,
    bad={"agent.yaml": _TOOL % "{{text}"},
    good={"agent.yaml": _TOOL % "{{text}}"},
    fixable=True,
)
def template_balance(prompt: Prompt) -> Iterator[Problem]:
    """In a prompt tool's template, a `{{variable}}`, a `<<variable>>` or a `{{#block}}` is unbalanced or empty.

    HoloDeck loads the agent without reading the template, so this is a warning. An inline `template` and a
    template `file` are both checked. JSON, heredocs, shifts and generics are not reported.
    """
    if prompt.placeholders:
        from deflint_rules.common.templates.problems import template_problems  # Few agents need its many patterns.

        yield from template_problems(prompt)
