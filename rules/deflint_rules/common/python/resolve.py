"""What a name stands for in the project's Python, following imports and running nothing."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from deflint.api import File, Place
from deflint_rules.common.python.imports import likely_roots, module_below, modules_named, package_of
from deflint_rules.common.python.scopes import FunctionDef, Module, dotted, module_of
from deflint_rules.common.requirements import is_part_of
from deflint_rules.common.targets import PACKAGES_OF

Kind = Literal["function", "class", "data", "instance", "module", "absent", "external", "unknown"]

_MAX_HOPS = 30
_HARMLESS_DECORATORS = ("dataclass", "final")
_DATA = (ast.Constant, ast.Dict, ast.List, ast.Set, ast.JoinedStr)
_BUILT_IN = {*dir(builtins), "exit", "quit", "help", "PythonFinalizationError", "WindowsError", "display"} - {"_"}

_Visits = dict[tuple[File, str], "list[Symbol] | None"]
"""The look-ups of one question. One that is still under way has None."""


class Symbol(NamedTuple):
    kind: Kind
    name: str
    """Its name in the last of `files`. For an external one or a module, its dotted path."""
    files: tuple[File, ...]
    """The modules that lead to it. If it is absent, the last of them lacks it."""
    binding: ast.AST | None = None
    """What binds it in the last of them."""
    definition: ast.AST | None = None
    """The function, the class or the assigned expression."""
    module: File | None = None
    """For a module, its source or its folder."""
    consulted: tuple[File, ...] = ()
    """Every file on which the answer depends, for `because`."""

    @property
    def arguments(self) -> ast.arguments | None:
        return getattr(self.definition, "args", None) if self.kind == "function" else None

    @property
    def statement(self) -> ast.stmt | None:
        """The statement that binds it."""
        nodes = (self.binding, *module_of(self.files[-1]).ancestors(self.binding)) if self.binding else ()
        return next((node for node in nodes if isinstance(node, ast.stmt)), None)

    @property
    def place(self) -> Place | None:
        return module_of(self.files[-1]).place(self.statement) if self.statement else None


class Resolver:
    def __init__(self, roots: Sequence[File] | None = None, installed: Collection[str] = ()) -> None:
        """Absolute imports start from `roots`, except those of the top-level packages in `installed`.

        Without roots, it gives the likeliest meaning of each name where a verdict would need a certain one.
        """
        self._roots = roots
        self._installed = installed

    def module(self, path: str, importer: File) -> File | None:
        """The project's module that a file imports by this path, which may start with dots."""
        if path.partition(".")[0] in self._installed or (
            self._roots and path[0] != "." and "sys.path" in importer.text
        ):
            return None
        found, key = importer.parent.derive(_modules_found), (self, path)
        if key not in found:
            roots = likely_roots(importer) if self._roots is None else self._roots
            own = next(iter(modules_named(path, importer, roots)), None)
            found[key] = None if own and _is_framework(own, path) else own
        return found[key]

    def exported(self, module: File, name: str, *, by_getattr: bool = True) -> Symbol:
        """What importing a module leaves under a name. Without `by_getattr`, the loader reads its `__dict__`."""
        visits: _Visits = {}
        found = self._settled(self._exported((module,), name, visits, by_getattr), visits)
        return found._replace(consulted=tuple(dict.fromkeys(file for file, _ in visits)))

    def symbol(self, expression: ast.expr | None, within: Symbol) -> Symbol:
        """What a name or a dotted path stands for in the module that defines `within`."""
        unknown = Symbol("unknown", "", within.files)
        first, *rest = dotted(expression).split(".") if expression else [""]
        if not (expression and first):
            return unknown
        found = self._settled(self._used(within.files, first, expression, {}), {})
        for word in rest:
            if found.module:
                found = self._settled(self._exported((*found.files, found.module), word, {}), {})
            else:
                found = found._replace(name=f"{found.name}.{word}") if found.kind == "external" else unknown
        return found

    def meanings(self, module: Module, name: str, use: ast.AST | None = None) -> list[Symbol]:
        """All that a name may be where it is used, or else after an import. Imports are followed, and aliases not."""
        return self._used((module.file,), name, use, {}) if use else self._exported((module.file,), name, {})

    def followed(self, module: Module, alias: ast.alias) -> list[Symbol]:
        """What one imported name may be."""
        return self._followed((module.file,), alias.asname or alias.name, alias, {})

    def is_unbound(self, module: Module, name: ast.Name) -> bool:
        """Whether reading a variable is certain to fail, since nothing binds it."""
        if "*" in module.top.bindings or module.bindings_of(name.id, name):
            return False
        return self.meanings(module, name.id, name)[0].kind == "absent" and name.id not in module.type_parameters

    def names(self, module: File) -> list[str]:
        """The names that a module is seen to have once it is imported, those from star imports included."""
        modules, names = [module], list[str]()
        for each in modules:  # The list grows as it is walked.
            top = module_of(each).top
            own = each.derive(_own_names)
            names += own if each is module else (name for name in own if _is_offered(each, name))
            sources = (self._source(each, star) for star in top.bindings.get("*", ()))
            modules += (
                source for source in dict.fromkeys(sources) if source and source.is_file and source not in modules
            )
        return list(dict.fromkeys(names))

    def lineage(self, symbol: Symbol) -> tuple[list[ast.ClassDef], str | None]:
        """A class and its own ancestors, then the dotted path of the one that they start from.

        That path is `object` for a class without a base, and None where it cannot be told.
        """
        classes: list[ast.ClassDef] = []
        while symbol.kind == "class" and isinstance(symbol.definition, ast.ClassDef) and len(classes) < _MAX_HOPS:
            classes.append(symbol.definition)
            bases = symbol.definition.bases
            if len(bases) != 1:
                return classes, None if bases else "object"
            symbol = self.symbol(bases[0], symbol)
        return classes, symbol.name if symbol.kind == "external" else None

    def _settled(self, found: list[Symbol], visits: _Visits) -> Symbol:
        """The one certain meaning among them, with aliases followed."""
        for _ in range(_MAX_HOPS):
            symbol = found[0]
            if len(found) > 1:
                return symbol._replace(kind="unknown", definition=None, module=None)
            if not isinstance(symbol.definition, ast.Name):
                break
            found = self._used(symbol.files, symbol.definition.id, symbol.definition, visits)
            found = [symbol._replace(definition=None)] if found[0].kind == "absent" and not found[0].binding else found
        return symbol

    def _used(self, files: tuple[File, ...], name: str, use: ast.AST, visits: _Visits) -> list[Symbol]:
        module = module_of(files[-1])
        bindings = module.bindings_of(name, use)
        stars = module.top.bindings.get("*", [])
        stars = stars if stars and module.scope_of(use).owner(name) is module.top else []
        found = self._bound(module, files, name, bindings, stars, visits)
        if found or name not in _BUILT_IN:
            is_implicit = module.is_dynamic or name.startswith("__")
            return found or [Symbol("unknown" if is_implicit else "absent", name, files)]
        return [Symbol("external", name, files)]

    def _exported(self, files: tuple[File, ...], name: str, visits: _Visits, by_getattr: bool = True) -> list[Symbol]:
        file, unknown = files[-1], [Symbol("unknown", name, files)]
        package = package_of(file)
        below = module_below(package, name) if package and name.isidentifier() else None
        otherwise = [Symbol("module", name, files, module=below) if below else Symbol("absent", name, files)]
        if (file, name) in visits or len(files) > _MAX_HOPS:
            return visits.get((file, name)) or (otherwise if below else unknown)
        visits[file, name] = None
        if file.is_folder:
            return otherwise
        module = module_of(file)
        top = module.top
        stars = top.bindings["*"] if top.reaching("*", None) else []
        found = self._bound(module, files, name, top.reaching(name, None), stars, visits)
        is_open = module.is_dynamic or name in top.set_from_inside
        if self._roots is None and found:
            found += (self._defined(files, name, each) for each in top.set_from_inside.get(name, ()))
        elif is_open or (
            not found and not below and (name.startswith("__") or (by_getattr and "__getattr__" in top.bindings))
        ):
            found = [Symbol("unknown", name, files, found[0].binding if found and found[0].files == files else None)]
        visits[file, name] = found or otherwise
        return found or otherwise

    def _bound(
        self,
        module: Module,
        files: tuple[File, ...],
        name: str,
        bindings: list[ast.AST],
        stars: list[ast.AST],
        visits: _Visits,
    ) -> list[Symbol]:
        """The meanings that some bindings give a name, unless a later star import has it."""
        if stars and (found := self._starred(files, name, bindings, stars, visits)):
            return found
        if len(bindings) != 1:
            return _less_fallbacks(module, bindings, [self._followed(files, name, each, visits) for each in bindings])
        if visits or len(files) > 1:
            return self._followed(files, name, bindings[0], visits)[:]
        if (key := (self, name, bindings[0])) not in module.kept:  # A name is used far more often than it is bound.
            module.kept[key] = self._followed(files, name, bindings[0], visits)
        return list(module.kept[key])

    def _starred(
        self, files: tuple[File, ...], name: str, bindings: list[ast.AST], stars: list[ast.AST], visits: _Visits
    ) -> list[Symbol]:
        module, foreign = module_of(files[-1]), []
        later = [star for star in stars if not bindings or module.bound_at[star] > module.bound_at[bindings[0]]]
        for star in reversed(later):
            source = self._source(files[-1], star)
            if source is None or source.is_folder:
                foreign.append(star)
            elif visits.setdefault((source, "*"), []) is not None and visits.get((source, name), []) is not None:
                found = self._exported((*files, source), name, visits) if _is_offered(source, name) else []
                if found and found[0].kind != "absent" and not (found[0].module and found[0].files[-1] is source):
                    is_certain = self._roots is None or not (foreign or module.branches(star))
                    if is_certain and not (bindings and self._roots is None and found[0].kind == "unknown"):
                        return found
                    foreign.append(star)
        if foreign and self._roots is not None:
            return [Symbol("unknown", name, files, bindings[0] if bindings else None)]
        if foreign and not bindings and name not in _BUILT_IN:
            path = path_of(module, foreign[0])
            return [
                Symbol("external", f"{path}.{name}", files) if len(foreign) == 1 else Symbol("unknown", name, files)
            ]
        return []

    def _followed(self, files: tuple[File, ...], name: str, binding: ast.AST, visits: _Visits) -> list[Symbol]:
        if not isinstance(binding, ast.alias):
            return [self._defined(files, name, binding)]
        importer = module_of(files[-1])
        if isinstance(importer.parents[binding], ast.Import):
            path = binding.name if binding.asname else name
            own = self.module(path, files[-1])
            return [Symbol("module" if own else "external", path, files, binding, module=own)]
        source, path = self._source(files[-1], binding), path_of(importer, binding)
        outside = [Symbol("external", f"{path}.{binding.name}".lstrip("."), files, binding)]
        found = self._exported((*files, source), binding.name, visits) if source else outside
        if source is None or found[0].kind not in ("absent", "unknown", "module") or found[0].binding:
            return found
        if found[0].module:
            return [found[0]._replace(name=outside[0].name, files=files, binding=binding)]
        # A bare folder loses to an installed package of its name, and so may a module whose root is only a guess.
        if path[0] != "." and (source.is_folder or (self._roots is None and not module_of(source).is_dynamic)):
            return outside
        return found if found[0].kind == "absent" else [Symbol("unknown", name, files, binding)]

    def _defined(self, files: tuple[File, ...], name: str, binding: ast.AST) -> Symbol:
        if isinstance(binding, FunctionDef | ast.ClassDef):
            is_plain = all(dotted(each) in _HARMLESS_DECORATORS for each in binding.decorator_list)
            kind: Kind = "class" if isinstance(binding, ast.ClassDef) else "function"
            return Symbol(kind if is_plain else "unknown", name, files, binding, binding)
        parent = module_of(files[-1]).parents[binding]
        value = parent.value if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr) else None
        kind = "data" if isinstance(value, _DATA) else "instance" if isinstance(value, ast.Call) else "unknown"
        return Symbol(kind, name, files, binding, value)

    def _source(self, importer: File, alias: ast.AST) -> File | None:
        return self.module(path_of(module_of(importer), alias), importer)


LIKELY = Resolver()


def _modules_found(folder: File) -> dict[tuple[Resolver, str], File | None]:
    return {}


def _is_framework(own: File, path: str) -> bool:
    """In a framework's own repository, its examples import it as any project does. They all ship `py.typed`."""
    packages = PACKAGES_OF.get(path.partition(".")[0])
    is_typed = packages and any(folder.join("py.typed").is_file for folder in own.ancestors())
    return bool(packages and is_typed and is_part_of(own, packages))


def _own_names(file: File) -> list[str]:
    top = module_of(file).top
    return [name for name in top.bindings if name != "*" and top.reaching(name, None)]


def path_of(module: Module, alias: ast.AST) -> str:
    """The module that a `from` import names, with its dots."""
    statement = module.parents[alias]
    return "." * statement.level + (statement.module or "") if isinstance(statement, ast.ImportFrom) else ""


def _less_fallbacks(module: Module, bindings: list[ast.AST], meanings: list[list[Symbol]]) -> list[Symbol]:
    """What an `except` binds does not count beside an import that works, and neither does a repeat."""
    pairs = [
        (any(isinstance(branch.side, ast.ExceptHandler) for branch in module.branches(binding)), binding, found)
        for binding, found in zip(bindings, meanings, strict=True)
    ]
    if any(isinstance(one, ast.alias) and not is_spare and found[0].kind != "absent" for is_spare, one, found in pairs):
        own = [found for is_spare, one, found in pairs if isinstance(one, ast.alias) and found[0].kind != "external"]
        meanings = (
            own[-1:]
            if own and any(each[0] for each in pairs)
            else [found for is_spare, _, found in pairs if not is_spare]
        )
    unique = {
        (each.name, each.module) if each.kind in ("external", "module") else each.binding: each
        for found in meanings
        for each in found
    }
    return list(unique.values())


def _is_offered(file: File, name: str) -> bool:
    """Whether a star import may take this name from the module."""
    if "__all__" not in file.text:
        return not name.startswith("_")
    listed = LIKELY.meanings(module_of(file), "__all__")[0].definition
    if file.text.count("__all__") > 1 or not isinstance(listed, ast.List | ast.Tuple):
        return True
    return any(not isinstance(item, ast.Constant) or item.value == name for item in listed.elts)
