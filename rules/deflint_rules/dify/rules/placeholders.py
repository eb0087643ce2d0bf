"""The rule for text that was meant to be a `{{#node.name#}}`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from deflint.api import WARNING, Problem, quote, replace_within, rule
from deflint_rules.common.standard import changed
from deflint_rules.dify.analysis.references import PLACEHOLDER
from deflint_rules.dify.analysis.sites import sites_of
from deflint_rules.dify.data import VARIABLE_LISTS
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import LLM, app

_ATTEMPT = re.compile(r"\{\{? {0,3}(#?) {0,3}([\w-]{1,200}+(?:\.[\w-]{1,200}+){0,20}) {0,3}(#?) {0,3}\}\}?")
_BUILT_IN = ("{{#context#}}", "{{#histories#}}", "{{#query#}}", "{{#pre_prompt#}}")


@rule(
    "dify/placeholder",
    WARNING,
    on=App,
    bad=changed(app(LLM), "{{#start.topic#}}", "{{start.topic}}"),
    good=app(LLM),
    fixable=True,
)
def placeholder(app: App) -> Iterator[Problem]:
    """A text has something like a `{{#node.name#}}` that Dify does not fill in.

    It stays as written. The form is exact: two braces, a `#` on each side, and no spaces. Its parts have only ASCII
    letters, digits and `_`, so a node whose id has a hyphen cannot be used in a text. A name has at most 30 characters.
    """
    flow = app.flow
    owners = {step.title: id for id, step in flow.by_id.items()}
    owners |= {id: id for id in (*flow.by_id, "sys", *VARIABLE_LISTS)}
    fields = {name: f"{entry.id}.{name}" for entry in flow.entries[:1] for name in entry.outputs or ()}
    for step in flow.steps:
        for text in (site.node for site in sites_of(step) if site.is_text):
            for match in _ATTEMPT.finditer(text.text or ""):
                if dotted := _meant(match, owners, fields):
                    meant, fix = "{{#" + dotted + "#}}", None
                    if is_valid := _is_filled(meant):
                        fix = replace_within(
                            text, *match.span(), meant, title=f"Replace with {quote(meant)}", safe=False
                        )
                    message = f"in {step}: {quote(match[0])} is not filled in, and stays as written"
                    help = f"write {quote(meant)}" if is_valid else _why_not(dotted)
                    yield Problem(text.within(*match.span()), message, help, fix)


def _is_filled(text: str) -> bool:
    return text in _BUILT_IN or PLACEHOLDER.fullmatch(text) is not None


def _meant(match: re.Match[str], owners: Mapping[str, str], fields: Mapping[str, str]) -> str | None:
    """The variable that the text tries to name. None if it is fine, or is just text with braces."""
    written, opening, dotted, closing = match[0], *match.groups()
    if _is_filled(written):
        return None
    is_doubled = written.startswith("{{") and written.endswith("}}")
    owner, dot, name = dotted.partition(".")
    if dot and owner in owners and (is_doubled or opening or closing):
        return f"{owners[owner]}.{name}"
    if is_doubled and opening and closing:
        return fields.get(dotted, dotted)
    return fields.get(dotted) if is_doubled and not opening else None


def _why_not(dotted: str) -> str:
    owner, dot, _ = dotted.partition(".")
    if not dot:
        return 'write "{{#node.name#}}", with the id of a node and one of its outputs'
    if not _is_filled("{{#" + owner + ".name#}}"):
        return 'give that node an id of ASCII letters, digits and "_" alone, with no hyphen'
    return 'use names of up to 30 ASCII letters, digits and "_", which start with no digit'
