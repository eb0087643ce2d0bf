"""The rule for text that was meant to be a `{{#node.name#}}`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from deflint.api import WARNING, Node, Problem, quote, replace_within, rule
from deflint_rules.common.standard import changed
from deflint_rules.dify.analysis.references import PLACEHOLDER
from deflint_rules.dify.analysis.sites import sites_of
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.data import VARIABLE_LISTS
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import LLM, app

_ATTEMPT = re.compile(r"\{\{? {0,3}(#?) {0,3}([\w-]{1,200}+(?:\.[\w-]{1,200}+){0,20}) {0,3}(#?)(?: {0,3}\}\}?|(?<=#))")
_LOPSIDED = {1: r"\{(\{\{#[\w.]++#\}\})(?!\})", -1: r"(?<!\{)(\{\{#[\w.]++#\}\})\}(?!\})"}
"""A placeholder with a third brace, by how many more braces its text opens than it closes."""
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
    letters, digits and `_`, so a node whose id has a hyphen cannot be used in a text. Such an id is reported
    once. A name has at most 30 characters. A third brace that pairs with none is reported too.
    """
    flow = app.flow
    owners = {step.title: id for id, step in flow.by_id.items()}
    owners |= {id: id for id in (*flow.by_id, "sys", *VARIABLE_LISTS)}
    fields = {name: f"{entry.id}.{name}" for entry in flow.entries[:1] for name in entry.outputs or ()}
    of_ids: dict[str, list[Problem]] = {}
    for step in flow.steps:
        for text in (site.node for site in sites_of(step) if site.is_text and not site.takes_any_id):
            yield from _spare_brace(step, text)
            for match in _ATTEMPT.finditer(text.text or ""):
                if dotted := _meant(match, owners, fields):
                    problem, owner = _unfilled(step, text, match, dotted), dotted.partition(".")[0]
                    if owner != dotted and not _is_nameable(owner):
                        of_ids.setdefault(owner, []).append(problem)
                    else:
                        yield problem
    for id, (first, *others) in of_ids.items():
        declared = [(flow.by_id[id].node["id"], "the id")] if id in flow.by_id else []
        yield first._replace(related=[*declared, *((other.at, "also not filled in") for other in others)])


def _spare_brace(step: Step, text: Node) -> Iterator[Problem]:
    """The problem for a third brace, unless several could be the spare one, as in JSON."""
    written = text.text or ""
    pattern = _LOPSIDED.get(written.count("{") - written.count("}"))
    if pattern and len(found := list(re.finditer(pattern, written))) == 1:
        (start, end), meant = found[0].span(), found[0][1]
        fix = replace_within(text, start, end, meant, title=f"Replace with {quote(meant)}", safe=False)
        message = f"in {step}: {quote(found[0][0])} has a brace too many, which stays in the text"
        yield Problem(text.within(start, end), message, f"write {quote(meant)}", fix)


def _unfilled(step: Step, text: Node, match: re.Match[str], dotted: str) -> Problem:
    meant = "{{#" + dotted + "#}}"
    problem = Problem(
        text.within(*match.span()), f"in {step}: {quote(match[0])} is not filled in, and stays as written"
    )
    if not _is_filled(meant):
        return problem._replace(help=_why_not(dotted))
    fix = replace_within(text, *match.span(), meant, title=f"Replace with {quote(meant)}", safe=False)
    return problem._replace(help=f"write {quote(meant)}", fix=fix)


def _is_nameable(id: str) -> bool:
    return _is_filled("{{#" + id + ".name#}}")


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
    if (is_doubled and opening and closing) or (
        (opening or closing) and _is_filled("{{#" + dotted + "#}}") and not dot
    ):
        return fields.get(dotted, dotted)
    return fields.get(dotted) if written.startswith("{{") and not opening else None


def _why_not(dotted: str) -> str:
    owner, dot, _ = dotted.partition(".")
    if not dot:
        return 'write "{{#node.name#}}", with the id of a node and one of its outputs'
    if not _is_nameable(owner):
        mended = owner.replace("-", "_")
        instead = quote(mended) if _is_nameable(mended) else 'up to 50 ASCII letters, digits and "_"'
        return f"a text cannot name the id {quote(owner)}: write {instead} for it throughout the file"
    return 'use names of up to 30 ASCII letters, digits and "_", which start with no digit'
