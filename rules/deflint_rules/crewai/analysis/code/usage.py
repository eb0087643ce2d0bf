"""How a crew class uses the entries of one of its two files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from deflint.api import Place, Unknown
from deflint_rules.common.python.calls import Call, Selector, Use
from deflint_rules.common.python.defined import class_called
from deflint_rules.crewai.analysis.code.classes import CrewClass, Member
from deflint_rules.crewai.analysis.framework import kind_made_by

_ONLY_LOOKING = ("print", "isinstance", "len", "cast")


class Lookup(NamedTuple):
    """A literal key in square brackets: it raises if the key is absent."""

    member: Member | None
    use: Use
    place: Place
    entry: str
    key: str | None = None
    """For a key inside the entry."""


class Build(NamedTuple):
    """A call of `Agent` or `Task` that an entry goes straight into."""

    member: Member | None
    call: Call
    entry: str
    is_spread: bool
    """Whether the entry is given with `**`, not `config=`."""

    @property
    def keywords(self) -> frozenset[str]:
        """Those that win over the entry."""
        return frozenset(str(given.key) for given in self.call.node.entries() if given.value is not None)


class Usage:
    def __init__(self, crew: CrewClass, kind: str) -> None:
        self._kind = kind
        self.lookups: list[Lookup] = []
        self.builds: dict[str, list[Build]] = {}
        self.named: set[str] = set()
        """Every entry that the code asks for by name."""
        self.tested = {name for file in crew.files for name in re.findall(r"(\w++)[\"'] (?:not )?in\b", file.text)}
        """Names and keys that it first looks for with `in`."""
        self.escaped: set[str | None] = set()
        """Entries that other code gets hold of, and so may edit. None stands for any entry."""
        self.is_computed = False
        """Whether it may use entries that it does not name."""
        self.is_replaced = False
        """Whether it may put other content in place of the file's."""
        self.set_in_init: list[Use] = []
        for use in crew.attributes.get(f"{kind}_config", ()):
            if not crew.is_in_init(use):
                self._follow(crew.member_around(use), use, use.selectors[1:], ())
            elif use.how == "set":
                self.set_in_init.append(use)
            self.is_computed |= crew.is_in_init(use)
        calls = (use for uses in crew.attributes.values() for use in uses if use.how == "method")
        self.is_replaced |= bool(self.set_in_init) and any(
            crew.is_in_init(use) and use.name in crew.members for use in calls
        )
        self.is_replaced |= any(re.search(rf"(?<!\bself)\.{kind}_config\b", file.text) for file in crew.files)
        self.is_computed |= not self.named or self.is_replaced

    def is_editable(self, entry: object) -> bool:
        return self.is_replaced or entry in self.escaped or None in self.escaped

    def _follow(self, member: Member | None, use: Use, rest: Sequence[Selector], keys: tuple[str | None, ...]) -> None:
        """`keys` lead from the whole config to what is used, and `rest` is what the use takes out of that."""
        if len(keys) == 2:
            return
        if not rest and use.how in ("get", "method") and (use.how == "get" or use.selectors[-1].text == "get"):
            for further in use.further:
                self._follow(member, further, further.selectors, keys)
        elif rest and rest[0].is_item and (len(rest) > 1 or use.how != "set"):
            self._note(keys := (*keys, rest[0].text))
            if keys[0] is not None and keys[-1] is not None:
                self.lookups.append(Lookup(member, use, rest[0].place, keys[0], *keys[1:]))
            self._follow(member, use, rest[1:], keys)
        elif len(rest) == 1 and rest[0].text == "get" and use.call:
            self._note(keys := (*keys, use.call.node[0].text))
            self._follow(member, use, (), keys)
        elif keys and use.how == "passed" and use.call and self._is_build(use, use.call):
            if keys[0] is not None:
                self.builds.setdefault(keys[0], []).append(Build(member, use.call, keys[0], use.name is None))
        elif not keys and rest and rest[0].text in ("items", "values", "keys"):
            self.is_computed = True
            self.escaped.add(None)
        elif not (use.call and (use.call.word in _ONLY_LOOKING if rest or use.how == "passed" else not keys)):
            self.escaped.update(keys)
            self.is_replaced |= not keys

    def _note(self, keys: tuple[str | None, ...]) -> None:
        self.is_computed |= keys[0] is None
        self.named.update(filter(None, keys[:1]))

    def _is_build(self, use: Use, call: Call) -> bool:
        sources = [given for given in call.node.entries() if given.key == "config" or isinstance(given.key, Unknown)]
        is_whole = use.name in ("config", None) and use.is_certain and not use.is_inside and len(sources) == 1
        return is_whole and kind_made_by(call) == self._kind and not class_called(call)
