"""State machines that validate but do not hang together."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from deflint.api import WARNING, Node, Problem, quote, quote_all, replace_value, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.objectstack.analysis.machine import State, reachable
from deflint_rules.objectstack.definitions import Agent
from deflint_rules.objectstack.rules.examples import lifecycle

_ASKING, _DONE = "asking: { on: { SOLVED: 'done' } }", "done: { type: 'final' }"
_GOOD = lifecycle(_ASKING, _DONE)
_MAX_LISTED, _MAX_COMPARED = 8, 200


def _states(agent: Agent) -> list[State]:
    """The machine and all its states. None if its shape is faulty, since a misspelt key would hide a part."""
    machine = agent.node["lifecycle"]
    return list(State(machine).walk()) if machine.is_mapping and agent.is_sound(machine) else []


def _naming_no_state(name: Node, message: str, known: list[str]) -> Problem:
    choices = f", or write {quote_all(known)}" if 0 < len(known) <= _MAX_LISTED else ""
    return unknown_name(Problem(name, message, f"declare it{choices}"), known)


@rule(
    "objectstack/initial-state",
    WARNING,
    on=Agent,
    bad=lifecycle(_ASKING, _DONE, initial="askng"),
    good=_GOOD,
    fixable=True,
)
def initial_state(agent: Agent) -> Iterator[Problem]:
    """`initial` does not name one of the `states` beside it.

    The schema takes any string. A state's `initial` must be one of its own children, not a sibling.
    """
    for state in _states(agent):
        initial = state.node["initial"]
        if not state.knows_children or initial.text in state.children:
            continue
        if not state.children and not state.parent:
            yield Problem(
                state.node["states"],
                "the lifecycle has no states",
                'declare the state that "initial" names',
                related=[(initial, "named here")],
            )
        elif state.children and initial.text is not None:
            where = f"a child of {state.label}" if state.parent else "a top-level state"
            yield _naming_no_state(
                initial,
                f'"initial" is {initial.shown}, which is not {where}',
                list(islice(state.children, _MAX_COMPARED)),
            )


@rule(
    "objectstack/transition-target",
    WARNING,
    on=Agent,
    bad=lifecycle(_ASKING.replace("done", "dnoe"), _DONE),
    good=_GOOD,
    fixable=True,
)
def transition_target(agent: Agent) -> Iterator[Problem]:
    """A transition goes to a state that is not declared.

    A target may be a sibling, a state of an enclosing level, a dotted path from one of those, or `.child`.
    One that starts with `#` is not judged.
    """
    states = _states(agent)
    for state in states if states and states[0].children else ():
        for target in state.targets:
            if not (text := target.text or "").startswith("#") and not state.resolve(text):
                levels = state.parent.upwards() if state.parent else [state]
                known = list(islice((name for level in levels for name in level.children), _MAX_COMPARED))
                problem = _naming_no_state(
                    target, f"the transition goes to {target.shown}, which is not a state in reach", known
                )
                if text in state.children:
                    problem = problem._replace(
                        help=f"for the child state, write {quote('.' + text)}",
                        fix=replace_value(target, f".{text}", safe=False),
                    )
                yield problem


@rule("objectstack/unreachable-state", WARNING, on=Agent, bad=lifecycle(_ASKING, "waiting: {}", _DONE), good=_GOOD)
def unreachable_state(agent: Agent) -> Iterator[Problem]:
    """No path of transitions leads from `initial` to a state.

    History states are exempt. The rule keeps quiet while an `initial` or a target is broken or unknown.
    """
    states = _states(agent)
    if not states or (reached := reachable(states[0])) is None:
        return
    for state in states:
        if state not in reached and state.parent in reached and state.type != "history":
            yield Problem(
                state.node.key_place, f"{state.label} can never be reached", "add a transition to it, or remove it"
            )


@rule(
    "objectstack/state-children",
    WARNING,
    on=Agent,
    bad=lifecycle("asking: { states: { listening: {} } }"),
    good=lifecycle("asking: { initial: 'listening', states: { listening: {} } }"),
)
def state_children(agent: Agent) -> Iterator[Problem]:
    """A state's `type`, `initial` and `states` do not fit together.

    A compound state needs children, and a state with children needs `initial` unless it is parallel. An
    atomic state has none.
    """
    for state in _states(agent)[1:]:
        node, kind = state.node, state.node["type"]
        if not node.is_complete or not state.knows_children or kind.is_unknown:
            continue
        if state.children and state.type in ("atomic", "final", "history"):
            yield Problem(
                kind,
                f"{state.label} is {state.type}, but it has child states",
                'write "compound", or remove its "states"',
            )
        elif state.children and state.type != "parallel" and "initial" not in node:
            yield Problem(
                node.key_place,
                f'{state.label} has child states, but no "initial"',
                'add "initial", or make its "type" "parallel"',
            )
        elif not state.children and state.type in ("compound", "parallel"):
            yield Problem(
                kind, f"{state.label} is {state.type}, but it has no child states", 'add "states", or remove "type"'
            )
        elif not state.children and "initial" in node:
            yield Problem(
                node["initial"].key_place,
                f'{state.label} has "initial", but no child states',
                'add "states", or remove "initial"',
            )


@rule(
    "objectstack/dead-transition",
    WARNING,
    on=Agent,
    bad=lifecycle(_ASKING, "done: { type: 'final', on: { REOPENED: 'asking' } }"),
    good=_GOOD,
)
def dead_transition(agent: Agent) -> Iterator[Problem]:
    """A transition can never be taken.

    It leaves a final state, or it follows a transition without a `cond` in the same list.
    """
    for state in _states(agent):
        if state.type == "final":
            for holder in (state.node["on"], state.node["always"]):
                if holder.is_set and holder.value:
                    message = f"{state.label} is final, so its transitions are never taken"
                    yield Problem(holder.key_place, message, f'remove {holder.label}, or the state\'s "type"')
            continue
        for group in state.alternatives:
            for index, transition in enumerate(group[:-1]):
                if transition.is_complete and "cond" not in transition:
                    if (following := group[index + 1]).is_set:
                        message = 'this transition is never taken, since it follows one without a "cond"'
                        yield Problem(
                            following,
                            message,
                            "put the unconditional transition last",
                            related=[(transition, "always taken")],
                        )
                    break
