"""Code that starts a crew from its class, but leaves out a step of `Class().crew().kickoff()`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from deflint.api import File, Place
from deflint_rules.crewai.analysis.code.inputs import KICKOFFS, owner, scopes_around
from deflint_rules.crewai.analysis.code.modules import Module, Scope, last_name, module_of

MAY_START = r"kickoff|\.\w*crew\("
_PROBES = ("hasattr", "AttributeError", "TypeError", "patch", "monkeypatch")


class Shortcut(NamedTuple):
    """It is right only if the class has a member that makes it so."""

    crew: ast.ClassDef
    crew_file: File
    place: Place
    member: str
    """What is taken from the class or its instance."""
    is_called: bool
    """False in `Class().member.kickoff()`."""


def shortcuts_in(file: File) -> list[Shortcut]:
    module = module_of(file) if re.search(MAY_START, file.text) else None
    return list(_shortcuts(module)) if module else []


def _shortcuts(module: Module) -> Iterator[Shortcut]:
    scope_of = cache(Scope)
    for call in module.scope.nodes:
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
            continue
        is_kickoff = call.func.attr in KICKOFFS
        if not is_kickoff and (not call.func.attr.endswith("crew") or call.args or call.keywords):
            continue
        chain = scopes_around(module, call, scope_of)
        receiver = owner(chain, call.func.value).value(call.func.value)
        readings = [(receiver, call.func.attr, True)]
        if is_kickoff and isinstance(receiver, ast.Attribute):
            readings.append((owner(chain, receiver.value).value(receiver.value), receiver.attr, False))
        for source, member, is_called in readings:
            name = source.func if is_kickoff and isinstance(source, ast.Call) else source
            is_variable = getattr(name, "id", None) in owner(chain, name).written
            if not is_variable and (found := module.find_class(name)) and not _is_probed(chain[0]):
                yield Shortcut(found[1], found[0].file, module.place(call.func), member, is_called)


def _is_probed(scope: Scope) -> bool:
    """Whether the code may be trying out what the object can do, or has replaced it for a test."""
    return any(last_name(node) in _PROBES for node in scope.nodes)
