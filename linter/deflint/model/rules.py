"""Rules: small functions from a definition to its problems, with their documentation attached."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from types import MappingProxyType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from deflint.model.dialect import Definition
from deflint.model.findings import ErrorType, Level
from deflint.model.parts import Part

if TYPE_CHECKING:
    from deflint.model.problems import Problem

D = TypeVar("D", bound=Definition | Part)
Example = Mapping[str, str]
"""A small project: the text of each file, by path."""
_NO_EXAMPLE: Example = MappingProxyType({})


class Rule(NamedTuple):
    """A check with its documentation. Make one with `rule` or `tagged_rule`."""

    id: str
    level: Level
    on: type[Definition | Part]
    """What it judges. A rule on parts sees every dialect, unless its id starts with the name of one."""
    check: Callable[[Any], Iterable[Problem]]
    doc: str
    """A one-line summary, a blank line, then why it matters. Markdown."""
    bad: Example
    good: Example
    error_type: ErrorType = "schema_validation_error"
    fixable: bool = False
    """Whether some of its problems carry a fix. The bad example's must."""
    opt_in: bool = False
    """Whether it is off until the settings or `--select` name its full id."""
    security_severity: float | None = None
    """For a rule about security, how grave its findings are, from 0.1 to 10. Code scanning files them by it."""

    def problems(self, definition: Definition) -> Iterable[Problem]:
        """What it finds in a definition, or in that definition's parts."""
        if isinstance(definition, self.on):
            return self.check(definition)
        parts: Sequence[Any] = definition.parts_of(self.on)
        return parts and self._in_parts(parts)

    def _in_parts(self, parts: Sequence[Part]) -> Iterable[Problem]:
        for part in parts:
            if self.id not in part.exempt_from:
                yield from self.check(part)

    @property
    def summary(self) -> str:
        return self.doc.strip().partition("\n")[0]

    @property
    def explanation(self) -> str:
        import inspect

        return inspect.cleandoc(self.doc).partition("\n")[2].strip()


def rule(
    id: str,
    level: Level,
    *,
    on: type[D],
    bad: Example = _NO_EXAMPLE,
    good: Example = _NO_EXAMPLE,
    error_type: ErrorType = "schema_validation_error",
    fixable: bool = False,
    opt_in: bool = False,
    security_severity: float | None = None,
) -> Callable[[Callable[[D], Iterable[Problem]]], Rule]:
    """Make a rule of a function. Its docstring is the rule's documentation."""

    def declare(check: Callable[[D], Iterable[Problem]]) -> Rule:
        return Rule(
            id,
            level,
            cast("type[Definition | Part]", on),
            check,
            check.__doc__ or id,
            bad,
            good,
            error_type,
            fixable,
            opt_in,
            security_severity,
        )

    return declare


def tagged_rule(
    id: str,
    level: Level,
    doc: str,
    *,
    on: type[Definition],
    bad: Example = _NO_EXAMPLE,
    good: Example = _NO_EXAMPLE,
    error_type: ErrorType = "schema_validation_error",
    fixable: bool = False,
) -> Rule:
    """A rule that reports the problems of readers and schemas that are tagged with the last part of its id."""
    tag = id.partition("/")[2]

    def check(definition: Definition) -> Iterable[Problem]:
        return definition.tagged_problems.get(tag, ())

    return Rule(id, level, on, check, doc, bad, good, error_type, fixable)


def rules_in(*modules: ModuleType) -> list[Rule]:
    """Every rule at the top level of the modules, alone or in a list."""
    found = {}
    for module in modules:
        for value in vars(module).values():
            for item in value if type(value) is list else [value]:
                if isinstance(item, Rule):
                    found[item.id] = item
    return list(found.values())


def rules_below(package: str) -> list[Rule]:
    """The rules of every module in a package."""
    names = sorted(name[:-3] for name in os.listdir(import_module(package).__path__[0]) if name.endswith(".py"))
    return rules_in(*(import_module(f"{package}.{name}") for name in names if name != "__init__"))
