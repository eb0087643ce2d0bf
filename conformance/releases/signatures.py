"""The arguments that a release's classes, functions and methods take."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from conformance.releases.outline import Class, Function, Parameter
from conformance.releases.package import Package

_ADDS_NOTHING = re.compile(r".*\.(Generic|Protocol|ABC|object)")
_MODEL = re.compile(r"pydantic\.(v1\.|main\.)?BaseModel")
# Any other decorator may change what a function takes.
_KEEPS_SIGNATURE = {
    *("abstractmethod", "asynccontextmanager", "classmethod", "contextmanager", "deprecated", "experimental"),
    *("final", "override", "staticmethod", "working_in_progress", "beta", "runtime_checkable", "dataclass"),
    "track_agent",
}


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...] = ()
    more_positional: bool = False
    extras: str = "refused"

    @property
    def keywords(self) -> set[str]:
        return {name for each in self.parameters for name in each.names}

    def with_keywords(self, words: Iterable[str]) -> "Signature":
        added = (Parameter(word, "", names=(word,)) for word in sorted(words))
        return self._replace(parameters=(*self.parameters, *added))

    def opened(self) -> "Signature":
        return Signature(tuple(each._replace(is_required=False) for each in self.parameters), True, "taken")


def of_function(package: Package, module: str, function: Function, *, is_method: bool = False) -> Signature:
    skipped = is_method and "staticmethod" not in function.decorators
    helpers = (package.definition(package.resolve(module, helper)) for helper in function.helpers)
    words = {*function.words, *(word for each in helpers if isinstance(each, Function) for word in each.words)}
    found = Signature(function.parameters[skipped:], function.more_positional, function.extras)
    found = found.with_keywords(words - {"self"})
    return found if _KEEPS_SIGNATURE.issuperset(function.decorators) else found.opened()


def classes(package: Package, dotted: str) -> dict[str, Class | None]:
    """Its lineage, with None for a class from outside."""
    lineage = {name: package.definition(name) for name in package.lineage(dotted) if not _ADDS_NOTHING.fullmatch(name)}
    return {name: found if isinstance(found, Class) else None for name, found in lineage.items()}


def of_class(package: Package, dotted: str) -> Signature:
    lineage = classes(package, dotted)
    found = _constructor(package, lineage, list(lineage))
    known = [each for each in lineage.values() if each]
    module = dotted.rpartition(".")[0]
    metaclass = package.definition(package.resolve(module, known[0].settings.get("metaclass", "type")))
    if not _KEEPS_SIGNATURE.issuperset(known[0].decorators) or "__call__" in getattr(metaclass, "methods", ()):
        return found.opened()
    if maker := next((each.methods["__new__"] for each in known if "__new__" in each.methods), None):
        # It may make an object of another class, and then `__init__` is not called.
        return of_function(package, module, maker, is_method=True).with_keywords(found.keywords)
    return found


def _constructor(package: Package, lineage: dict[str, Class | None], remaining: list[str]) -> Signature:
    if not remaining:
        return Signature()
    name, *rest = remaining
    found = lineage[name]
    if found is None:
        return _from_fields(lineage)
    if "__init__" in found.methods:
        own = of_function(package, name.rpartition(".")[0], found.methods["__init__"], is_method=True)
        if own.extras != "inherited":
            return own
        # What it requires, this constructor may supply.
        base = _constructor(package, lineage, rest)
        return own.with_keywords(base.keywords)._replace(extras=base.extras)
    if "dataclass" in found.decorators and found.settings.get("init") != "False":
        return _dataclass(package, name)
    return _constructor(package, lineage, rest)


def _dataclass(package: Package, dotted: str) -> Signature:
    lineage = classes(package, dotted)
    makers = [(name, each) for name, each in reversed(lineage.items()) if each and "dataclass" in each.decorators]
    fields = {name: field for _, each in makers for name, field in each.fields.items()}
    is_pydantic = package.resolve(dotted.rpartition(".")[0], "dataclass").startswith("pydantic.")
    extras = "taken" if is_pydantic and "config" in makers[-1][1].settings else "dropped" if is_pydantic else "refused"
    found = Signature(tuple(fields.values()), extras=extras)
    return found if all(lineage.values()) else found.opened()


def _from_fields(lineage: dict[str, Class | None]) -> Signature:
    """Of a Pydantic model. For a class with another base from outside, the fields are just some of its keywords."""
    known = [each for each in reversed(lineage.values()) if each]
    settings = {key: value for each in known for key, value in each.settings.items()}
    fields = {name: field for each in known for name, field in each.fields.items() if not name.startswith("_")}
    optional = {name for each in known for name in each.members if name not in each.fields or name in each.methods}
    optional |= {name for each in known for name, field in each.fields.items() if not field.is_required}
    parameters = [
        Parameter(name, field.annotation, name not in optional, names=field.names or (name,))
        for name, field in fields.items()
    ]
    if "camel" in settings.get("alias_generator", ""):
        camel = {name: re.sub(r"_(.)", lambda found: found[1].upper(), name) for name in fields}
        parameters = [
            each._replace(names=(*each.names, camel[each.name]), is_required=each.is_required and "_" not in each.name)
            for each in parameters
        ]
    extra = settings.get("extra", "ignore")
    found = Signature(tuple(parameters), False, "refused" if "forbid" in extra else "dropped")
    validators = (method for each in known for method in each.methods.values())
    found = found.with_keywords(w for each in validators if "model_validator" in each.decorators for w in each.words)
    if not all(each or _MODEL.fullmatch(name) for name, each in lineage.items()):
        return found.opened()
    return found._replace(extras="taken") if "allow" in extra else found
