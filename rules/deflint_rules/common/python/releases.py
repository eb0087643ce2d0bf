"""What each release of a framework has: its modules, names, classes and signatures.

`python -m conformance.releases` writes the tables. The second line lists the sampled releases, with + where the next
was skipped. Each further line has a subject, then groups of words with the releases for which they hold. Only the
lines that are asked for are parsed.

    module      +  it exists      *  it may have other names     *modules  or other modules
                Name, or Name=canonical.Name; with ~ if it is imported only for the module's own use
    Class:      <Ancestor         +  its members are listed      *  it may have others      member, ~foreign
    callable()  keyword    !required    0:positional    *  more positional    **refused, **dropped or **taken
"""

# ruff: noqa: B019 - a table lasts as long as the process, so a cache keeps nothing alive.

import re
from bisect import bisect_left
from enum import Enum, auto
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from deflint.api import File
from deflint_rules.common.requirements import Release, is_part_of, release_of

_TESTS = re.compile(r"[._]tests?\d*(?:\b|_)")
_EXTRAS = ("taken", "dropped", "refused")
"""The laxest first."""


class Presence(Enum):
    PRESENT = auto()
    ABSENT = auto()
    UNSURE = auto()
    """The release lies between two samples that differ, or is newer than the table."""
    UNLISTED = auto()
    """The table cannot tell: the name is private, its module is open, or the release is older than the table."""


class Answer(NamedTuple):
    presence: Presence
    since: str | None = None
    """The first later sample that has it."""
    last: str | None = None
    """The last earlier sample that has it."""
    gone: str | None = None
    """The sample after `last`."""

    @property
    def is_known(self) -> bool:
        return self.presence is Presence.PRESENT or bool(self.since or self.last)


class Signature(NamedTuple):
    positional: tuple[str, ...]
    keywords: frozenset[str]
    required: frozenset[str]
    """As declared. A validator may still supply them."""
    more_positional: bool
    extras: str
    """What becomes of other keywords: "refused", "dropped" or "taken"."""


class _Word(NamedTuple):
    samples: int
    """One bit for each sample, the oldest lowest."""
    target: str


class Table:
    """Names are dotted, as imported. A method is `module.Class.method`."""

    def __init__(self, path: Path, *packages: str, roots: tuple[str, ...]) -> None:
        self.path, self.packages, self.roots = path, packages, roots
        self._prefixes = tuple(f"{root}." for root in roots)
        self._places: dict[tuple[str, ...], int] = {}

    @property
    def newest(self) -> str:
        return self._versions[-1]

    @cache
    def covers(self, dotted: str) -> bool:
        return f"{dotted}.".startswith(self._prefixes)

    def release(self, file: File) -> Release:
        return file.derive(self._release)

    def _release(self, file: File) -> Release:
        found = [release_of(file, package, self.newest) for package in self.packages]
        best = max(found, key=lambda each: (bool(each.ranges), bool(each.files)))
        return best._replace(is_in_tree=is_part_of(file, self.packages))

    @cache
    def canonical(self, dotted: str) -> str:
        """The one name of all its aliases, in any release."""
        return self._resolve(dotted, -1) if self.covers(dotted) else dotted

    @cache
    def ancestors(self, dotted: str) -> frozenset[str]:
        """The canonical names of a class and of all that it derives from in any release."""
        name = self.canonical(dotted)
        words = self._line(f"{name}:") if self.covers(name) else ()
        return frozenset({name, *(word[1:] for word in words if word[0] == "<")})

    @cache
    def is_class(self, dotted: str) -> bool:
        """A class without ancestors or members has only the line of its call."""
        name = self.canonical(dotted)
        subjects = (f"{name}:", f"{name}()") if name.rpartition(".")[2][:1].isupper() else (f"{name}:",)
        return self.covers(name) and any(map(self._line, subjects))

    def is_callable(self, dotted: str) -> bool:
        """Whether a signature is recorded for it in any release."""
        return bool(self._line(f"{self.canonical(dotted)}()"))

    def derives(self, dotted: str, base: str) -> bool:
        return self.canonical(base) in self.ancestors(dotted)

    def has(self, dotted: str, release: Release) -> Answer:
        """Whether a release has a module, a name, or a member of a class."""
        if not self.covers(dotted) or "._" in dotted:
            return Answer(Presence.UNLISTED)
        return self._answer(*self._held(dotted), release)

    def never_lists(self, dotted: str, release: Release) -> bool:
        """Whether no sample has a public name, for a release that is not older than the table."""
        return "._" not in dotted and not self._held(dotted)[0] and bool(self._place(release))

    def has_module(self, dotted: str, release: Release) -> Answer:
        """Whether `import dotted` works. No `__getattr__` can help with that."""
        if not self.covers(dotted) or "._" in dotted:
            return Answer(Presence.UNLISTED)
        return self._answer(self._samples(dotted, "+"), self._unlisted_below(dotted.rpartition(".")[0]), release)

    @cache
    def _unlisted_below(self, module: str) -> int:
        """The samples in which it may have modules that are not listed."""
        above = self._unlisted_below(module.rpartition(".")[0]) if "." in module else 0
        return above & ~self._samples(module, "+") | self._samples(module, "*modules") if module else 0

    def has_keyword(self, dotted: str, keyword: str, release: Release) -> Answer:
        """Whether it names this parameter, whatever it does with others."""
        subject = f"{self._resolve(dotted, self._place(release))}()"
        listed = self._samples(subject, *(f"**{each}" for each in _EXTRAS))
        return self._answer(self._samples(subject, keyword), ~listed, release)

    def signature(self, dotted: str, release: Release) -> Signature | None:
        """None unless it is recorded. Between two samples, it allows whatever either does."""
        return self._signature(dotted, self._place(release))

    @cache
    def _signature(self, dotted: str, place: int) -> Signature | None:
        line = self._line(f"{self._resolve(dotted, place)}()")
        words = [word for word, (first, *_) in line.items() if first.samples & place]
        if not words:
            return None
        positions = {int(word.partition(":")[0]): word.partition(":")[2] for word in words if ":" in word}
        return Signature(
            tuple(name for _, name in sorted(positions.items())),
            frozenset(filter(str.isidentifier, words)),
            frozenset(word[1:] for word in words if word[0] == "!" and not place & ~line[word][0].samples),
            "*" in words,
            next(each for each in _EXTRAS if f"**{each}" in words),
        )

    def names(self, dotted: str, release: Release) -> list[str]:
        """What a module exports, and its submodules; or the members of a class."""
        place = self._place(release) or -1
        subject = dotted if self._line(dotted) else f"{self._resolve(dotted, place)}:"
        words = (word for word in self._line(subject) if word.isidentifier() and self._samples(subject, word) & place)
        modules = re.findall(rf"\n{re.escape(dotted)}\.(\w+)\t", self._text)
        return sorted({*words, *(name for name in modules if self._samples(f"{dotted}.{name}", "+") & place)})

    def homes(self, name: str, release: Release) -> list[str]:
        """The modules that export a name, the shortest first."""
        place, text = self._place(release), self._text
        starts = {text.rfind("\n", 0, found.start()) + 1 for found in re.finditer(rf" {re.escape(name)}\b", text)}
        subjects = (text[start : text.find("\t", start)] for start in starts)
        modules = (each for each in subjects if each.replace(".", "").isidentifier() and not _TESTS.search(each))
        found = [module for module in modules if self._samples(module, name) & place]
        return sorted(found, key=lambda module: (module.count("."), len(module), module))

    @cached_property
    def _text(self) -> str:
        return self.path.read_text(encoding="utf-8")

    @cached_property
    def _heading(self) -> list[str]:
        return self._text.split("\n", 2)[1].split()

    @cached_property
    def _versions(self) -> list[str]:
        return [sample.rstrip("+") for sample in self._heading]

    @cached_property
    def _bits(self) -> dict[str, int]:
        return {version: 1 << index for index, version in enumerate([*self._versions, ""])}

    @cache
    def _line(self, subject: str) -> dict[str, list[_Word]]:
        found: dict[str, list[_Word]] = {}
        start = self._text.find(f"\n{subject}\t") + 1
        for group in self._text[start : self._text.find("\n", start)].split("\t")[1:] if start else ():
            spans, *words = group.split(" ")
            ends = (span.split("-") for span in spans.split(","))
            samples = sum(self._bits[until] - self._bits[since] for since, until in ends)
            for name, _, target in (word.partition("=") for word in words):
                found.setdefault(name, []).append(_Word(samples, target))
        return found

    @cache
    def _samples(self, subject: str, *words: str) -> int:
        """Those in which the subject has any of the words."""
        line, samples = self._line(subject), 0
        for found in (each for word in words for each in line.get(word, ())):
            samples |= found.samples
        return samples

    @cache
    def _resolve(self, dotted: str, place: int) -> str:
        """The canonical name by the newest of these samples that has the name, else by the newest of all."""
        owner, _, name = dotted.rpartition(".")
        if owner and not self._line(owner):
            owner = self._resolve(owner, place)
        line = self._line(owner)
        words = [*line.get(name, ()), *line.get(f"~{name}", ())]
        target = max(words, key=lambda word: (word.samples & place, word.samples)).target if words else ""
        return target or f"{owner}.{name}".lstrip(".")

    @cache
    def _held(self, dotted: str) -> tuple[int, int]:
        """The samples that have it, and those that may have it unlisted."""
        if dotted in self.roots:
            return self._samples(dotted, "+"), 0
        owner, _, name = dotted.rpartition(".")
        has_owner, unlisted = self._held(owner)
        held = self._samples(dotted, "+") | self._samples(owner, name, f"~{name}")
        unlisted = unlisted & ~has_owner | self._samples(owner, "*", *["*modules"] * name.islower())
        if not_module := has_owner & ~self._samples(owner, "+"):
            members = f"{self._resolve(owner, -1)}:"
            held |= not_module & self._samples(members, name, f"~{name}")
            unlisted |= not_module & (~self._samples(members, "+") | self._samples(members, "*"))
        return held, unlisted

    def _place(self, release: Release) -> int:
        """The newest sample that the project allows, else the samples on either side. 0 before the first."""
        if not release.ranges:
            return self._bits[self.newest]
        if release.ranges not in self._places:
            after = bisect_left(self._versions, True, key=release.is_before)
            is_between = 0 < after < len(self._versions) and self._is_past(self._versions[after - 1], release)
            self._places[release.ranges] = after and (0b11 if is_between else 0b1) << after - 1
        return self._places[release.ranges]

    def _is_past(self, sample: str, release: Release) -> bool:
        """Whether the project installs a later release than this sample."""
        may_be_skipped = f"{sample}+" in self._heading and not release.is_before(f"{sample}.0.0.0.1")
        return may_be_skipped or release._replace(newest_known=sample).is_newer

    def _answer(self, held: int, unlisted: int, release: Release) -> Answer:
        if held == self._bits[""] - 1:  # The commonest case needs no release.
            return Answer(Presence.PRESENT)
        place = self._place(release)
        if place and not place & ~held:
            return Answer(Presence.PRESENT)
        if not place or place & unlisted:
            return Answer(Presence.UNLISTED)
        lowest = place & -place
        later, earlier = held & -2 * lowest, held & 2 * lowest - 1
        return Answer(
            Presence.UNSURE if place & held or release.is_newer else Presence.ABSENT,
            self._versions[(later & -later).bit_length() - 1] if later else None,
            self._versions[earlier.bit_length() - 1] if earlier else None,
            self._versions[earlier.bit_length()] if earlier else None,
        )
