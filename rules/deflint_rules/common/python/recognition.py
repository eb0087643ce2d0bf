"""Which Python files use a framework, and which of those a changed file can break."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache

from deflint.api import File, python_module
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.imports import importers_of, with_importers, written_imports
from deflint_rules.common.python.resolve import LIKELY, path_of
from deflint_rules.common.python.scopes import module_of

_PROMPT_SUFFIXES = (".md", ".txt", ".prompt")


@lru_cache(maxsize=4096)
def is_below(name: str, modules: tuple[str, ...]) -> bool:
    return any(name == module or name.startswith(f"{module}.") for module in modules)


def imported_from(file: File, modules: tuple[str, ...]) -> list[str]:
    """The dotted names that a file imports from some installed modules, or seems to if it does not parse."""
    seeming = [name for name in file.derive(written_imports) if is_below(name, modules)]
    if not seeming or python_module(file) is None:
        return seeming
    return [name for name in file.derive(_external_imports) if is_below(name, modules)]


def _external_imports(file: File) -> list[str]:
    module, found = module_of(file), list[str]()
    for alias in module.nodes[ast.alias]:
        path = path_of(module, alias)
        if not path.startswith("."):
            own = LIKELY.module(path or alias.name, file)
            is_own = own and own.is_file and (not path or LIKELY.followed(module, alias)[0].kind != "external")
            found += [] if is_own else [f"{path}.{alias.name}".removesuffix(".*").lstrip(".")]
    return found


def dependents(file: File, dialect: str, packages: Sequence[str]) -> list[File]:
    """A dialect's Python files that import a file however indirectly, read it as a prompt, or are pinned by it."""
    found = file.derive(_users) if file.suffix in (".py", *_PROMPT_SUFFIXES) else []
    found = [*found, *(() if file.suffix == ".py" else _pinned_by(file, dialect, packages))]
    return [each for each in found if any(one.name == dialect for one in file.project.dialects_of(each))]


def _users(file: File) -> list[File]:
    if file.suffix == ".py":
        return with_importers(file)[1:]
    folders = file.ancestors()[:2]
    near = (each for folder in folders for each in folder.children() if each.suffix == ".py" and file.name in each.text)
    return list(reachable(near, importers_of))


def _pinned_by(file: File, dialect: str, packages: Sequence[str]) -> Iterator[File]:
    from deflint_rules.common.requirements import folder_served_by, may_set_release

    if any(may_set_release(file, package) for package in packages):
        yield from (each for each in file.project.search(dialect, below=folder_served_by(file)) if each.suffix == ".py")
