"""The rules for whether a `where:name` leads anywhere."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from deflint.api import (
    ERROR,
    WARNING,
    File,
    Problem,
    near_miss,
    quote,
    quote_all,
    replace_value,
    rule,
    suggest,
)
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.imports import is_test
from deflint_rules.common.python.scopes import module_of
from deflint_rules.common.references import similar_path
from deflint_rules.langgraph.advice import by_release
from deflint_rules.langgraph.analysis.application import Application
from deflint_rules.langgraph.analysis.references import CodeName, is_js
from deflint_rules.langgraph.analysis.values import misfit
from deflint_rules.langgraph.data import vendor
from deflint_rules.langgraph.definitions.config import Config
from deflint_rules.langgraph.rules.examples import COMPILED, GRAPH, project

_MAX_LISTED = 6
_MAKES_A_GRAPH = r"\b(StateGraph|create_?([Rr]eact_?|[Dd]eep_?)?[Aa]gent)\("


def _judged(config: Config, problems: Iterable[Problem | None]) -> Iterator[Problem]:
    """An old release ignores some of the keys that name code."""
    for problem in filter(None, problems):
        yield by_release(problem, config.app, str(problem.at.path[0]))


def _rewritten(problem: Problem, reference: CodeName, text: str, *, safe: bool = False) -> Problem:
    help = f"write {quote(text)}" if safe else f"did you mean {quote(text)}?"
    return problem._replace(help=help, fix=replace_value(reference.node, text, safe=safe))


def _with_name(problem: Problem, reference: CodeName) -> Problem:
    """The problem with the name that is likely meant: a slip, else the only one of the right kind."""
    fitting = reference.fitting_names
    slip = suggest(reference.name, fitting) or near_miss(reference.name, reference.possible_names)
    meant = slip.word if slip else fitting[0] if len(fitting) == 1 else None
    if meant:
        separator = reference.separator or (":" if reference.is_path else reference.slot.separator)
        return _rewritten(problem, reference, f"{reference.where}{separator}{meant}")
    return problem._replace(help=f"it has {quote_all(fitting[:_MAX_LISTED], 'and')}") if fitting else problem


@rule("langgraph/reference", ERROR, on=Config, bad=project(graph="agent.py:graph"), good=project(), fixable=True)
def reference_form(config: Config) -> Iterator[Problem]:
    """A reference to code is not written as its loader reads it.

    The form is `./file.py:name` or `package.module:name`. A graph's path without a `/` is read as a module, so
    `agent.py:graph` fails. A checkpointer or store in a module is `package.module.name`. A form that only
    `langgraph dev` or only `langgraph build` takes is a warning.
    """
    return _judged(config, (_form_of_where(each) or _form_of_name(each) for each in config.app.references))


def _form_of_where(reference: CodeName) -> Problem | None:
    node, where, kind = reference.node, reference.where, reference.slot.kind
    if kind == "priority" and is_js(where):
        return Problem(node, "a priority callback must be Python", "write it in a Python file")
    if not reference.separator:
        return None
    if not reference.sought and not (reference.is_path and where):
        return Problem(node, f"{node.shown} starts with no file or module", 'write it as "./file.py:name"')
    if "\\" in where:
        problem = Problem(node, f"{node.shown} has backslashes, which work only on Windows", level=WARNING)
        path = where.replace("\\", "/")
        return _rewritten(problem, reference, f"{path}:{reference.name}", safe=True)
    if reference.is_path and not reference.is_read_as_file:
        problem = Problem(node, f'{quote(where)} has no "/", so it is read as a module')
        path = where if reference.file else where.removesuffix(".py").replace(".", "/") + ".py"
        return _rewritten(problem, reference, f"./{path}:{reference.name}", safe=reference.file is not None)
    if not reference.is_path and reference.separator != reference.slot.separator:
        problem = Problem(node, f'a {kind} in a module is named with a "." in place of the ":"')
        return _rewritten(problem, reference, f"{where}.{reference.name}", safe=True)
    return None


def _form_of_name(reference: CodeName) -> Problem | None:
    node, is_graph = reference.node, reference.slot.kind == "graph"
    if reference.name or (reference.is_js and reference.separator):
        return None
    problem = Problem(node, f"{node.shown} names nothing inside the file", 'write it as "./file.py:name"')
    if reference.is_js and not is_graph:
        problem = problem._replace(message=f'{node.shown} has no ":name", which the Python CLI needs', level=WARNING)
        return _rewritten(problem, reference, f"{reference.where}:default") if reference.where else problem
    if is_graph and reference.separator:
        problem = problem._replace(message=f'{problem.message}, which "langgraph build" refuses', level=WARNING)
    return _with_name(problem, reference)


@rule(
    "langgraph/missing-file",
    ERROR,
    on=Config,
    bad=project(graph="./agents.py:graph"),
    good=project(),
    error_type="file_not_found",
    fixable=True,
)
def missing_file(config: Config) -> Iterator[Problem]:
    """The file or module that a reference names does not exist, or the one from which that imports the name.

    Paths start from the config's folder. Compiled JavaScript under a folder such as `dist` is taken on trust. So is
    a module, which may be installed, unless it belongs to one of the project's packages or is a slip for one.
    """
    well_formed = (each for each in config.app.references if each.sought and not each.file and each.separator)
    wanted = (each for each in well_formed if "\\" in each.where or not _form_of_where(each))
    yield from _judged(config, (_no_file(each, config.app) if each.is_path else _no_module(each) for each in wanted))
    yield from _judged(config, map(_no_source, config.app.references))


def _no_source(reference: CodeName) -> Problem | None:
    if not ((lookup := reference.lookup) and lookup.lost):
        return None
    source = lookup.lost[0].project_path
    message = f"{lookup.file.name} takes {quote(reference.name or 'default')} from {source}, which does not exist"
    return Problem(reference.node, message, "correct the import, or add that file", because=lookup.consulted)


def _no_file(reference: CodeName, app: Application) -> Problem | None:
    node, folder, file = reference.node, reference.folder, reference.sought[0]
    path = reference.where.replace("\\", "/")
    if reference.is_generated or file.is_outside:
        return None
    if file.is_file:
        return Problem(node, f"{quote(path)} is not a Python file", 'put the code in a file that ends in ".py"')
    base = "the project root" if folder.project_path == "." else quote(folder.project_path)
    message = f"{quote(path)} is a folder, not a file" if file.is_folder else f"the file {quote(path)} does not exist"
    problem = Problem(node, message, f"paths here start from {base}", because=[file])
    if file.is_ignored and file.is_absent:
        return problem._replace(help="it is in .gitignore, so it must be made before the server starts", level=WARNING)
    above = next((above for above in folder.ancestors() if above.join(path).is_file), None)
    meant = similar_path(folder, path)
    if not (meant and folder.join(meant).is_file and (meant.endswith(".py") or is_js(meant))):
        meant = _relative(above.join(path), folder) if above else _moved_to(file, folder, reference.name)
    if meant:
        return _rewritten(problem, reference, f"{meant}:{reference.name}")
    unused = _unused_graph_files(reference, app) if reference.slot.kind == "graph" else []
    listed = quote_all([_relative(each, folder) for each in unused[:_MAX_LISTED]], "and")
    return problem._replace(help=f"{problem.help}; no entry uses the graph in {listed}") if unused else problem


def _unused_graph_files(reference: CodeName, app: Application) -> list[File]:
    """The files in the reference's language that make a graph, and that no other reference leads to."""
    used = {each for file in app.consulted for each in (modules_behind(file) if file.suffix == ".py" else [file])}
    files = (file for file in reference.folder.derive(_code_below) if is_js(file.name) == reference.is_js)
    return [file for file in files if file not in used and not is_test(file) and re.search(_MAKES_A_GRAPH, file.text)]


def _relative(file: File, folder: File) -> str:
    path = posixpath.relpath(f"/{file.project_path}", f"/{folder.project_path}")
    return path if path.startswith("../") else f"./{path}"


def _moved_to(file: File, folder: File, name: str) -> str | None:
    """The only other file below the folder that is called the same and mentions the name."""
    found = [other for other in folder.derive(_code_below) if other.name == file.name]
    found = [other for other in found if re.search(rf"\b{re.escape(name)}\b", other.text)]
    return _relative(found[0], folder) if len(found) == 1 else None


def _code_below(folder: File) -> list[File]:
    return folder.project.files_with_suffix(".py", *vendor.JS_SUFFIXES, below=folder)


def _no_module(reference: CodeName) -> Problem | None:
    node, where, package = reference.node, reference.where, reference.package
    stem = where.replace(".", "/")
    if any(root.join(stem).is_folder for root in reference.roots) and not package:
        return None
    guesses = (similar_path(root, stem + ending) for ending in (".py", "/__init__.py") for root in reference.roots)
    meant = next((path for path in guesses if path and path.endswith(".py")), "")
    meant = meant.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    problem = Problem(node, f"the project has no module {quote(where)}", because=reference.sought)
    if package is None or _may_supply(package, reference):
        problem = problem._replace(message=f"{problem.message}, so it must be installed", level=WARNING)
        if not meant:
            return None
    problem = problem._replace(help=f"add {stem}.py, or name the module that has the code")
    return _rewritten(problem, reference, f"{meant}{reference.separator}{reference.name}") if meant else problem


def _may_supply(package: File, reference: CodeName) -> bool:
    """Whether a package may have the module although its source is not there."""
    source, stem = package.join("__init__.py"), reference.where.rpartition(".")[2]
    is_compiled = any(child.name.startswith(f"{stem}.") for child in package.children())
    is_open = module_of(source).is_dynamic or "__path__" in source.text
    return is_open or is_compiled or any(file.is_ignored and package in file.ancestors() for file in reference.sought)


@rule(
    "langgraph/missing-name",
    ERROR,
    on=Config,
    bad=project(code=GRAPH + "workflow = builder.compile()\n"),
    good=project(),
    fixable=True,
)
def missing_name(config: Config) -> Iterator[Problem]:
    """The file that a reference names does not define, or does not export, that name.

    The code is parsed, never run. Imports and re-exports are followed through the project. A name that is set only
    inside a function or under `if __name__ == "__main__":` does not count.
    """
    return _judged(config, map(_no_name, config.app.references))


def _no_name(reference: CodeName) -> Problem | None:
    node, file, lookup = reference.node, reference.file, reference.lookup
    if not (file and lookup and lookup.is_absent):
        return None
    lacks, name = "exports no" if reference.is_js else "defines no", quote(lookup.name)
    problem = Problem(node, f"{file.name} {lacks} {name}", because=lookup.consulted)
    if lookup.file is not file:
        message = f"{file.name} takes {name} from {lookup.file.project_path}, which {lacks} such name"
        return problem._replace(message=message, help="correct the import, or define it there")
    if "." in lookup.name:
        return _with_name(problem._replace(help="a name has no dots: bind the value to a top-level name"), reference)
    help = "export it there" if reference.is_js else "define it at the top level of that file"
    written = {} if reference.is_js else module_of(file).top.bindings
    if lookup.name in written:
        return problem._replace(message=f"{problem.message} when it is imported", help=f"{help}, outside any guard")
    if "__getattr__" in written:
        return problem._replace(
            help=f'the server does not call "__getattr__": to be lazy, write "def {lookup.name}():"'
        )
    return _with_name(problem._replace(help=help), reference)


@rule(
    "langgraph/wrong-kind",
    ERROR,
    on=Config,
    bad=project(graph="./agent.py:NAME", code=COMPILED + 'NAME = "shop"\n'),
    good=project(),
    fixable=True,
)
def wrong_kind(config: Config) -> Iterator[Problem]:
    """A reference names something in Python that its key cannot take.

    Plain data is never a graph, and `auth.path` and `http.app` need the object, not a function that makes or uses it.
    A value that only running the code would tell is taken on trust.
    """
    return _judged(config, map(_misfit, config.app.references))


def _misfit(reference: CodeName) -> Problem | None:
    symbol = reference.symbol
    if not (symbol and (found := misfit(symbol, reference.slot))):
        return None
    message = f"{quote(reference.name)} is {found}, not {reference.slot.wanted}"
    related = [(symbol.place, "it is defined here")] if symbol.place else []
    problem = Problem(
        reference.node, message, f"name {reference.slot.wanted}", related=related, because=symbol.consulted
    )
    return _with_name(problem, reference)
