"""Turn the sampled releases of a package into the file that `deflint_rules.common.python.releases` reads."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from itertools import groupby, pairwise
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from conformance.facts import RULES
from conformance.releases import signatures
from conformance.releases.outline import Class, Function, Import
from conformance.releases.package import Package
from conformance.releases.signatures import Signature
from conformance.releases.wheels import releases, wheel

Fact = tuple[str, str]
"""The subject of a line, and one word on it."""
_FOREIGN_MEMBERS = {
    "BaseModel": "construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json validate"
    " update_forward_refs model_computed_fields model_config model_construct model_copy model_dump model_dump_json"
    " model_extra model_fields model_fields_set model_json_schema model_parametrized_name model_post_init"
    " model_rebuild model_validate model_validate_json model_validate_strings",
    "Enum": "name value",
    "str": " ".join(name for name in dir(str) if name[0] != "_"),
}
_NOT_CALLED = {"property", "cached_property", "setter", "field_validator", "model_validator", "field_serializer"}


@dataclass(frozen=True)
class Source:
    """An entry of tables.toml."""

    package: str
    dialect: str
    roots: Sequence[str]
    first: str = "0"
    every: int = 1
    also: Sequence[str] = ()
    companions: Sequence[str] = ()
    shared: Sequence[str] = ()
    copied_from: Sequence[str] = ()
    copied_to: Sequence[str] = ()
    calls: Sequence[str] = ()
    members: Sequence[str] = ()

    @property
    def path(self) -> Path:
        return RULES / self.dialect / "data" / f"{self.package}.txt"

    def samples(self) -> list[str]:
        """One in `every`, counted from the first so that a refresh keeps them, and both ends of each major release."""
        known = [each for each in releases(self.package) if Version(each) >= Version(self.first)]
        series = [list(group) for _, group in groupby(known, lambda each: re.findall(r"^(?:0\.)?\d+", each))]
        return sorted({*known[:: self.every], *self.also, *(s[end] for s in series for end in (0, -1))}, key=Version)

    def text(self) -> str:
        samples = {release: self.installations(release) for release in self.samples()}
        return table(self, samples, {one for one, other in pairwise(releases(self.package)) if other not in samples})

    def installations(self, release: str) -> list[Package]:
        """With the newest companions that it allows, and with the oldest: a project may have locked either."""
        own = wheel(self.package, release)
        required = [each for each in map(Requirement, own.requires) if each.name in self.companions]
        allowed = {each.name: list(each.specifier.filter(releases(each.name))) for each in required}
        found = []
        for end in (-1, 0) if allowed else (0,):
            others = [wheel(name, versions[end]).files for name, versions in allowed.items() if versions]
            files = {path: key for each in (*others, own.files) for path, key in each.items()}
            found.append(Package(files, self.roots))
        return found


def sources() -> dict[str, Source]:
    entries = tomllib.loads(Path(__file__).with_name("tables.toml").read_text(encoding="utf-8"))
    return {package: Source(package, **entry) for package, entry in entries.items()}


def table(source: Source, samples: Mapping[str, Sequence[Package]], skips: Collection[str] = ()) -> str:
    """`skips` are the samples after which a release was left out."""
    versions = list(samples)
    held: dict[Fact, int] = defaultdict(int)
    chosen: dict[str, str] = {}
    for index, packages in reversed(list(enumerate(samples.values()))):
        found = [set(_facts(source, package, chosen)) for package in packages]
        for fact in set().union(*found):
            if not fact[1].startswith("!") or all(fact in each for each in found):
                held[fact] |= 1 << index
    lines: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (subject, word), mask in sorted(held.items()):
        lines[subject][mask].append(word)
    heading = f"# Written by `python -m conformance.releases` from the wheels of {source.package}. Do not edit.\n"
    spans = {mask: _spans(mask, versions) for mask in set(held.values())}
    body = (
        subject + "".join(f"\t{spans[mask]} {' '.join(words)}" for mask, words in sorted(groups.items(), reverse=True))
        for subject, groups in lines.items()
    )
    return heading + " ".join(each + "+" * (each in skips) for each in versions) + "\n" + "\n".join(body) + "\n"


def _spans(mask: int, versions: list[str]) -> str:
    """`1.0-1.4,2.0-`: from each first sample that has it to the first that lacks it."""
    bits, ends = f"{mask:b}"[::-1], [*versions, ""]
    return ",".join(f"{ends[run.start()]}-{ends[run.end()]}" for run in re.finditer("1+", bits))


def _is_public(dotted: str) -> bool:
    return "._" not in f".{dotted}"


def _facts(source: Source, package: Package, chosen: dict[str, str]) -> Iterator[Fact]:
    bound = {}
    for module in filter(_is_public, sorted(package.modules)):
        yield module, "+"
        if package.is_open(module):
            yield module, "*"
        if module in source.shared or package.may_add_modules(module):
            yield module, "*modules"
        for name in filter(_is_public, sorted(package.names(module))):
            bound[module, name] = package.resolve(module, name)
    copies = {name.lstrip("_") for module in source.copied_from for name in package.names(module)}
    into = package.modules.intersection(source.copied_to)
    yield from ((module, f"~{name}") for module in into for name in copies if (module, name) not in bound)
    exported = {place for place in bound if _is_exported(package, *place, bound[place])}
    canonical = _canonical_names(package, bound, exported, chosen)
    for (module, name), target in bound.items():
        mark, known_as = "" if (module, name) in exported else "~", canonical.get(target, target)
        matters = not mark or isinstance(package.definition(target), Class | Function)
        yield module, f"{mark}{name}={known_as}" if matters and known_as != f"{module}.{name}" else mark + name
    calls, members = (re.compile("|".join(map(translate, globs)) or "$") for globs in (source.calls, source.members))
    for target, name in canonical.items():
        found, has_members = package.definition(target), bool(members.match(name))
        if isinstance(found, Class):
            yield from ((f"{name}:", f"<{canonical.get(each, each)}") for each in package.lineage(target)[1:])
            if has_members or calls.match(name):
                yield from _call(name, signatures.of_class(package, target))
            if has_members:
                yield from _members(package, target, name)
        elif isinstance(found, Function) and calls.match(name):
            yield from _call(name, signatures.of_function(package, target.rpartition(".")[0], found))


def _is_exported(package: Package, module: str, name: str, target: str) -> bool:
    """Whether it is meant to be imported from here, as against being imported for the module's own use."""
    found = package.outline(module)
    if name in found.exports or not isinstance(found.names.get(name), Import):
        return name in found.exports or name not in ("logger", "T")
    is_own = target.rpartition(".")[0] in package.modules
    return module in package.folders and is_own and not found.exports


def _canonical_names(
    package: Package, bound: Mapping[tuple[str, str], str], exported: set[tuple[str, str]], chosen: dict[str, str]
) -> dict[str, str]:
    """One name for each definition. `chosen` holds those of later releases, so a definition that moves keeps it."""
    paths = defaultdict(list)
    for module, name in sorted(exported, key=lambda place: (place[0].count("."), len(place[0]), place)):
        paths[bound[module, name]].append(f"{module}.{name}")
    canonical: dict[str, str] = {}
    taken: set[str] = set()
    for target, names in paths.items():
        own = [name for name in names if name.rpartition(".")[2] == target.rpartition(".")[2]]
        foreign = [] if target.rpartition(".")[0] in package.modules or target in package.modules else [target]
        choices = [*(chosen[name] for name in (*own, *names) if name in chosen), *foreign, *own, *names]
        canonical[target] = next((name for name in choices if name not in taken), target)
        taken.add(canonical[target])
        for name in names:
            chosen.setdefault(name, canonical[target])
    return canonical


def _call(name: str, signature: Signature) -> Iterator[Fact]:
    positional = [each.name for each in signature.parameters if each.by_position]
    words = [
        f"**{'taken' if signature.extras == 'inherited' else signature.extras}",
        *["*"] * signature.more_positional,
        *(f"{index}:{each}" for index, each in enumerate(positional)),
        *signature.keywords,
        *(f"!{each.name}" for each in signature.parameters if each.is_required),
    ]
    return ((f"{name}()", word) for word in words)


def _members(package: Package, target: str, name: str) -> Iterator[Fact]:
    lineage = signatures.classes(package, target)
    yield f"{name}:", "+"
    foreign = [_FOREIGN_MEMBERS.get(owner.rpartition(".")[2]) for owner, found in lineage.items() if not found]
    yield from ((f"{name}:", f"~{member}") for members in foreign for member in (members or "").split())
    if None in foreign or any(each and "__getattr__" in each.methods for each in lineage.values()):
        yield f"{name}:", "*"
    seen: set[str] = set()
    for owner, found in lineage.items():
        for member in filter(_is_public, found.members - seen) if found else ():
            seen.add(member)
            yield f"{name}:", member
            if found and (method := found.methods.get(member)) and not _NOT_CALLED & {*method.decorators}:
                module = owner.rpartition(".")[0]
                yield from _call(f"{name}.{member}", signatures.of_function(package, module, method, is_method=True))
