"""The templates of prompt tools."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, Document, Problem, Spot, Syntax, rule
from deflint_rules.holodeck.agents import Agent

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


class _PlainText(Syntax):
    """A file that is one string."""

    def parse(self, document: Document) -> object:
        return document.text

    def layout(self, document: Document) -> Spot:
        return Spot(0, len(document.text), "plain")


_PLAIN_TEXT = _PlainText()


@rule(
    "holodeck/template-balance",
    WARNING,
    on=Agent,
    bad={"agent.yaml": _TOOL % "{{text}"},
    good={"agent.yaml": _TOOL % "{{text}}"},
    fixable=True,
)
def template_balance(agent: Agent) -> Iterator[Problem]:
    """In a prompt tool's template, a `{{variable}}`, a `<<variable>>` or a `{{#block}}` is unbalanced or empty.

    HoloDeck loads the agent without reading the template, so this is a warning. An inline `template` and a
    template `file` are both checked. JSON, heredocs, shifts and generics are not reported.
    """
    for tool in agent.tools("prompt"):
        from deflint_rules.common.templates import template_problems  # Few agents need its many patterns.

        parameters = [entry.key for entry in tool["parameters"].entries()]
        yield from template_problems(tool["template"], parameters)
        if (path := tool["file"].text) and (file := agent.folder.join(path)).is_file:
            # The file is no definition, so --fix does not write to it.
            yield from (problem._replace(fix=None) for problem in template_problems(file.read(_PLAIN_TEXT).root))
