"""The rules for what selectors and `{{#node.name#}}` refer to."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, near_miss, quote, quote_all, replace_within, rule, suggest
from deflint_rules.common.standard import changed
from deflint_rules.dify.advice import as_selector
from deflint_rules.dify.analysis.guesses import rewritten, with_guess
from deflint_rules.dify.analysis.references import UseFault, VariableUse, WrittenName
from deflint_rules.dify.analysis.sites import Effect, each
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.data import CHAT_VARIABLES, SYSTEM_VARIABLES, USER_INPUT, VARIABLE_LISTS
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import IF_ELSE, LLM, TEMPLATE, app, edge, node

_MAX_NAMES_LISTED = 12
_SYSTEM = (*CHAT_VARIABLES, *SYSTEM_VARIABLES)


def _with_effect(app: App, use: VariableUse, problem: Problem, *, is_certain: bool = True) -> Problem:
    effect = use.site.effect
    effect = Effect.MAY_FAIL if effect is Effect.FAILS and not is_certain else effect
    problem = problem._replace(message=f"{problem.message}, so {effect.value}")
    return app.failure(use.step, problem, is_certain=effect is Effect.FAILS)


@rule(
    "dify/unknown-variable",
    ERROR,
    on=App,
    bad=changed(app(LLM), "start.topic", "start.topics"),
    good=app(LLM),
    fixable=True,
)
def unknown_variable(app: App) -> Iterator[Problem]:
    """A selector or a `{{#node.name#}}` names a node or a variable that does not exist.

    It is an error where the node fails for it (as in a prompt or a condition), every run reaches the node, and the node
    has no error strategy. Elsewhere it is a warning: the value is null, or the text shows the name. Only the first two
    parts are checked. Tools and agents may have any output, and settings that are switched off are not read.
    """
    for use in app.references.uses:
        if use.fault is UseFault.INCOMPLETE:
            problem = Problem(use.site.node, f"{use.site.node.label} does not hold both a node and a name")
            yield _with_effect(app, use, as_selector(problem, use.site.node, use.owner.written if use.owner else ""))
        elif use.owner and use.name and use.fault is UseFault.NO_OWNER:
            yield _with_effect(app, use, _no_owner(use.owner, use.name))
        elif use.owner and use.name and use.fault is UseFault.NO_NAME:
            system = _system_name(use.owner, use.name)
            # Releases add system variables.
            is_certain = not system or (system not in _SYSTEM and bool(near_miss(system, _SYSTEM)))
            problem = _meant_system(app, use.owner, use.name) or _no_name(use.owner, use.name)
            yield _with_effect(app, use, problem, is_certain=is_certain)


def _system_name(owner: WrittenName, name: WrittenName) -> str:
    is_system = owner.written in ("sys", USER_INPUT) or name.written.startswith("sys.")
    return name.written.removeprefix("sys.") if is_system else ""


def _meant_system(app: App, owner: WrittenName, name: WrittenName) -> Problem | None:
    """The problem for a system variable that is written as the start node's, which is where the editor lists it."""
    source = owner.target and owner.target.step
    if (
        (source.kind != "start" or suggest(name.written, source.outputs or ()))
        if source
        else owner.written != USER_INPUT
    ):
        return None
    message = f"{source or quote(owner.written)} has no variable {quote(name.written)}"
    problem = Problem(name.at, message, 'write a system variable as "sys.NAME", with no node before it')
    if name.written in app.references.system:
        problem = rewritten(problem._replace(at=owner.at), owner, "sys")
        return problem._replace(help=f'did you mean "sys.{name.written}"?')
    if name.written == "sys" and owner.span and name.span:
        fix = replace_within(name.value, owner.span[0], name.span[1], "sys", title="Remove the node", safe=False)
        return problem._replace(fix=fix)
    return problem if name.written == "sys" else None


def _no_owner(owner: WrittenName, name: WrittenName) -> Problem:
    problem = Problem(owner.at, f"{quote(owner.written)} is no node's id", "write the id of a node that comes before")
    return with_guess(problem, owner, is_likely=lambda step: name.written in (step.outputs or ()))


def _no_name(owner: WrittenName, name: WrittenName) -> Problem:
    source, written, legal = owner.target and owner.target.step, name.written, list(name.legal() or ())
    if (system := _system_name(owner, name)) in CHAT_VARIABLES and (not source or source.kind == "start"):
        message = f'only a chatflow has "sys.{system}"'
        return Problem(name.at, message, 'use a variable of the start node, or set "mode" to "advanced-chat"')
    if source:
        message = f"{source} has no {'variable' if source.kind == 'start' else 'output'} {quote(written)}"
    else:
        message = f"there is no variable {quote(f'{owner.written}.{written}')}"
    help = f"write {quote_all(legal)}" if 0 < len(legal) <= _MAX_NAMES_LISTED else "declare it there"
    if owner.written in VARIABLE_LISTS:
        help = f'declare it under "{VARIABLE_LISTS[owner.written]}"'
    guess = suggest(written, legal)
    if not guess and source and source.kind == "start" and written in CHAT_VARIABLES:
        return Problem(name.at, message, f'declare it there, since only a chatflow has "sys.{written}"')
    only = legal[0] if len(legal) == 1 and source else None
    return rewritten(Problem(name.at, message, help), name, guess.word if guess else only)


_READS_LATER = changed(
    app(LLM, nodes=node("later", TEMPLATE), edges=edge("start", "step") + edge("step", "later") + edge("later", "end")),
    "start.topic#",
    "later.output#",
)


@rule("dify/not-upstream", ERROR, on=App, bad=_READS_LATER, good=app(LLM))
def not_upstream(app: App) -> Iterator[Problem]:
    """A node reads a variable of a node that does not come before it.

    The editor refuses to publish the app. The level is that of `dify/unknown-variable` if the other node runs later or
    never. If it runs alongside, the result is a matter of timing, and the finding is a warning. An iteration's `item`,
    its `index` and its nodes' outputs exist only inside it.
    """
    for use in app.references.uses:
        source = use.owner and use.owner.target and use.owner.target.step
        if use.owner and use.name and source and use.fault in (UseFault.NOT_YET, UseFault.NOT_UPSTREAM):
            problem = Problem(
                use.owner.at,
                *_why_unset(app, use.step, source, use.name.written),
                related=[(source.node["id"], "that node")],
            )
            if use.fault is UseFault.NOT_YET:
                yield _with_effect(app, use, problem)
            else:
                yield app.failure(use.step, problem, is_certain=False)


def _why_unset(app: App, step: Step, source: Step, name: str) -> tuple[str, str]:
    flow, variable = app.flow, f"{quote(name)} of {source}"
    around = list(flow.containers_around(step))
    if source is step:
        return f"it reads its own {quote(name)}, which is not set yet", "read a node that comes before"
    if source not in flow.connected:
        return f"{variable} is never set, as that node is not connected", "add edges that lead through it to this node"
    if source.container and source.container not in around:
        return f"{variable} is not to be seen outside {source.container}", "read what the container gives out"
    if source in around:
        return f"{variable} is not set until its last round is over", 'read its "item" or "index"'
    if flow.precedes(source, step):
        return f"{variable} is set only inside it", 'read its "output"'
    if flow.runs_after(source, step):
        return (
            f"{variable} is not set yet, as that node runs later",
            "read a node that comes before, or reorder the two",
        )
    return f"{variable} may not be set, as no edges lead from that node to this one", "add an edge from it"


_FORK = edge("start", "fork") + edge("fork", "extra", "given") + edge("extra", "step") + edge("step", "end")
_IN_BRANCH = changed(
    app(LLM, nodes=node("fork", IF_ELSE) + node("extra", TEMPLATE), edges=_FORK), "start.topic#", "extra.output#"
)
_BYPASS = "target: end}\n      " + edge("fork", "step", "'false'").rstrip()


@rule("dify/skipped-branch", WARNING, on=App, bad=changed(_IN_BRANCH, "target: end}", _BYPASS), good=_IN_BRANCH)
def skipped_branch(app: App) -> Iterator[Problem]:
    """A node reads a variable from a branch that some runs skip, and runs all the same.

    In those runs the node fails. `is defined` in Jinja does not help, since the variables are fetched first. Places
    where an unset variable is only null or skipped are not reported. Neither is a node behind a second test of what
    chose the branch.
    """
    flow, reported = app.flow, set()
    for use in app.references.uses:
        step, source = use.step, use.owner and use.owner.target and use.owner.target.step
        can_fail = use.site.effect is Effect.FAILS or (step.kind == "if-else" and not use.site.is_text)
        if use.fault or not (can_fail and use.owner and use.name and source) or (step, source) in reported:
            continue
        if flow.may_run_without(step, source) and not _is_tested_again(app, use, source):
            reported.add((step, source))
            message = f"{quote(use.name.written)} of {source} is not set in runs that skip that node"
            help = 'join the branches in a "variable-aggregator" node, and read its "output"'
            problem = Problem(use.owner.at, message, help, related=[(source.node["id"], "that node")])
            yield _with_effect(app, use, problem)._replace(level=None)


def _is_tested_again(app: App, use: VariableUse, source: Step) -> bool:
    """Whether a condition between the source and its use may tell whether the source ran."""
    flow = app.flow
    forks = [step for step in flow.steps if step.has_choice and flow.precedes(step, source)]
    tested, ids = {selector for fork in forks for selector in _tested(fork)}, {fork.id for fork in forks}
    later = [step for step in app.steps("if-else") if flow.precedes(source, step) and flow.precedes(step, use.step)]
    guards = [*later, use.step] if use.site.effect is Effect.MAY_FAIL else later
    return any(selector in tested or selector[0] in ids for guard in guards for selector in _tested(guard))


def _tested(step: Step) -> list[tuple[str | None, str | None]]:
    selectors = each(step.data, "cases.*.conditions.*.variable_selector")
    selectors += each(step.data, "conditions.*.variable_selector")
    return [(selector[0].text, selector[1].text) for selector in selectors]
