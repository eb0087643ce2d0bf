"""The rule about the CEL expressions in a flow."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Level, Node, Problem, quote, quote_all, rule
from deflint_rules.common.guesses import did_you_mean, fixed_within, unknown_name
from deflint_rules.common.limits import MAX_CODE, TOO_MUCH_CODE
from deflint_rules.common.requirements import unless_newer
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.declared import cel
from deflint_rules.crewai.analysis.declared.flows import Action
from deflint_rules.crewai.analysis.releases import by_release, is_before, release_at
from deflint_rules.crewai.data import history, vendor
from deflint_rules.crewai.definitions.declarations import FlowFile
from deflint_rules.crewai.rules.examples import flow

_MACROS = ("has", "dyn", "all", "exists", "exists_one", "filter", "map", "reduce", "min")


@rule("crewai/expression", ERROR, on=FlowFile, bad=changed(flow(), "size(", "len("), good=flow(), fixable=True)
def expression(definition: FlowFile) -> Iterator[Problem]:
    """A flow's expression is not valid CEL, or names a root, an output or a function that does not exist.

    Expressions stand in `expr`, `in` and `if`, and as `${...}` in an action's `with`, `inputs` or `input`. They start
    from `state` and `outputs`, and in the steps of `each` from `item` too. An unknown output or function fails only
    when it is evaluated, so it is a warning unless that always happens. Types and `state` are not checked.
    """
    methods = [method.key for method in definition.chart.methods]
    for action in definition.chart.actions:
        outputs = methods + [step["name"].text for step in action.steps]
        for node in action.expressions:
            yield from _problems(node, action, outputs, is_whole=True)
        for node in action.templates:
            if re.fullmatch(r"(?s)\s*\$\{.*\}\s*", node.text or "") or not is_before(
                node.file, history.FILLS_INSIDE_TEXT
            ):
                yield from _problems(node, action, outputs, is_whole=False)
            else:
                message = f"{release_at(node.file)} does not fill ${{...}} inside other text"
                help = f"move to crewai {history.FILLS_INSIDE_TEXT} or later"
                yield by_release(Problem(node, message, help, level=WARNING), node.file)


def _problems(node: Node, action: Action, outputs: list[object], *, is_whole: bool) -> Iterator[Problem]:
    if len(node.text or "") > MAX_CODE and (is_whole or "${" in (node.text or "")):
        yield Problem(node.key_place, f"invalid CEL: {TOO_MUCH_CODE}", "move its data into the state")
        return
    try:
        found = [cel.whole(node.text or "")] if is_whole else list(cel.embedded(node.text or ""))
    except cel.CelError as error:
        token = error.token
        help = "CEL takes text in quotes, as in \"'text'\", and data as state.name or outputs.method"
        problem = Problem(node.within(token.start, token.end) if token.text else node, f"invalid CEL: {error}", help)
        yield _respelt(problem, node, token)
        return
    for one in found:
        yield from _unknown_roots(node, one, ["state", "outputs", *["item"] * bool(action.each)])
        yield from _unknown_at_run_time(node, one, outputs, WARNING if one.is_guarded else action.level)


def _respelt(problem: Problem, node: Node, token: cel.Token) -> Problem:
    problem = did_you_mean(problem, cel.SPELLINGS.get(token.text))
    return fixed_within(problem, node, token.start, token.end)


def _unknown_roots(node: Node, found: cel.Expression, roots: list[str]) -> Iterator[Problem]:
    for token in (token for token in found.roots if token.text not in roots):
        help = (
            f"write state.{token.text} for data, outputs.{token.text} for a method's result, or '{token.text}' for text"
        )
        if token.text.isupper():
            help = "a flow does not read environment variables; pass the value in as an input"
        message = f"an expression here starts from {quote_all(roots)}, not {quote(token.text)}"
        problem = Problem(node.within(token.start, token.end), message, help)
        problem = (
            did_you_mean(problem, "state")
            if token.text in ("inputs", "input")
            else unknown_name(problem, roots, name=token.text)
        )
        yield _respelt(problem, node, token)


def _unknown_at_run_time(node: Node, found: cel.Expression, outputs: list[object], level: Level) -> Iterator[Problem]:
    for token in (token for token in found.outputs if token.text not in outputs):
        message = f"no method is called {quote(token.text)}, so there is no such output"
        problem = Problem(node.within(token.start, token.end), message, "name a method that has run", level=level)
        yield fixed_within(unknown_name(problem, outputs, name=token.text), node, token.start, token.end)
    for token in found.functions:
        known = [*vendor.CEL_FUNCTIONS, *_MACROS]
        is_early = token.text == "now" and is_before(node.file, history.HAS_NOW)
        if token.text not in known or is_early:
            message = f"CEL has no function {quote(token.text)}" + f" in {release_at(node.file)}" * is_early
            help = 'work it out in a "call: code" step'
            problem = Problem(node.within(token.start, token.end), message, help, level=level)
            problem = _respelt(unknown_name(problem, known, name=token.text, is_legal=True), node, token)
            yield unless_newer(problem, release_at(node.file))
