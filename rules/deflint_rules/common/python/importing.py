"""Whether a module will import: it and the project's modules that it imports parse, and have what is asked of them."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator, Sequence

from deflint.api import PYTHON, WARNING, Edit, File, Fix, Place, Problem, quote, suggest
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.imports import (
    importers_of,
    is_test,
    likely_roots,
    module_below,
    modules_named,
    package_of,
    written_imports,
)
from deflint_rules.common.python.resolve import LIKELY, Resolver, path_of
from deflint_rules.common.python.scopes import Module, is_main_guard, module_of, start_of
from deflint_rules.common.requirement_files import files_in
from deflint_rules.common.requirements import requires

_NEWEST_PYTHON = 14
_USUALLY_OWN = (
    *("prompt", "prompts", "instructions", "tools", "utils", "helpers", "constants", "config", "settings", "schemas"),
    *("models", "state", "nodes", "graph", "tasks", "crew", "callbacks", "sub_agents", "src", "app"),
)
_NO_SOURCE = re.compile(r"(?m)\{%|\{\{ ?\w[\w.]*(?: ?\|.*)? ?\}\}|^\s*[!%]\w")
"""A template's marks, and a notebook's commands."""


def modules_behind(file: File) -> list[File]:
    """A module, and the project's modules that are certainly imported along with it."""
    return file.real.derive(_behind)


def _behind(file: File) -> list[File]:
    return list(reachable([file], lambda each: each.derive(_imported_at_top)))


def modules_imported(file: File) -> list[File]:
    """The project's modules that a file may import, in a function or a branch too."""
    module = module_of(file)
    symbols = (each for alias in module.nodes[ast.alias] for each in LIKELY.followed(module, alias))
    found = (each for symbol in symbols for each in (*symbol.files[1:], symbol.module))
    return list(dict.fromkeys([*file.derive(_imported_at_top), *(each for each in found if each and each.is_file)]))


def _imports_at_top(module: Module) -> Iterator[ast.alias]:
    for alias in module.nodes[ast.alias]:
        is_in_with = module.nodes[ast.With] and any(isinstance(each, ast.With) for each in module.ancestors(alias))
        if module.scope_of(alias) is module.top and not module.branches(alias) and not is_in_with:  # As in `suppress`.
            yield alias


def _imported_at_top(file: File) -> list[File]:
    module, found = module_of(file), dict[File, None]()
    for alias in _imports_at_top(module):
        path = path_of(module, alias)
        whole = f"{path}{'' if path.endswith('.') or not path else '.'}{alias.name}"
        if path.startswith(".") or _own_root(whole, file):
            steps = (whole[: word.end()] for word in re.finditer(r"\w+", whole))
            found |= dict.fromkeys(own.real for step in steps if (own := LIKELY.module(step, file)) and own.is_file)
    return list(found)


def _own_root(path: str, importer: File) -> File | None:
    """The folder from which an absolute import certainly reads the project's code, if it is the only one that could."""
    top, kept = path.partition(".")[0], module_of(importer).kept
    if (_own_root, top) not in kept:
        kept[_own_root, top] = None if top in sys.stdlib_module_names else _only_root(top, importer)
    root: File | None = kept[_own_root, top]
    return root


def _only_root(top: str, importer: File) -> File | None:
    found = {root: own for root in likely_roots(importer) if (own := module_below(root, top))}
    sources = {root: own for root, own in found.items() if own.is_file or own in importer.ancestors()}
    if len(sources) != 1 or requires(importer, top.lower().replace("_", "-")):
        return None
    ((root, own),) = sources.items()
    # A folder that is itself a package, though without `__init__.py`, is not where imports start.
    if root.path != importer.project.root and any(root.join(name).is_file for name in ("py.typed", "__main__.py")):
        return None
    is_around = package_of(own) in importer.ancestors()
    return root if is_around or not root.join("__init__.py").is_file else None


def syntax_problems(file: File) -> Iterator[Problem]:
    for module in modules_behind(file):
        yield from (problem._replace(because=[file]) for problem in module.derive(_repeated_keywords))
        for problem in module.read(PYTHON).problems:
            problem = problem._replace(help=problem.help or "correct it; the module cannot be imported", because=[file])
            if problem.tag == "limit":
                yield problem if module is file.real else problem._replace(level=WARNING, help="it is not checked")
            elif manifest := _asks_for_newer_python(module):
                yield as_warning(problem, "the project requires a newer Python than deflint knows", [manifest])
            elif module is not file.real or not _NO_SOURCE.search(_line_of(problem)):
                yield problem


def _repeated_keywords(file: File) -> list[Problem]:
    """A fault that only the compiler finds."""
    module, found = module_of(file), list[Problem]()
    for call in (each for each in module.nodes[ast.Call] if len(each.keywords) > 1):
        first: dict[str, ast.keyword] = {}
        for each in call.keywords:
            if each.arg and first.setdefault(each.arg, each) is not each:
                place = module.place(each)
                message = f"invalid Python: the keyword {quote(each.arg)} is given twice"
                found.append(Problem(place._replace(end=place.start + len(each.arg)), message, "remove one"))
    return found


def _line_of(problem: Problem) -> str:
    place = problem.at if isinstance(problem.at, Place) else problem.at.place
    return place.document.text[slice(*place.document.lines.around(place.start))]


def _asks_for_newer_python(file: File) -> File | None:
    manifest = next((each for folder in file.ancestors() if (each := folder.join("pyproject.toml")).is_file), None)
    least = manifest and re.search(r"""python\s*=\s*["'][>=~^ ]*3\.(\d+)""", manifest.text)
    return manifest if least and int(least[1]) > _NEWEST_PYTHON else None


def import_problems(file: File, known: str = "", installed: Sequence[str] = ()) -> Iterator[Problem]:
    """`known` is a name whose absence is reported where it is asked for. `installed` are the framework's names."""
    modules, tops = modules_behind(file), {name.partition(".")[0] for name in installed}
    is_path_changed = any("sys.path" in each.text for each in modules)
    for module in modules:
        for name, top, problem in module.derive(_faulty_imports):
            if name != known and not (top and (is_path_changed or top in tops)):
                yield problem


def scripts_at_odds(file: File) -> Iterator[File]:
    """The modules whose text seems to import a name from a file that does not bind it."""
    prefix, bound = f".{file.name.removesuffix('.py')}.", module_of(file).top.bindings
    for importer in importers_of(file):
        asked = (f".{path}".rpartition(prefix) for path in importer.derive(written_imports))
        is_script = importer.name != "__init__.py" and not is_test(importer)
        if is_script and any(found and name not in bound for _, found, name in asked):
            yield importer


def _faulty_imports(file: File) -> list[tuple[str, str, Problem]]:
    """Each with the name that it binds and its first word, which is empty for a relative one."""
    module, found = module_of(file), list[tuple[str, str, Problem]]()
    for alias in _imports_at_top(module):
        path = path_of(module, alias)
        is_relative = path.startswith(".")
        roots = [] if is_relative else [*filter(None, [_own_root(path or alias.name, file)])]
        top = (path or alias.name).partition(".")[0]
        if is_relative or roots:
            source = next(iter(modules_named(path or alias.name, file, roots)), None)
            problem = _no_name(module, alias, source) if source else _no_module(module, alias, path, roots)
            problem = problem or (_circular(module, alias, source) if source else None)
        else:
            problem = _nowhere(module, alias, path or alias.name) if top in _USUALLY_OWN else None
        found += [(alias.asname or alias.name, top, problem)] if problem else []
    return found


def _nowhere(module: Module, alias: ast.alias, path: str) -> Problem | None:
    """For a module that neither the project nor its requirements have, under a name that few packages take."""
    file, roots, words = module.file, likely_roots(module.file), path.split(".")
    folders = (root.join("/".join([".", *words[:-1]])) for root in roots)
    if any(_may_appear(each, words[-1]) for each in folders) or requires(file, words[0]):
        return None
    stem = "/".join(words)
    paths = (f"/{each.project_path}" for each in file.project.files_with_suffix(".py"))
    if not any(map(files_in, roots)) or any(f"/{stem}/" in each or each.endswith(f"/{stem}.py") for each in paths):
        return None
    sought = next((root for root in roots if root.join(words[0]).is_folder), roots[0]).join(f"{stem}.py")
    statement = module.place(module.parents[alias])
    start = statement.start + statement.text.find(f" {path}") + 1
    message, help = f"the project has no module {quote(path)}", f"add {sought.project_path}, or correct the import"
    problem = Problem(module.document.place(start, start + len(path)), message, help, because=[sought])
    return as_warning(problem, "a required package may bring it")


def _no_name(module: Module, alias: ast.alias, source: File) -> Problem | None:
    is_bound = source.is_file and module_of(source).top.reaching(alias.name, None)
    if is_bound or alias.name == "*" or not path_of(module, alias) or source.is_ignored:
        return None
    resolver = Resolver(likely_roots(source))
    symbol = resolver.exported(source, alias.name)
    # Where another import is at fault, that one is reported.
    if symbol.kind != "absent" or len(symbol.files) > 1 or _may_appear(package_of(source), alias.name):
        return None
    if source.is_folder and not path_of(module, alias).startswith(".") and _is_shared(source, module.file):
        return None
    start = module.span(alias)[0]
    place = module.file.read(PYTHON).place(start, start + len(alias.name))
    names = [*(resolver.names(source) if source.is_file else ()), *_modules_in(package_of(source))]
    is_guarded = source.is_file and alias.name in module_of(source).top.bindings
    help = "define it outside any guard" if is_guarded else f"define it in {source.project_path}, or correct the import"
    message = f"{quote(source.project_path)} has no {quote(alias.name)}"
    problem = Problem(place, message, help, because=symbol.consulted, subject=alias.name)
    if guess := suggest(alias.name, names):
        text = guess.word if alias.asname else f"{guess.word} as {alias.name}"
        fix = Fix(f"Import {quote(guess.word)}", [Edit(place, text)], safe=False)
        return problem._replace(help=f"did you mean {quote(guess.word)}?", fix=fix, meant=guess.word)
    return problem


def _circular(module: Module, alias: ast.alias, source: File) -> Problem | None:
    """For two modules that each import a name which the other has not yet defined. Either order of import fails."""
    if not source.is_file or source.path <= module.file.path or "__init__.py" in (source.name, module.file.name):
        return None
    other = module_of(source)
    for back in _imports_at_top(other) if path_of(module, alias) else ():
        path = path_of(other, back)
        is_mutual = _is_defined_after(module, back.name, alias) and _is_defined_after(other, alias.name, back)
        if is_mutual and path and LIKELY.module(path, source) is module.file:
            message = f"{quote(source.project_path)} imports {quote(back.name)} from here, before it is defined"
            help = "keep one of the two imports, and link the other way once both exist"
            related = [(other.place(back), "it is imported here")]
            return Problem(module.place(alias), message, help, related=related, because=[source])
    return None


def _is_defined_after(module: Module, name: str, node: ast.AST) -> bool:
    bindings = module.top.bindings.get(name)
    return bool(
        bindings and not module.is_dynamic and "*" not in module.top.bindings and start_of(bindings[0]) > start_of(node)
    )


def _no_module(module: Module, alias: ast.alias, path: str, roots: Sequence[File]) -> Problem | None:
    file, whole = module.file, path or alias.name
    words = list(re.finditer(r"\w+", whole))
    word = next((each for each in words if not modules_named(whole[: each.end()], file, roots)), None)
    outer = word and modules_named(
        whole[: word.start()].removesuffix(".") if word is not words[0] else whole[: word.start()], file, roots
    )
    package = package_of(outer[0]) if outer else None
    if not (word and package) or _may_appear(package, word[0]) or (roots and _is_shared(package, file)):
        return None
    text, (start, end) = file.text, module.span(module.parents[alias] if path else alias)
    start = max(text.find(whole, start, end), start)
    place = file.read(PYTHON).place(start + word.start(), start + word.end())
    sought = package.join(f"{word[0]}.py")
    message = f"the project has no module {quote(whole[: word.end()])}"
    because = [sought, package.join(f"{word[0]}/__init__.py")]
    problem = Problem(place, message, f"add {sought.project_path}, or correct the import", because=because)
    holders = [
        name for name in _modules_in(package) if path and word is words[-1] and _defines(package, name, alias.name)
    ]
    guess = suggest(word[0], _modules_in(package))
    meant = holders[0] if len(holders) == 1 else guess and guess.word
    if not meant or place.text != word[0]:
        return problem
    fix = Fix(f"Replace with {quote(meant)}", [Edit(place, meant)], safe=False)
    return problem._replace(help=f"did you mean {quote(meant)}?", fix=fix, meant=meant)


def _defines(package: File, module: str, name: str) -> bool:
    source = package.join(f"{module}.py")
    return source.is_file and name in source.text and Resolver([]).exported(source, name).definition is not None


def _is_shared(package: File, importer: File) -> bool:
    """Whether other distributions may add to it, as they do to a top-level folder without `__init__.py`."""
    folders = (package, *package.ancestors())
    return not any(each.join("__init__.py").is_file for each in folders if each in (package, *importer.ancestors()))


def _modules_in(package: File | None) -> list[str]:
    children = package.children() if package else []
    stems = (child.name.removesuffix(".py") for child in children if child.suffix == ".py" or child.is_folder)
    return [stem for stem in stems if stem.isidentifier() and not stem.startswith("__")]


def _may_appear(package: File | None, name: str) -> bool:
    """Whether a submodule may be compiled, generated or kept out of git."""
    if package is None:
        return False
    marker, source = package.join("__init__.py"), package.join(f"{name}.py")
    is_open = marker.is_file and ("__path__" in marker.text or module_of(marker).is_dynamic)
    has_kin = any(child.name.startswith(f"{name}.") for child in package.children())
    is_generated = (
        re.search(r"_pb2|^_?version$", name) or source.is_ignored or package.join(f"{name}/__init__.py").is_ignored
    )
    return bool(is_open or has_kin or is_generated or not source.is_absent or not package.join(name).is_absent)


def sibling_imports(module: File, folder: File) -> Iterator[tuple[Place, str, File]]:
    """The imports that are found from a folder or from the module's own, but not from that folder's parent.

    Each has the place of its dotted path, that path, and the folder from which it is found.
    """
    parsed = module_of(module)
    for alias in _imports_at_top(parsed):
        path = path_of(parsed, alias) or alias.name
        top = path.partition(".")[0]
        if not top or top in sys.stdlib_module_names or module_below(folder.parent, top):
            continue
        holders = (each for each in (module.parent, folder) if (own := module_below(each, path)) and own.is_file)
        if (holder := next(holders, None)) and not requires(module, top.lower().replace("_", "-")):
            start, end = parsed.span(parsed.parents[alias] if path_of(parsed, alias) else alias)
            start = max(module.text.find(path, start + 4 * bool(path_of(parsed, alias)), end), start)
            yield module.read(PYTHON).place(start, start + len(path)), path, holder


def hiding_problems(file: File, imported: Sequence[str]) -> Iterator[Problem]:
    """A script's own folder comes first on the import path, so a file there wins over an installed package."""
    if file.parent.join("__init__.py").is_file:
        return
    module = module_of(file)
    for top in dict.fromkeys(name.partition(".")[0] for name in imported):
        own = file.parent.join(f"{top}.py")
        scripts = (each for each in file.parent.children() if each.suffix == ".py") if own.is_file else ()
        is_run_here = file.parent.path == file.project.root or any(map(_is_script, scripts))
        aliases = (
            each for each in _imports_at_top(module) if (path_of(module, each) or each.name).partition(".")[0] == top
        )
        if own.is_file and is_run_here and (alias := next(aliases, None)):
            message = f"{quote(own.project_path)} hides the installed package {quote(top)}"
            yield Problem(module.place(module.parents[alias]), message, f"rename {own.name}", because=[own])


def outranked_imports(file: File, top: str) -> Iterator[Place]:
    """Those of the project's modules in a folder without `__init__.py`, over which an installed `top` wins."""
    module = module_of(file)
    for alias in _imports_at_top(module):
        path = path_of(module, alias) or alias.name
        folder, own = (LIKELY.module(each, file) if f"{path}.".startswith(f"{top}.") else None for each in (top, path))
        if (
            folder
            and folder.is_folder
            and own
            and own.is_file
            and not re.search(r"sys\.(path|modules)|__path__", file.text)
        ):
            yield module.place(module.parents[alias])


def _is_script(file: File) -> bool:
    tests = (each.test for each in module_of(file).nodes[ast.If]) if "__main__" in file.text else ()
    return any(map(is_main_guard, tests))
