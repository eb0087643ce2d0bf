"""Which node or handle was meant. People write a node's title or type for its id, and mistype long numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import ne

from deflint.api import Problem, Suggestion, near_miss, quote, suggest
from deflint_rules.common.guesses import did_you_mean, fixed_within
from deflint_rules.dify.analysis.references import MAX_CANDIDATES, WrittenName
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.data.slips import OWNER_SLIPS

_HANDLE_SLIPS = {
    "else": "false",
    "no": "false",
    "default": "false",
    "success": "source",
    "success-branch": "source",
    "error": "fail-branch",
}


def rewritten(problem: Problem, reference: WrittenName, meant: str | None) -> Problem:
    """The problem with help and an unsafe fix that write `meant` in place of the reference."""
    if not meant or not reference.span:
        return did_you_mean(problem._replace(at=reference.value), meant) if meant else problem
    problem = problem._replace(help=f"did you mean {quote(meant)}?", meant=meant)
    return (
        fixed_within(problem, reference.value, *reference.span)
        if meant.isascii() and meant.replace("_", "").isalnum()
        else problem
    )


def with_guess(problem: Problem, reference: WrittenName, is_likely: Callable[[Step], bool] | None = None) -> Problem:
    """The problem with a guess at the node. `is_likely` holds of those that would make sense here."""
    legal = reference.legal() or {}
    steps = {id: target.step for id, target in legal.items() if target.step}
    likely = [id for id, step in steps.items() if is_likely and is_likely(step)]
    written = reference.written.casefold().replace("_", " ").replace("-", " ")
    slip = _slip(reference.written, likely) or _slip(reference.written, legal)
    candidates = (
        [id for id, step in steps.items() if written in (id.casefold(), step.title.casefold())],
        [id for id, step in steps.items() if written == step.kind.replace("-", " ")],
        [OWNER_SLIPS[written]] if OWNER_SLIPS.get(written) in legal else [],
        [slip.word] if slip and not _slip(reference.written, set(likely or legal) - {slip.word}) else [],
        likely,
    )
    meant = next((found[0] for found in candidates if len(found) == 1), None)
    problem = rewritten(problem, reference, meant)
    if meant in steps and steps[meant].title and steps[meant].title.casefold() != meant.casefold():
        return problem._replace(help=f"did you mean {quote(meant)}, the id of {quote(steps[meant].title)}?")
    return problem


def _slip(written: str, ids: Iterable[str]) -> Suggestion | None:
    """The id that was mistyped. Numeric ids are all alike, so one is near only by a digit, or by a swap of two."""

    def is_alike(id: str) -> bool:
        if len(id) == len(written):
            return sum(map(ne, id, written)) == 1 or sorted(id) == sorted(written)
        short, long = sorted((id, written), key=len)
        return len(long) < 50 and any(long[:at] + long[at + 1 :] == short for at in range(len(long)))

    return near_miss(written, [id for id in ids if not written.isdigit() or is_alike(id)])


def meant_handle(step: Step, written: str) -> str | None:
    handles = step.handles if step.handles and len(step.handles) <= MAX_CANDIDATES else {}
    named = [id for id, declaration in handles.items() if declaration.parent["name"].text == written]
    guess = suggest(written, handles, _HANDLE_SLIPS)
    cases = [id for id in handles if id not in ("false", "fail-branch")]
    only_case = cases[0] if written in ("true", "yes", "if") and len(cases) == 1 else None
    return named[0] if named else guess.word if guess else only_case
