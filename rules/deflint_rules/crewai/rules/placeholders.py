"""Rules about the `{name}` placeholders that kickoff fills."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Node, Problem, quote, quote_all, replace_within, rule
from deflint_rules.common.guesses import fixed_within, unknown_name
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.braces import braces_in, leaves_unknown_names
from deflint_rules.crewai.analysis.releases import by_release, release_at
from deflint_rules.crewai.data import history
from deflint_rules.crewai.definitions import Crew
from deflint_rules.crewai.rules.examples import KICKOFF, bakery

_MOST_LISTED = 8
_GOOD = changed(bakery(code=KICKOFF), "the loaves", "the {flour} loaves")


@rule("crewai/missing-input", WARNING, on=Crew, bad=changed(_GOOD, "{flour}", "{fluor}"), good=_GOOD, fixable=True)
def missing_input(crew: Crew) -> Iterator[Problem]:
    """A placeholder is in none of the inputs that the project starts the crew with.

    Kickoff fails on it. There is no escape for braces. The rule keeps quiet if the inputs of a kickoff call, or
    what a `@before_kickoff` method adds, cannot be read from the code.
    """
    found = [(node, match) for node, match, form in braces_in(crew.plan) if form == "plain"]
    if not found or not (inputs := crew.inputs):
        return
    places = [kickoff.place for kickoff in crew.kickoffs if kickoff.inputs]
    because = [*crew.code.files, *(place.document.file for place in places)]
    reported = set()
    for node, match in found:
        group = match.lastgroup or ""
        if (name := match[group]) in inputs:
            continue
        help = "add it to the inputs" + f", or use {quote_all(sorted(inputs))}" * (len(inputs) <= _MOST_LISTED)
        is_fatal = not leaves_unknown_names(node)
        outcome = "kickoff fails" if is_fatal else "it is never filled"
        message = f"the placeholder {quote(name)} is not among the crew's inputs, so {outcome}"
        problem = Problem(
            node.within(*match.span()), message, help, related=[(places[0], "the inputs")], because=because
        )
        problem = unknown_name(problem, sorted(inputs), name=name)
        if problem.meant or (is_fatal and name not in reported):  # Else one more input mends them all.
            yield fixed_within(problem, node, *match.span(group))
            reported.add(name)


@rule(
    "crewai/placeholder-syntax",
    WARNING,
    on=Crew,
    bad=changed(_GOOD, "{flour}", "{{ flour }}"),
    good=_GOOD,
    fixable=True,
)
def placeholder_syntax(crew: Crew) -> Iterator[Problem]:
    """A placeholder is written in the syntax of Jinja, a shell or `str.format`.

    CrewAI fills `{name}` and nothing else. `{{name}}` and `${name}` keep their extra characters; `{ name }`,
    `{a.b}`, `{x:>3}`, Jinja's filters and its `{% tags %}` reach the model as they are. JSON is left alone, and so
    is a sum such as `${price}`. Before 0.114 the texts go through `str.format` instead: `{{` and `}}` are escapes,
    and JSON or any other stray brace fails a kickoff that has inputs.
    """
    found = [(node, match, form) for node, match, form in braces_in(crew.plan) if form != "plain"]
    inputs = crew.inputs if found else set()
    for node, match, form in found:
        problem = Problem(node.within(*match.span()), f"{quote(match[0])} is never filled", because=crew.code.files)
        if form == "stray":
            if not (kickoffs := crew.kickoffs) or any(kickoff.inputs != frozenset() for kickoff in kickoffs):
                yield by_release(_stray_brace(problem, node, match), node.file)
        elif form == "unfilled":
            help = f"write the path in full, or move to crewai {history.CHECKS_OUTPUT_FILE} or later"
            yield by_release(problem._replace(help=help), node.file)
        elif form == "jinja":
            yield problem._replace(
                help="CrewAI has no Jinja; work the text out in Python, pass it in, and write {name}"
            )
        elif form == "formatted":
            help = "pass the finished value as an input of its own, and write {name}"
            yield by_release(problem._replace(help=help), node.file)
        else:
            yield by_release(_other_syntax(problem, node, match, form, inputs), node.file)


def _other_syntax(problem: Problem, node: Node, match: re.Match[str], form: str, inputs: set[str]) -> Problem:
    meant = f"{{{match[form]}}}"
    if is_filled := meant in match[0]:
        problem = problem._replace(message=f"{quote(match[0])} is filled, but its extra characters stay in the text")
    is_safe = match[form] in inputs and not is_filled
    fix = replace_within(node, *match.span(), meant, title=f"Replace with {meant}", safe=is_safe)
    # At the start of an unquoted value, a brace would open a mapping.
    return problem._replace(help=f"write {meant}", fix=fix if match.start() or form != "dollar" else None)


def _stray_brace(problem: Problem, node: Node, match: re.Match[str]) -> Problem:
    message = f"{release_at(node.file)} passes {node.label} through str.format, so kickoff fails at {quote(match[0])}"
    name = match[0].strip("{ }")
    help = f"write {{{name}}}" if name.isidentifier() else "double each brace that is no placeholder: {{ and }}"
    return problem._replace(message=message, help=help)
