"""Rules about the `{name}` placeholders that kickoff fills."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Node, Problem, quote, quote_all, replace_within, rule
from deflint_rules.common.guesses import fixed_within, unknown_name
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.inputs import Kickoff, added_by_hooks
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.data import AGENTS, KINDS, REQUIRED, TASKS
from deflint_rules.crewai.definitions import Crew
from deflint_rules.crewai.rules.examples import KICKOFF, bakery

_NAME = r"[A-Za-z_][A-Za-z0-9_-]*+"
_FILLED = {AGENTS: REQUIRED[AGENTS], TASKS: (*REQUIRED[TASKS], "output_file", "artifact")}
_BRACES = (
    rf"\{{\{{ *+(?P<doubled>{_NAME}) *+\}}\}}"
    rf"|\$\{{(?P<dollar>{_NAME})\}}"
    rf"|\{{(?P<plain>{_NAME})\}}"
    rf"|\{{ *+(?P<spaced>{_NAME}) *+\}}"
    rf"|\{{(?P<formatted>{_NAME})(?:(?:\.[A-Za-z_]\w*+|\[[\w'\"]++\])++|![rs]|:[<>^,.0-9][<>^,.0-9a-z%]*+)\}}"
)
_MONEY = r"(?i)price|cost|budget|amount|total|fee|salary|revenue|income|value|capital|balance|spend|usd|rate|limit"
_MOST_LISTED = 8
_GOOD = changed(bakery(code=KICKOFF), "the loaves", "the {flour} loaves")


def _braces(crew: Crew) -> Iterator[tuple[Node, re.Match[str], str]]:
    """Each thing like a placeholder, with its form, in the texts that kickoff fills."""
    in_a_run = {name for run in crew.plan.runs for name in run.order}
    for kind in KINDS:
        for entry, build in crew.built(kind):
            if build.member not in crew.running or (kind == TASKS and in_a_run and build.member.name not in in_a_run):
                continue
            for key in (key for key in _FILLED[kind] if key in entry and key not in build.keywords):
                node = entry[key]["file_path"] if key == "artifact" else entry[key]
                for match in re.finditer(_BRACES, node.text or ""):
                    form = match.lastgroup or ""
                    is_amount = form == "dollar" and re.search(_MONEY, match[form])
                    # In a path, CrewAI refuses the other forms, which another rule reports.
                    if key in REQUIRED[kind] or form == "plain":
                        yield node, match, "plain" if is_amount else form


def _kickoffs(crew: Crew) -> list[Kickoff]:
    return index_of(crew.file).users(crew.code).kickoffs.get(crew.code.node, [])


def _inputs(crew: Crew) -> set[str]:
    """All the inputs that the project gives the crew. Empty if some cannot be seen."""
    given, added = [kickoff.inputs for kickoff in _kickoffs(crew)], added_by_hooks(crew.code)
    if added is None or None in given or not any(given):
        return set()
    return added.union(*filter(None, given))


@rule("crewai/missing-input", WARNING, on=Crew, bad=changed(_GOOD, "{flour}", "{fluor}"), good=_GOOD, fixable=True)
def missing_input(crew: Crew) -> Iterator[Problem]:
    """A placeholder is in none of the inputs that the project starts the crew with.

    Kickoff fails on it. There is no escape for braces. The rule keeps quiet if the inputs of a kickoff call, or
    what a `@before_kickoff` method adds, cannot be read from the code.
    """
    found = [(node, match) for node, match, form in _braces(crew) if form == "plain"]
    if not found or not (inputs := _inputs(crew)):
        return
    places = [kickoff.place for kickoff in _kickoffs(crew) if kickoff.inputs]
    because = [*crew.code.files, *(place.document.file for place in places)]
    reported = set()
    for node, match in found:
        group = match.lastgroup or ""
        if (name := match[group]) in inputs:
            continue
        help = "add it to the inputs" + f", or use {quote_all(sorted(inputs))}" * (len(inputs) <= _MOST_LISTED)
        message = f"the placeholder {quote(name)} is not among the crew's inputs, so kickoff fails"
        problem = Problem(
            node.within(*match.span()), message, help, related=[(places[0], "the inputs")], because=because
        )
        problem = unknown_name(problem, sorted(inputs), name=name)
        if problem.meant or name not in reported:  # Else one more input mends them all.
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
    `{a.b}` and `{x:>3}` reach the model as they are. JSON is left alone, and so is a sum such as `${price}`.
    """
    found = [(node, match, form) for node, match, form in _braces(crew) if form != "plain"]
    inputs = _inputs(crew) if found else set()
    for node, match, form in found:
        meant = f"{{{match[form]}}}"
        is_filled = form != "formatted" and meant in match[0]
        outcome = "is filled, but its extra characters stay in the text" if is_filled else "is never filled"
        help, fix = "pass the finished value as an input of its own, and write {name}", None
        if form != "formatted":
            help, is_safe = f"write {meant}", match[form] in inputs and not is_filled
            # At the start of an unquoted value, a brace would open a mapping.
            if match.start() or form != "dollar":
                fix = replace_within(node, *match.span(), meant, title=f"Replace with {meant}", safe=is_safe)
        yield Problem(node.within(*match.span()), f"{quote(match[0])} {outcome}", help, fix, because=crew.code.files)
