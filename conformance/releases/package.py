"""One release's modules, with their imports followed."""

import pickle
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from conformance.framework import CACHE, digest
from conformance.releases import outline as outlining
from conformance.releases.outline import Binding, Class, Import, Outline, Value
from conformance.releases.wheels import source

_OUTLINES = CACHE / f"outlines-{digest(Path(outlining.__file__).read_text(encoding='utf-8'))[:8]}"


@cache
def _outline(key: str) -> Outline:
    kept = _OUTLINES / key
    if not kept.exists():
        _OUTLINES.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(outlining.outline(source(key))))
    found: Outline = pickle.loads(kept.read_bytes())
    return found


class Package:
    def __init__(self, files: Mapping[str, str], roots: Sequence[str]) -> None:
        self._keys: dict[str, str] = {}
        self.folders: set[str] = set()
        for path, key in files.items():
            dotted = path.removesuffix(".py").replace("/", ".")
            if dotted.replace(".", "").isidentifier() and any(dotted.startswith(f"{root}.") for root in roots):
                self._keys[dotted.removesuffix(".__init__")] = key
                while (dotted := dotted.rpartition(".")[0]) and any(dotted.startswith(root) for root in roots):
                    self.folders.add(dotted)
        self.modules = {*self._keys, *self.folders}
        self._resolved: dict[tuple[str, str], str] = {}

    def outline(self, module: str) -> Outline:
        return _outline(self._keys[module]) if module in self._keys else Outline()

    def absolute(self, module: str, written: str) -> str:
        return resolve_name(written, module if module in self.folders else module.rpartition(".")[0])

    def _starred(self, module: str, seen: tuple[str, ...] = ()) -> Iterator[str]:
        for written in self.outline(module).stars:
            if (other := self.absolute(module, written)) not in seen:
                yield other
                yield from self._starred(other, (*seen, module))

    def is_open(self, module: str) -> bool:
        return any(each not in self.modules or self.outline(each).is_open for each in (module, *self._starred(module)))

    def may_add_modules(self, module: str) -> bool:
        """Whether it may register modules that have no file."""
        return self.outline(module).is_open and bool(re.search(r"sys\.(modules|meta_path)", source(self._keys[module])))

    def names(self, module: str) -> set[str]:
        found = self.outline(module)
        starred = (self.outline(other) for other in self._starred(module))
        return {*found.names, *found.lazy, *(name for other in starred for name in (*other.names, *other.lazy))}

    def definition(self, dotted: str) -> Binding | None:
        """`dotted` is what `resolve` gave."""
        module, _, name = dotted.rpartition(".")
        return self.outline(module).names.get(name)

    def resolve(self, module: str, written: str) -> str:
        """Where the thing that a module calls by this dotted name is defined, or how it is imported from outside."""
        name, _, rest = written.partition(".")
        if (module, name) not in self._resolved:
            self._resolved[module, name] = f"{module}.{name}"  # For a cycle.
            self._resolved[module, name] = self._follow(module, name)
        found = self._resolved[module, name]
        if not rest:
            return found
        return self.resolve(found, rest) if found in self.modules else f"{found}.{rest}"

    def _follow(self, module: str, name: str) -> str:
        found = self.outline(module)
        match found.names.get(name) or found.hints.get(name):
            case Import(written, imported):
                other = self.absolute(module, written)
                if imported and other in self.modules:
                    return self.resolve(other, imported)
                return f"{other}.{imported}".rstrip(".")
            case Value(text) if text.partition(".")[0] in found.names and text.replace(".", "").isidentifier():
                target = self.resolve(module, text)
                return f"{module}.{name}" if isinstance(self.definition(target), Value) else target
            case None if name in found.lazy and f"{module}.{name}" not in self.modules:
                homes = [
                    each for each in self.modules if not isinstance(self.outline(each).names.get(name), Import | None)
                ]
                homes = [each for each in homes if each.startswith(f"{module}.")] or homes
                return self.resolve(homes[0], name) if len(homes) == 1 else f"{module}.{name}"
            case None:
                others = (other for other in self._starred(module) if name in self.names(other))
                return next((self.resolve(other, name) for other in others), f"{module}.{name}")
        return f"{module}.{name}"

    def lineage(self, dotted: str, seen: tuple[str, ...] = ()) -> list[str]:
        """A class, then its ancestors in the order in which Python searches them."""
        found, module = self.definition(dotted), dotted.rpartition(".")[0]
        bases = [self.resolve(module, base) for base in found.bases] if isinstance(found, Class) else []
        ancestors = [each for base in bases if base not in seen for each in self.lineage(base, (*seen, dotted))]
        return list(dict.fromkeys(reversed([dotted, *ancestors])))[::-1]
