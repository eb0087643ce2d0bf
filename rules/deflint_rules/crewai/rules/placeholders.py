"""Rules about the `{name}` placeholders that kickoff fills."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from deflint.api import WARNING, Node, Problem, near_miss, quote, quote_all, replace_within, rule
from deflint_rules.common.guesses import fixed_within, unknown_name
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.braces import braces_in, braces_of, leaves_unknown_names
from deflint_rules.crewai.analysis.declared.flows import Action
from deflint_rules.crewai.analysis.declared.teams import Team
from deflint_rules.crewai.analysis.releases import by_release, release_at
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENTS, history
from deflint_rules.crewai.definitions import Crew
from deflint_rules.crewai.definitions.base import Subject
from deflint_rules.crewai.definitions.declarations import CrewFile, FlowFile
from deflint_rules.crewai.rules.examples import KICKOFF, bakery

_MAX_LISTED = 8
_NOT_AN_INPUT = "the placeholder {} is not among the crew's inputs, so {}"
_GOOD = changed(bakery(code=KICKOFF), "the loaves", "the {flour} loaves")


@rule("crewai/missing-input", WARNING, on=Subject, bad=changed(_GOOD, "{flour}", "{fluor}"), good=_GOOD, fixable=True)
def missing_input(subject: Subject) -> Iterator[Problem]:
    """A placeholder is in none of the inputs that the project starts the crew with.

    Kickoff fails on it. There is no escape for braces. The rule keeps quiet if the inputs of a kickoff call, or
    what a `@before_kickoff` method adds, cannot be read from the code.

    `crewai run` asks for what a JSON crew's `inputs` lack, so only a near miss is reported there. Nobody asks in a
    flow: it is an error if the step always runs.
    """
    yield from _missing_in_class(subject) if isinstance(subject, Crew) else ()
    for team in subject.teams if isinstance(subject, CrewFile) else ():
        for node, match, name in _unfilled(team, defaults := _keys(team.node["inputs"])):
            if near_miss(name, defaults):
                problem = Problem(node.within(*match.span()), f'{quote(name)} is not in "inputs"', level=WARNING)
                yield team.blame(fixed_within(unknown_name(problem, defaults, name=name), node, *match.span("plain")))
    for action, team in subject.kickoffs if isinstance(subject, FlowFile) else ():
        yield from _missing_in_flow(action, team)


def _keys(*mappings: Node) -> list[str]:
    return [str(entry.key) for mapping in mappings for entry in mapping.entries()]


def _unfilled(team: Team, inputs: Collection[str]) -> list[tuple[Node, re.Match[str], str]]:
    """A callback may add to the inputs."""
    found = ((node, match, match["plain"]) for node, match, form in team.braces if form == "plain" and match["plain"])
    is_known = not team.node["before_kickoff_callbacks"].items()
    return [brace for brace in found if brace[2] not in inputs] if is_known else []


def _missing_in_flow(action: Action, team: Team) -> Iterator[Problem]:
    given, reported = action.node["inputs"], set()
    inputs = _keys(team.node["inputs"], given)
    if (given.is_set and not given.is_mapping) or stray_for(action.node, "inputs") or stray_for(team.node, "inputs"):
        return
    for node, match, name in _unfilled(team, inputs):
        if name in reported or (not team.entry.is_inline and near_miss(name, _keys(team.node["inputs"]))):
            continue
        reported.add(name)
        problem = Problem(
            node.within(*match.span()),
            _NOT_AN_INPUT.format(quote(name), "kickoff fails" if inputs else "it is never filled"),
            f'add it to the "inputs" of the action: {name}: ${{state.{name}}}',
            related=[(action.node.key_place, "the crew is started here")],
            level=action.level if inputs else WARNING,
            because=[action.node.file],
        )
        yield team.blame(fixed_within(unknown_name(problem, inputs, name=name), node, *match.span("plain")))


def _missing_in_class(crew: Crew) -> Iterator[Problem]:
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
        help = "add it to the inputs" + f", or use {quote_all(sorted(inputs))}" * (len(inputs) <= _MAX_LISTED)
        is_fatal = not leaves_unknown_names(node)
        outcome = "kickoff fails" if is_fatal else "it is never filled"
        message = _NOT_AN_INPUT.format(quote(name), outcome)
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
    on=Subject,
    bad=changed(_GOOD, "{flour}", "{{ flour }}"),
    good=_GOOD,
    fixable=True,
)
def placeholder_syntax(subject: Subject) -> Iterator[Problem]:
    """A placeholder is written in the syntax of Jinja, a shell or `str.format`.

    CrewAI fills `{name}` and nothing else. `{{name}}` and `${name}` keep their extra characters; `{ name }`,
    `{a.b}`, `{x:>3}`, Jinja's filters and its `{% tags %}` reach the model as they are. JSON is left alone, and so
    is a sum such as `${price}`. Before 0.114 the texts go through `str.format` instead: `{{` and `}}` are escapes,
    and JSON or any other stray brace fails a kickoff that has inputs. In a flow, `${state.x}` is not filled in an
    agent's or a task's own texts.
    """
    yield from _syntax_in_class(subject) if isinstance(subject, Crew) else ()
    for team in subject.teams:
        problems = (_foreign(*brace) for brace in team.braces if brace[2] != "plain")
        yield from (team.blame(problem._replace(level=WARNING)) for problem in problems)
    for agent in subject.lone_agents if isinstance(subject, FlowFile) else ():
        for node, match, _ in braces_of(agent.node, AGENTS):
            if _is_expression(node, match):
                at = node.within(match.start() - 1, match.end())
                yield Problem(at, f"{quote(f'${match[0]}')} is never filled", 'move it into "input"')


def _is_expression(node: Node, match: re.Match[str]) -> bool:
    return (node.text or "").endswith("$", 0, match.start()) and match[0].startswith(("{state.", "{outputs.", "{item."))


def _syntax_in_class(crew: Crew) -> Iterator[Problem]:
    found = [(node, match, form) for node, match, form in braces_in(crew.plan) if form != "plain"]
    for node, match, form in found:
        problem = Problem(node.within(*match.span()), f"{quote(match[0])} is never filled", because=crew.code.files)
        if form == "stray":
            if not (kickoffs := crew.kickoffs) or any(kickoff.inputs != frozenset() for kickoff in kickoffs):
                yield by_release(_stray_brace(problem, node, match), node.file)
        elif form == "unfilled":
            help = f"write the path in full, or move to crewai {history.CHECKS_OUTPUT_FILE} or later"
            yield by_release(problem._replace(help=help), node.file)
        else:
            yield by_release(_foreign(node, match, form)._replace(because=crew.code.files), node.file)


def _foreign(node: Node, match: re.Match[str], form: str) -> Problem:
    problem = Problem(node.within(*match.span()), f"{quote(match[0])} is never filled")
    if form == "jinja":
        return problem._replace(help="CrewAI has no Jinja; work the text out in Python, pass it in, and write {name}")
    if form == "formatted":
        return problem._replace(help="pass the finished value as an input of its own, and write {name}")
    meant = f"{{{match[form]}}}"
    if meant in match[0]:
        problem = problem._replace(message=f"{quote(match[0])} is filled, but its extra characters stay in the text")
    fix = replace_within(node, *match.span(), meant, title=f"Replace with {meant}", safe=False)
    # At the start of an unquoted value, a brace would open a mapping.
    return problem._replace(help=f"write {meant}", fix=fix if match.start() or form != "dollar" else None)


def _stray_brace(problem: Problem, node: Node, match: re.Match[str]) -> Problem:
    message = f"{release_at(node.file)} passes {node.label} through str.format, so kickoff fails at {quote(match[0])}"
    name = match[0].strip("{ }")
    help = f"write {{{name}}}" if name.isidentifier() else "double each brace that is no placeholder: {{ and }}"
    return problem._replace(message=message, help=help)
