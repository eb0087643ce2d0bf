"""Rules about the `{name}` placeholders that kickoff fills."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from deflint.api import (
    ERROR,
    WARNING,
    Node,
    Problem,
    near_miss,
    quote,
    quote_all,
    rename_key,
    replace_within,
    rule,
    suggest,
)
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.guesses import did_you_mean, fixed_within
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.braces import Brace, braces_in, filled_in, leaves_unknown_names, texts_of
from deflint_rules.crewai.analysis.code.crews import crews_of_class, pieces_from
from deflint_rules.crewai.analysis.crews import Crew, Kickoff, Piece, blamed, inputs_of
from deflint_rules.crewai.analysis.releases import by_release, release_at
from deflint_rules.crewai.data import AGENTS, KINDS, history
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.configs import keys_read
from deflint_rules.crewai.definitions.declarations import FlowFile
from deflint_rules.crewai.definitions.python import ClassDefinition, CrewCall
from deflint_rules.crewai.rules.examples import KICKOFF, bakery

_MAX_LISTED = 8
_HELP = {
    "garbled": "an address seems to have been pasted into a placeholder; write {name}",
    "unfilled": f"write the path in full, or move to crewai {history.CHECKS_OUTPUT_FILE} or later",
    "jinja": "CrewAI has no Jinja; work the text out in Python, pass it in, and write {name}",
    "formatted": "pass the finished value as an input of its own, and write {name}",
}
_GOOD = changed(bakery(code=KICKOFF), "the loaves", "the {flour} loaves")


@rule(
    "crewai/missing-input",
    ERROR,
    on=CrewDefinition,
    bad=changed(_GOOD, "{flour}", "{fluor}"),
    good=_GOOD,
    fixable=True,
)
def missing_input(definition: CrewDefinition) -> Iterator[Problem]:
    """A placeholder is in none of the inputs that the project starts the crew with.

    Kickoff fails on it. There is no escape for braces. The rule keeps quiet if the inputs of a kickoff call, or
    what a `@before_kickoff` method adds, cannot be read from the code. With no inputs at all nothing is filled and
    nothing fails: a warning. Where several texts agree and an input is spelt otherwise, that input is reported.

    `crewai run` asks for what a JSON crew's `inputs` lack, so only a near miss is reported there. Nobody asks in a
    flow: it is an error if the step always runs.
    """
    for crew in definition.crews:
        yield from _missing(crew, None)
    for crew, kickoff in definition.kickoffs if isinstance(definition, FlowFile) else ():
        yield from _missing(crew, [kickoff])


def _missing(crew: Crew, kickoffs: Sequence[Kickoff] | None) -> Iterator[Problem]:
    named: dict[str, list[Brace]] = {}
    optional = set(crew.optional_tasks).difference(crew.tasks)
    for brace in (brace for brace in braces_in(filled_in(crew)) if brace.is_placeholder):
        alike = named.setdefault(brace.name, [])
        alike += [] if alike and alike[-1].node is brace.node else [brace]  # One for each text.
    kickoffs = kickoffs or (crew.kickoffs if named else ())
    if not kickoffs or any(kickoff.inputs is None for kickoff in kickoffs):
        return
    inputs = {name: node for kickoff in reversed(kickoffs) for name, node in (kickoff.inputs or {}).items()}
    first = next((kickoff for kickoff in kickoffs if kickoff.inputs), kickoffs[0])
    because = [*(kickoff.at.document.file for kickoff in kickoffs), *(node.file for node in inputs.values())]
    if first.asks or not inputs:  # Nothing fails, and the other forms are reported as syntax.
        named = {name: plain for name, braces in named.items() if (plain := [*filter(_is_meant, braces)])}
    if named and not inputs and first.at.document.file.suffix == ".py":
        message = f"the crew is started without inputs, so {quote_all([*named][:_MAX_LISTED], 'and')} cannot be filled"
        related = [(next(iter(named.values()))[0].place, "a placeholder")]
        yield crew.blame(
            Problem(first.at, message, "pass inputs={...}", related=related, level=WARNING), *filled_in(crew)
        )
        return
    for name, braces in named.items():
        if name in inputs or near_miss(name, first.judged) or (first.asks and not near_miss(name, inputs)):
            continue
        guess, is_sure = suggest(name, sorted(inputs)), any(brace.piece not in optional for brace in braces)
        doubt = next(filter(None, (one.doubt for one in kickoffs)), None if is_sure else "its task may not be added")
        if guess and len(braces) > 1 and guess.word not in named:
            problem = _misspelt_input(inputs[guess.word], braces, first)._replace(because=because)
            yield crew.blame(as_warning(problem, doubt) if doubt else problem, *(brace.piece for brace in braces))
            continue
        for brace in braces if guess else braces[:1]:  # Else one more input mends them all.
            is_fatal = bool(inputs) and not leaves_unknown_names(brace.node) and not first.asks
            if not (guess or is_fatal or not inputs):
                continue
            problem = _not_an_input(brace, first, sorted(inputs), is_fatal)._replace(because=because)
            problem = fixed_within(did_you_mean(problem, guess), brace.node, *brace.name_span)
            yield crew.blame(as_warning(problem, doubt) if doubt and is_fatal else problem, brace.piece)


def _is_meant(brace: Brace) -> bool:
    """Whether a text wants it filled, as a route such as `/books/{id}` does not."""
    return brace.form == "plain" and not re.search(r"\s/[\w/{}-]*\Z", brace.match.string[: brace.match.start()][-80:])


def _misspelt_input(given: Node, braces: list[Brace], kickoff: Kickoff) -> Problem:
    name, is_fatal = braces[0].name, not kickoff.asks and not all(leaves_unknown_names(brace.node) for brace in braces)
    return Problem(
        given.key_place,
        f"the input {given.label} is in no text, and the placeholder {quote(name)} has no input",
        f"did you mean {quote(name)}?",
        rename_key(given, name, safe=False),
        related=[(brace.place, "it is asked for here") for brace in braces[:2]],
        level=ERROR if is_fatal else WARNING,
        meant=name,
    )


def _not_an_input(brace: Brace, kickoff: Kickoff, inputs: list[str], is_fatal: bool) -> Problem:
    name, outcome = quote(brace.name), "kickoff fails" if is_fatal else "it is never filled"
    if kickoff.asks:
        return Problem(brace.place, f'{name} is not in "inputs"', level=WARNING)
    return Problem(
        brace.place,
        f"the placeholder {name} is not among the crew's inputs, so {outcome}",
        f"add it to the inputs, or use {quote_all(inputs)}"
        if 0 < len(inputs) <= _MAX_LISTED
        else "add it to the inputs",
        related=[(kickoff.at, "the inputs" if inputs else "the crew is started here")],
        level=ERROR if is_fatal else WARNING,
    )


@rule("crewai/unused-input", WARNING, on=CrewCall, bad=bakery(code=KICKOFF), good=_GOOD)
def unused_input(definition: CrewCall) -> Iterator[Problem]:
    """Kickoff is given an input that none of the crew's texts has as a placeholder, so the model never sees it.

    The rule keeps quiet about an input that code reads or that another kickoff gets too, and about a crew whose texts
    are put together at run time.
    """
    for crew in definition.crews:
        pieces = [*filled_in(crew), *filter(None, (crew.manager, *(task.agent for task in crew.known_tasks)))]
        is_seen = all(crew.tasks) and crew.has_all_agents and not crew.computed and not crew.settings.doubt
        if not is_seen or any(node.is_unknown for piece in pieces for _, node in texts_of(piece)):
            continue
        braces = list(braces_in(pieces))
        named, inputs = {brace.name for brace in braces}, inputs_of([crew])
        if not named <= inputs:
            continue  # That is the other half of the mistake.
        files = dict.fromkeys((*crew.settings.files, *(kickoff.at.document.file for kickoff in crew.kickoffs)))
        named.update(["crewai_trigger_payload", "crew_chat_messages"], *(file.derive(keys_read) for file in files))
        for kickoff in (kickoff for kickoff in crew.kickoffs if not kickoff.doubt and not kickoff.is_shared):
            for name, given in (pair for pair in (kickoff.inputs or {}).items() if pair[0] not in named):
                named.add(name)
                message = f"no text has the input {quote(name)}, so the model never sees it"
                problem = Problem(
                    given.key_place, message, f"write {{{name}}} in a task, or remove the input", level=WARNING
                )
                yield crew.blame(problem, *pieces)


@rule(
    "crewai/placeholder-syntax",
    WARNING,
    on=CrewDefinition,
    bad=changed(_GOOD, "{flour}", "{{ flour }}"),
    good=_GOOD,
    fixable=True,
)
def placeholder_syntax(definition: CrewDefinition) -> Iterator[Problem]:
    """A placeholder is written in the syntax of Jinja, a shell or `str.format`.

    CrewAI fills `{name}` and nothing else. `{{name}}` and `${name}` keep their extra characters; `{ name }`,
    `{a.b}`, `{x:>3}`, Jinja's filters and its `{% tags %}` reach the model as they are. JSON is left alone, and so
    is a sum such as `${price}`. Before 0.114 the texts go through `str.format` instead: `{{` and `}}` are escapes,
    and JSON or any other stray brace fails a kickoff that has inputs. In a flow, `${state.x}` is not filled in an
    agent's or a task's own texts.
    """
    for crew in definition.crews:
        for brace in (brace for brace in braces_in(filled_in(crew)) if brace.form != "plain"):
            if _matters(brace, crew.kickoffs):
                yield crew.blame(_foreign(brace), brace.piece)
    if isinstance(definition, ClassDefinition) and not crews_of_class(definition.owner):
        pieces = (piece for kind in KINDS for piece in pieces_from(definition.owner, kind) if piece)
        yield from (blamed(_foreign(brace), [brace.piece]) for brace in braces_in(pieces) if brace.form != "plain")
    agents = definition.lone_agents if isinstance(definition, FlowFile) else ()
    for _, node, match, _ in braces_in(Piece(AGENTS, "", agent.node) for agent in agents):
        if match.string.endswith("$", 0, match.start()) and match[0].startswith(("{state.", "{outputs.", "{item.")):
            at = node.within(match.start() - 1, match.end())
            yield Problem(at, f"{quote(f'${match[0]}')} is never filled", 'move it into "input"')


def _matters(brace: Brace, kickoffs: Sequence[Kickoff]) -> bool:
    """Without inputs, `str.format` is not called. A placeholder that lacks its input is reported as that."""
    if brace.form == "stray":
        return not kickoffs or any(kickoff.inputs != {} for kickoff in kickoffs)
    is_known = any(kickoff.inputs for kickoff in kickoffs) and all(
        one.inputs is not None and not one.asks for one in kickoffs
    )
    is_fatal = is_known and brace.is_placeholder and not leaves_unknown_names(brace.node)
    return not is_fatal or any(brace.name in (kickoff.inputs or ()) for kickoff in kickoffs)


def _foreign(brace: Brace) -> Problem:
    _, node, match, form = brace
    problem = by_release(Problem(brace.place, f"{quote(match[0])} is never filled", level=WARNING), node.file)
    if form == "stray":
        message = (
            f"{release_at(node.file)} passes {node.label} through str.format, so kickoff fails at {quote(match[0])}"
        )
        name = match[0].strip("{ }")
        help = f"write {{{name}}}" if name.isidentifier() else "double each brace that is no placeholder: {{ and }}"
        return problem._replace(message=message, help=help)
    if form in _HELP:
        return problem._replace(help=_HELP[form])
    meant = f"{{{brace.name}}}"
    if meant in match[0]:
        problem = problem._replace(message=f"{quote(match[0])} is filled, but its extra characters stay in the text")
    fix = replace_within(node, *match.span(), meant, title=f"Replace with {meant}", safe=False)
    # At the start of an unquoted value, a brace would open a mapping.
    return problem._replace(help=f"write {meant}", fix=fix if match.start() or form != "dollar" else None)
