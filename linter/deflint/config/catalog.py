"""The dialects and rules that are available: ours, plug-ins' and a team's own."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from types import ModuleType

from deflint.base.errors import UsageError
from deflint.base.suggest import suggest
from deflint.base.values import quote
from deflint.model.dialect import Definition, Dialect
from deflint.model.files import File
from deflint.model.parts import Part
from deflint.model.rules import Rule, rules_below

_RULES_PACKAGE = "deflint_rules"
ENGINE_PREFIX = "deflint"


@cache
def _packages() -> dict[str, ModuleType]:
    # Listing a folder is far quicker than reading entry points.
    (folder,) = importlib.import_module(_RULES_PACKAGE).__path__
    names = sorted(name for name in os.listdir(folder) if os.path.isfile(os.path.join(folder, name, "__init__.py")))
    return {name: importlib.import_module(f"{_RULES_PACKAGE}.{name}") for name in names}


def built_in_dialects() -> list[Dialect]:
    return [package.DIALECT for package in _packages().values() if hasattr(package, "DIALECT")]


@cache
def families() -> list[str]:
    """The prefixes of the rules that serve every dialect: packages that have `rules` and no `DIALECT`."""
    shared = {name: package.__path__[0] for name, package in _packages().items() if not hasattr(package, "DIALECT")}
    return [name for name, folder in shared.items() if os.path.isfile(os.path.join(folder, "rules", "__init__.py"))]


@cache
def redirects() -> Mapping[str, str]:
    """For the id of each dialect's rule that was merged into another, the id of that one."""
    return dict(importlib.import_module(_RULES_PACKAGE).REDIRECTS)


@cache
def ids_of(rule_id: str, dialect: str | None = None) -> Sequence[str]:
    """A rule's id, and those that it took over: all of them, or one dialect's."""
    former = (old for old, new in redirects().items() if new == rule_id and dialect in (None, old.partition("/")[0]))
    return rule_id, *former


@cache
def unread_frameworks() -> Callable[[File, Collection[Dialect]], list[str]]:
    """The function that names the frameworks which a Python file or a notebook uses, and no dialect checks there."""
    return importlib.import_module(f"{_RULES_PACKAGE}.common.unread").frameworks_in  # type: ignore[no-any-return]


@cache  # Each settings file has a catalog of its own.
def _rules_of(dialect: Dialect) -> Sequence[Rule]:
    return dialect.rules()


class Catalog:
    """A dialect's rules are imported only when a file, a selector or a setting calls for them."""

    def __init__(self, extra_dialects: Sequence[Dialect] = (), extra_rules: Sequence[Rule] = ()) -> None:
        self.dialects = {dialect.name: dialect for dialect in (*built_in_dialects(), *extra_dialects)}
        self._extra_rules = extra_rules
        self._by_prefix: dict[str, dict[str, Rule]] = {}
        self.by_suffix: dict[str, list[Dialect]] = {}
        for dialect in self.dialects.values():
            for suffix in dialect.suffixes:
                self.by_suffix.setdefault(suffix, []).append(dialect)

    def dialect(self, name: str) -> Dialect:
        if name not in self.dialects:
            raise UsageError(f"unknown dialect {quote(name)}; {_advice(name, list(self.dialects))}")
        return self.dialects[name]

    def _prefixes(self) -> list[str]:
        extra = (rule.id.partition("/")[0] for rule in self._extra_rules)
        return sorted({*self.dialects, *families(), *extra, ENGINE_PREFIX})

    def _with_prefix(self, prefix: str) -> dict[str, Rule]:
        if prefix not in self._by_prefix:
            own: Sequence[Rule] = ()
            if prefix in self.dialects:
                dialect = self.dialects[prefix]
                own = _rules_of(dialect) if dialect in built_in_dialects() else dialect.rules()
            elif prefix in families():
                own = rules_below(f"{_RULES_PACKAGE}.{prefix}.rules")
            elif prefix == ENGINE_PREFIX:
                from deflint.config.comment_rules import RULES

                own = RULES
            extra = [rule for rule in self._extra_rules if rule.id.partition("/")[0] == prefix]
            self._by_prefix[prefix] = {rule.id: rule for rule in sorted([*own, *extra], key=lambda rule: rule.id)}
        return self._by_prefix[prefix]

    def rules(self) -> list[Rule]:
        return [rule for prefix in self._prefixes() for rule in self._with_prefix(prefix).values()]

    def rules_for(self, kind: type[Definition], *, without: Container[str] = ()) -> list[Rule]:
        """`without` names families that have nothing to do, and need not be imported."""
        shared = [name for name in families() if name not in without]
        own = (rule for prefix in (kind.dialect, *shared) for rule in self._with_prefix(prefix).values())
        candidates = {rule.id: rule for rule in (*own, *self._extra_rules)}
        return [rule for rule in candidates.values() if self._judges(rule, kind)]

    def _judges(self, rule: Rule, kind: type[Definition]) -> bool:
        if not issubclass(rule.on, Part):
            return issubclass(kind, rule.on)
        prefix = rule.id.partition("/")[0]
        return kind.parts is not Definition.parts and (prefix == kind.dialect or prefix not in self.dialects)

    def find(self, rule_id: str) -> Rule | None:
        rule_id = redirects().get(rule_id, rule_id)
        return self._with_prefix(rule_id.partition("/")[0]).get(rule_id)

    def matching(self, selector: str) -> Iterator[Rule]:
        """The rules that a selector picks, by a former id too. Each dialect's are imported when their turn comes."""
        yield from self.starting_with(selector)
        yield from filter(None, (self.find(old) for old in redirects() if self.precision(selector, old)))

    def starting_with(self, selector: str) -> Iterator[Rule]:
        """The rules that a selector picks by their own ids."""
        start = selector.partition("/")[0].removesuffix("*")
        prefixes = [prefix for prefix in self._prefixes() if prefix.startswith(start)]
        rules = (
            rule
            for prefix in ([start] if start in prefixes else prefixes)
            for rule in self._with_prefix(prefix).values()
        )
        return (rule for rule in rules if self.precision(selector, rule.id))

    def precision(self, selector: str, rule_id: str) -> float:
        """How closely a selector names a rule; 0 if it does not. An id outranks `*/name`, and that any prefix."""
        prefix = rule_id.partition("/")[0]
        if selector.startswith("*/"):
            written = prefix + selector[1:]
            if written.endswith("*"):
                return self.precision(written, rule_id)
            return len(rule_id) - 0.5 if written == rule_id else 0
        start = selector.removesuffix("*")
        if not rule_id.startswith(start):
            return 0
        names_another = self.find(selector) if "/" in start else start in self._prefixes()
        return 0 if names_another and start not in (rule_id, prefix) else len(selector)

    def guess_rule(self, selector: str) -> str | None:
        ids = [rule.id for rule in self.rules()]
        if selector.startswith("*/"):
            names = sorted({f"*/{rule_id.partition('/')[2]}" for rule_id in ids})
            return selector if selector in names else guess.word if (guess := suggest(selector, names)) else None
        same_name = [rule_id for rule_id in ids if rule_id.partition("/")[2] == selector]
        guess = suggest(selector, [*ids, *self._prefixes()])
        if not guess and "/" not in selector:
            return same_name[0] if len(same_name) == 1 else self.guess_rule(f"*/{selector}")
        return same_name[0] if len(same_name) == 1 else guess.word if guess else None

    def unknown_rule(self, selector: str) -> str:
        guess = self.guess_rule(selector)
        advice = f"did you mean {quote(guess)}?" if guess else '"deflint rules" lists them'
        return f"no rule matches {quote(selector)}; {advice}"


def _advice(name: str, known: Iterable[str]) -> str:
    guess = suggest(name, known)
    return f"did you mean {quote(guess.word)}?" if guess else f"the dialects are {', '.join(known)}"
