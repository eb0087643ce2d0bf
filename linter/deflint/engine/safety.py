"""Which fixes plain `--fix` may apply. A rule only says that it knows what was meant; the rest is decided here.

Two more conditions lie where their facts are: `Suggestion.certain` says how near a guess must be, and `FixChecker`
leaves out a fix that brings a new finding.
"""

from __future__ import annotations

from deflint.model.findings import Level
from deflint.model.problems import Fix, Place, Problem


class FixPolicy:
    def __init__(self) -> None:
        self._new_keys: dict[tuple[object, ...], int] = {}

    def fix_for(self, problem: Problem, place: Place, level: Level) -> Fix | None:
        """The problem's fix as it may be offered. `level` is the rule's own, whatever the settings make of it."""
        fix = problem.fix
        if fix is None or self._repeats_a_key(problem, place):
            return None
        # Short of an error, the framework runs without what is misspelt or misshapen, and would start to obey it.
        is_ignored = level is not Level.ERROR and (problem.meant is not None or bool(problem.tag))
        return fix._replace(safe=False) if is_ignored else fix

    def _repeats_a_key(self, problem: Problem, place: Place) -> bool:
        """Whether another key of the same mapping is already to get this name."""
        if not isinstance(problem.meant, str) or place.anchor != place.start:
            return False
        new_key = place.document.file.path, place.path[:-1], problem.meant
        return self._new_keys.setdefault(new_key, place.start) != place.start
