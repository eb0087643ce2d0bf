"""What an app refers to: its nodes, their handles and their variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from deflint.api import Reference, Referent
from deflint_rules.dify.analysis.references import Names, Target
from deflint_rules.dify.definitions import App


def references(app: App) -> Iterator[Reference]:
    for found in app.references:
        yield Reference(found.at, [_referent(found.target)] if found.target else [], partial(_choices, found.legal))


def _referent(target: Target) -> Referent:
    declaration, step = target
    label = str(step) if step else "" if declaration else "provided by Dify"
    is_step = step and declaration and declaration.path == step.node["id"].path
    return Referent(step.data if step and is_step else declaration, label)


def _choices(legal: Callable[[], Names | None]) -> dict[str, str]:
    return {name: _referent(target).label for name, target in (legal() or {}).items()}
