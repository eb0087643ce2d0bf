"""The base of the built-in dialects, whose folders all have one shape."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from importlib import import_module
from itertools import repeat
from typing import ClassVar

from deflint.api import Definition, Dialect, File, Part, Problem, Reference, Rule, rules_below
from deflint_rules.common.targets import PACKAGES_OF

_IMPORTED = re.compile(r"\n[ \t]*+(?:from[ \t]++|import\b)((?<=import)[^\n#]*+|\w++)")
_WORD = re.compile(r"\w+")
_AFFECTING_PYTHON = (".py", ".md", ".txt", ".prompt", ".toml", ".lock", ".in")


@lru_cache(maxsize=1)  # The dialects ask in turn.
def words_in_imports(file: File) -> frozenset[str]:
    """The top-level modules that a Python file seems to import, with some other words of those lines."""
    text = file.text
    end = text.find("\n", max(text.rfind("import"), 0)) + 1 or len(text)
    return frozenset(_WORD.findall(" ".join(_IMPORTED.findall("\n" + text[:end]))))


class BuiltIn(Dialect):
    """Takes `load`, `references` and `rules` from the modules of its folder, each on first use."""

    def load(self, file: File) -> Iterable[Definition]:
        definitions: Iterable[Definition] = import_module(f"{self.__module__}.loading").load(file)
        return definitions

    def references(self, definition: Definition) -> Iterable[Reference]:
        references: Iterable[Reference] = import_module(f"{self.__module__}.references").references(definition)
        return references

    def rules(self) -> Sequence[Rule]:
        return rules_below(f"{self.__module__}.rules")


class WithPython(BuiltIn):
    """A dialect whose agents can be written in Python. One that has other files too extends each method."""

    suffixes: ClassVar[tuple[str, ...]] = (".py",)
    modules: ClassVar[tuple[str, ...]]
    """A Python file is the dialect's if it imports one of these, or something below one."""
    packages: ClassVar[tuple[str, ...]]
    """The names under which a project requires the framework."""

    def __init__(self) -> None:
        PACKAGES_OF.update(dict.fromkeys(self._tops, self.packages))

    def may_recognise(self, file: File) -> bool:
        return file.suffix != ".py" or not self._tops.isdisjoint(words_in_imports(file))

    @cached_property
    def _tops(self) -> set[str]:
        return {module.partition(".")[0] for module in self.modules}

    def recognise(self, file: File) -> bool:
        return not self._tops.isdisjoint(words_in_imports(file)) and bool(self.imported_by(file))

    def imported_by(self, file: File) -> list[str]:
        """The dotted names that a file imports from the framework."""
        if file.suffix != ".py" or not WithPython.may_recognise(self, file):
            return []
        from deflint_rules.common.python.recognition import imported_from

        return imported_from(file, self.modules)

    def dependents(self, file: File) -> Iterable[File]:
        if file.suffix not in _AFFECTING_PYTHON:
            return ()
        from deflint_rules.common.python.recognition import dependents

        return dependents(file, self.name, self.packages)

    def references(self, definition: Definition) -> Iterable[Reference]:
        return () if definition.file.suffix == ".py" else super().references(definition)

    def rules(self) -> Sequence[Rule]:
        return [rule._replace(check=partial(_as_run, rule)) for rule in super().rules()]


class OnlyPython(WithPython):
    """A framework without files of its own. Its folder needs only `definitions`, which has `load`."""

    kinds = ("agent", "call", "module")

    def load(self, file: File) -> Iterable[Definition]:
        definitions: Iterable[Definition] = import_module(f"{self.__module__}.definitions").load(file)
        return definitions

    def rules(self) -> Sequence[Rule]:
        from importlib.util import find_spec

        return super().rules() if find_spec(f"{self.__module__}.rules") else ()


def _as_run(rule: Rule, judged: Definition | Part) -> Iterable[Problem]:
    """A definition in Python lowers or drops what may not run. Importing its class would slow a run on YAML."""
    if (as_run := getattr(judged, "as_run", None)) is None:
        return rule.check(judged)
    return () if getattr(judged, "is_test", False) else filter(None, map(as_run, rule.check(judged), repeat(rule)))
