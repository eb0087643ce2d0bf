"""The rules for HTTP requests."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Example, Node, Problem, quote, quote_all, replace_within, rule
from deflint_rules.common.lax import as_bool
from deflint_rules.dify.analysis.kinds import declared_type, kind_of
from deflint_rules.dify.analysis.references import PLACEHOLDER, VariableUse
from deflint_rules.dify.analysis.sites import each, message_text, messages
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.data import TEXT
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import app

_SCHEMES = ("http://", "https://")
_REQUEST = "type: http-request\nmethod: get\nurl: %s\nauthorization: {type: no-auth}\nheaders: ''\nparams: ''"


@rule("dify/request-url", WARNING, on=App, bad=app(_REQUEST % "a.example"), good=app(_REQUEST % "https://a.example"))
def request_url(app: App) -> Iterator[Problem]:
    """The `url` of an HTTP request starts with neither `http://`, `https://` nor a variable.

    The node fails. It is only a warning, because shared apps leave the address for their users to fill in.
    """
    for step in app.steps("http-request"):
        url = step.data["url"]
        start, brace, _ = (url.text or "").partition("{")
        may_be_web = start.startswith(_SCHEMES) or (brace and any(scheme.startswith(start) for scheme in _SCHEMES))
        if url.text is not None and not may_be_web:
            message = f'in {step}: "url" is no web address, so the node fails'
            yield Problem(url, message, f"start it with {quote_all(_SCHEMES)}")


# Dify's repair takes single quotes too.
_STRING_OR_VALUE = rf""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|[:,\[]\s*+({PLACEHOLDER.pattern})"""
_WRITES_JSON = ("code", "template-transform", "http-request")


def _posting(value: str) -> Example:
    return app(f"""{_REQUEST % "https://a.example"}\nbody: {{type: json, data: '{{"topic": {value}}}'}}""")


@rule(
    "dify/json-body",
    WARNING,
    on=App,
    bad=_posting("{{#start.topic#}}"),
    good=_posting('"{{#start.topic#}}"'),
    fixable=True,
)
def json_body(app: App) -> Iterator[Problem]:
    """Free text stands outside quotes in a request's JSON body.

    Dify pastes the text in and repairs the result without an error: `2 umbrellas, one red` is sent as `2`. Free text
    is what a user types or a model writes. A string from a code node, a template, another request or a model that is
    asked for JSON may be JSON already, and so may a variable that is the whole body.
    """
    bodies = [step.data["body"] for step in app.steps("http-request") if step.data["body"]["type"].text == "json"]
    uses = {(use.site.node.path, use.owner.span[0]): use for use in app.references.uses if use.owner and use.owner.span}
    for text in (text for body in bodies for text in (body["data"], *each(body, "data.*.value"))):
        for match in re.finditer(_STRING_OR_VALUE, text.text or "", re.ASCII | re.DOTALL):
            use = uses.get((text.path, match.start(2)))
            if use and match[1].count(".") == 1 and _is_free_text(use):
                yield _unquoted(use, text, match)


def _is_free_text(use: VariableUse) -> bool:
    source, declared = use.name and use.name.target and use.name.target.step, declared_type(use)
    if kind_of(use) != TEXT or (source and _may_write_json(source)):
        return False
    # The author decides what a variable of the app or a list of options holds.
    return declared is None or (source is not None and declared.text != "select")


def _may_write_json(step: Step) -> bool:
    if step.kind != "llm":
        return step.kind in _WRITES_JSON
    asked = [*map(message_text, messages(step.data)), *step.data["model"]["completion_params"].entries()]
    is_structured = as_bool(step.data["structured_output_enabled"].value)
    return is_structured or any(re.search(r'(?i)json|[{\[]\s*+"', node.text or "") for node in asked)


def _unquoted(use: VariableUse, text: Node, match: re.Match[str]) -> Problem:
    mark = {"quoted": '\\"'}.get(text.spot.style if text.spot else "", '"')
    fix = replace_within(text, *match.span(1), mark + match[1] + mark, title="Add quotes", safe=False)
    message = f"in {use.step}: the text {quote(match[1])} is outside quotes, so it may be cut short or misread"
    return Problem(text.within(*match.span(1)), message, "put it in double quotes", fix)
