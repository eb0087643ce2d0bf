"""The dialects and rules that are available: ours, plug-ins' and a team's own."""

from __future__ import annotations

import importlib
import os
from collections.abc import Iterable, Sequence
from functools import cache

from deflint.base.errors import UsageError
from deflint.base.suggest import suggest
from deflint.base.values import quote
from deflint.model.dialect import Definition, Dialect
from deflint.model.parts import Part
from deflint.model.rules import Rule

_RULES_PACKAGE = "deflint_rules"
ENGINE_PREFIX = "deflint"


@cache
def built_in_dialects() -> tuple[Dialect, ...]:
    # Listing a folder is far quicker than reading entry points.
    (folder,) = importlib.import_module(_RULES_PACKAGE).__path__
    names = sorted(name for name in os.listdir(folder) if os.path.isfile(os.path.join(folder, name, "__init__.py")))
    packages = [importlib.import_module(f"{_RULES_PACKAGE}.{name}") for name in names]
    return tuple(package.DIALECT for package in packages if hasattr(package, "DIALECT"))


class Catalog:
    """A dialect's rules are imported only when a file, a selector or a setting calls for them."""

    def __init__(self, extra_dialects: Sequence[Dialect] = (), extra_rules: Sequence[Rule] = ()) -> None:
        in_turn = sorted((*built_in_dialects(), *extra_dialects), key=lambda dialect: dialect.defers_to_plugins)
        self.dialects = {dialect.name: dialect for dialect in (*in_turn, *extra_dialects)}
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
        return sorted({*self.dialects, *extra, ENGINE_PREFIX})

    def _with_prefix(self, prefix: str) -> dict[str, Rule]:
        if prefix not in self._by_prefix:
            own: Sequence[Rule] = self.dialects[prefix].rules() if prefix in self.dialects else ()
            if prefix == ENGINE_PREFIX:
                from deflint.config.comment_rules import RULES

                own = RULES
            extra = [rule for rule in self._extra_rules if rule.id.partition("/")[0] == prefix]
            self._by_prefix[prefix] = {rule.id: rule for rule in sorted([*own, *extra], key=lambda rule: rule.id)}
        return self._by_prefix[prefix]

    def rules(self) -> list[Rule]:
        return [rule for prefix in self._prefixes() for rule in self._with_prefix(prefix).values()]

    def rules_for(self, kind: type[Definition]) -> list[Rule]:
        candidates = {**self._with_prefix(kind.dialect), **{rule.id: rule for rule in self._extra_rules}}
        return [rule for rule in candidates.values() if self._judges(rule, kind)]

    def _judges(self, rule: Rule, kind: type[Definition]) -> bool:
        if not issubclass(rule.on, Part):
            return issubclass(kind, rule.on)
        prefix = rule.id.partition("/")[0]
        return kind.parts is not Definition.parts and (prefix == kind.dialect or prefix not in self.dialects)

    def find(self, rule_id: str) -> Rule | None:
        return self._with_prefix(rule_id.partition("/")[0]).get(rule_id)

    def matching(self, selector: str) -> list[Rule]:
        """The rule with this id; failing that, the rules whose ids start with it."""
        if exact := self.find(selector):
            return [exact]
        start = selector.removesuffix("*")
        prefixes = [prefix for prefix in self._prefixes() if prefix.startswith(start.partition("/")[0])]
        if start in prefixes:
            prefixes = [start]
        rules = (rule for prefix in prefixes for rule in self._with_prefix(prefix).values())
        return [rule for rule in rules if selector and rule.id.startswith(start)]

    def guess_rule(self, selector: str) -> str | None:
        ids = [rule.id for rule in self.rules()]
        same_name = [rule_id for rule_id in ids if rule_id.partition("/")[2] == selector]
        guess = suggest(selector, [*ids, *self._prefixes()])
        return same_name[0] if len(same_name) == 1 else guess.word if guess else None

    def unknown_rule(self, selector: str) -> str:
        guess = self.guess_rule(selector)
        advice = f"did you mean {quote(guess)}?" if guess else '"deflint rules" lists them'
        return f"no rule matches {quote(selector)}; {advice}"


def _advice(name: str, known: Iterable[str]) -> str:
    guess = suggest(name, known)
    return f"did you mean {quote(guess.word)}?" if guess else f"the dialects are {', '.join(known)}"
