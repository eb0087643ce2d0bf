"""The rules for Python that is found, but on which `langgraph dev` stops."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from deflint.api import WARNING, File, Problem, quote, replace_value, rule
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.defined import decorated_by, function_of
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.imports import likely_roots, module_below
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.scopes import paths_imported_at_top
from deflint_rules.common.requirements import release_of, requires
from deflint_rules.langgraph.analysis.application import is_installable
from deflint_rules.langgraph.analysis.references import CodeName
from deflint_rules.langgraph.analysis.values import makes_a_graph, making_call
from deflint_rules.langgraph.data import LIBRARY, vendor
from deflint_rules.langgraph.definitions.config import Config
from deflint_rules.langgraph.rules.examples import COMPILED, GRAPH, project

_FACTORY = GRAPH + "\n\ndef graph({}):\n    return builder.compile()\n"
_SAVER = "from langgraph.checkpoint.memory import InMemorySaver\n"
_SUFFIXES = {"checkpointer": "Saver", "store": "Store"}


def _graphs(config: Config) -> Iterator[tuple[CodeName, PythonNode]]:
    return ((each, each.value) for each in config.app.references if each.slot.kind == "graph" and each.value)


@rule(
    "langgraph/factory-parameters",
    WARNING,
    on=Config,
    bad=project(code=_FACTORY.format("model, tools=None")),
    good=project(code=_FACTORY.format("config")),
)
def factory_parameters(config: Config) -> Iterator[Problem]:
    """A function that makes a graph has more parameters than the server fills.

    It may have one, for the config, and a second if exactly one of the two is annotated `ServerRuntime`. Parameters
    with defaults count too. Other releases of the server differ, so this is a warning.
    """
    for reference, value in _graphs(config):
        call = call_of(value)
        if function := decorated_by(call) if call and call.word.endswith("contextmanager") else function_of(value):
            runtimes = [_is_runtime(each.annotation) for each in function.parameters]
            if len(runtimes) > 2 or runtimes in ([True, True], [False, False]):
                yield Problem(
                    reference.node,
                    f"{quote(reference.name)} has {len(runtimes)} parameters, which the server cannot fill",
                    'name a function that takes only the config, or the config and a "ServerRuntime"',
                    related=[(function.place, "it is defined here")],
                    because=reference.consulted,
                )


def _is_runtime(annotation: PythonNode | None) -> bool | None:
    """Whether an annotation is `ServerRuntime`, or a union with it. None if that is not known."""
    if annotation is None or annotation.kind == "unknown":
        return None if annotation else False
    return "ServerRuntime" in annotation.name or any(map(_is_runtime, annotation.parameters))


@rule(
    "langgraph/relative-import",
    WARNING,
    on=Config,
    bad={
        **project(graph="./shop/graph.py:graph"),
        "shop/graph.py": "from .parts import graph\n",
        "shop/parts.py": COMPILED,
    },
    good={
        **project(graph="shop.graph:graph"),
        "shop/graph.py": "from .parts import graph\n",
        "shop/parts.py": COMPILED,
    },
    fixable=True,
)
def relative_import(config: Config) -> Iterator[Problem]:
    """A Python file that is named by its path has a relative import.

    Such a file is loaded outside its package, so `langgraph dev` stops at the import. Name it as a module, or import
    by the full name. An import inside a function or a `try` is left alone.
    """
    for reference in config.app.references:
        file = reference.file
        if not file or reference.is_js or not reference.is_path or "__package__" in file.text:
            continue
        depths = ((len(path) - len(path.lstrip(".")), place) for path, place in paths_imported_at_top(file))
        if first := next((each for each in depths if each[0] > (file.name == "__init__.py")), None):
            meant = _as_module(reference, first[0])
            yield Problem(
                reference.node,
                f"{file.name} is loaded outside its package, so its relative import fails",
                (f"write {quote(meant)}, or " if meant else "") + "import by the full name",
                replace_value(reference.node, meant, safe=False) if meant else None,
                [(first[1], "the first such import")],
                because=[file],
            )


def _as_module(reference: CodeName, depth: int) -> str | None:
    """The shortest dotted form in which the file lies at least so many packages deep."""
    file = reference.sought[0]
    folders = file.ancestors()
    for count, root in enumerate(folders):
        words = [*(folder.name for folder in reversed(folders[:count])), file.name.removesuffix(".py")]
        if count >= depth and root in reference.roots and all(map(str.isidentifier, words)) and reference.name:
            return ".".join(words).removesuffix(".__init__") + reference.slot.separator + reference.name
    return None


_BESIDE = {"shop/graph.py": "import hours\n" + COMPILED, "shop/hours.py": "OPENING = 9\n"}


@rule(
    "langgraph/import-path",
    WARNING,
    on=Config,
    bad={**project(graph="./shop/graph.py:graph"), **_BESIDE},
    good={**project(graph="./shop/graph.py:graph", needs='["./shop"]'), **_BESIDE},
)
def import_path(config: Config) -> Iterator[Problem]:
    """A graph imports one of the project's modules from a folder that the server does not search.

    It searches the config's folder and each local dependency, but not the folder of the graph's file. A module below a
    package that gets installed is left alone, and so is code that changes `sys.path`.
    """
    app = config.app
    modules = {each: None for one in app.references if one.file and not one.is_js for each in modules_behind(one.file)}
    if "PYTHONPATH" in config.file.text or any("sys.path" in module.text for module in modules):
        return
    named = (app.folder.join(item.text) for item in config.node["dependencies"].items() if item.text)
    searched, told = [app.folder, *named, *filter(None, [app.uv_root])], set[File]()
    for module in modules:
        for path, place in paths_imported_at_top(module):
            if (root := _unsearched_root(path, module, searched)) and root not in told:
                told.add(root)
                folder = "./" + root.project_path.removeprefix(f"{app.folder.project_path}/")
                message = f"the server does not search the folder that has {quote(path)}"
                help = f'add {quote(folder)} to "dependencies", or import by the path from the config\'s folder'
                yield Problem(place, message, help, because=[config.file])


def _unsearched_root(path: str, importer: File, searched: list[File]) -> File | None:
    """The folder from which alone an absolute import is found, if the server neither searches nor installs it."""
    top = path.partition(".")[0]
    if not top or top in sys.stdlib_module_names or any(module_below(folder, top) for folder in searched):
        return None
    holders = ((root, module_below(root, path)) for root in likely_roots(importer))
    root = next((root for root, own in holders if own and own.is_file and own is not importer), None)
    if root is None or searched[0] not in root.ancestors() or requires(importer, top.lower().replace("_", "-")):
        return None
    is_installed = any(is_installable(each) and 'virtual = "."' not in each.join("uv.lock").text for each in searched)
    return None if is_installed else root


@rule(
    "langgraph/old-library",
    WARNING,
    on=Config,
    bad={**project(), "requirements.txt": "langgraph==0.3.34\n"},
    good={**project('"api_version": "0.2.102"'), "requirements.txt": "langgraph==0.3.34\n"},
)
def old_library(config: Config) -> Iterator[Problem]:
    """The project requires a release of `langgraph` that is older than the server needs.

    An image is built on the newest server unless `api_version` or `base_image` chooses another, and installing then
    fails. A lock file alone is left alone, since the image does not read it.
    """
    app, least = config.app, vendor.LEAST_LIBRARY
    if not app.has_python or any(
        config.node[key].is_set for key in ("api_version", "base_image", "_INTERNAL_docker_tag")
    ):
        return
    release = release_of(config.file, LIBRARY, least)
    is_only_locked = release.files and release.files[0].suffix == ".lock" and not app.uv_root
    if release.is_before(least) and not is_only_locked and app.references:
        message = f"the server needs langgraph {least} or later, but {release.in_use}"
        help = 'upgrade it, or choose an older server with "api_version"'
        yield Problem(app.references[0].node, message, help, because=release.files)


@rule(
    "langgraph/own-persistence",
    WARNING,
    on=Config,
    bad=project(code=_SAVER + GRAPH + "graph = builder.compile(checkpointer=InMemorySaver())\n"),
    good=project(),
)
def own_persistence(config: Config) -> Iterator[Problem]:
    """A graph is compiled with a checkpointer or a store of its own.

    The server supplies both. `langgraph dev` refuses such a graph, and a deployment ignores them. A value that may be
    `None` is left alone.
    """
    for reference, value in _graphs(config):
        call = making_call(value)
        if call is None or not makes_a_graph(call):
            continue
        given = call.bind("checkpointer") if call.word == "compile" else call.node
        made = {key: call_of(given[key]) for key in _SUFFIXES if key in given}
        if own := [key for key, each in made.items() if each and each.word.endswith(_SUFFIXES[key])]:
            yield Problem(
                reference.node,
                f'{quote(reference.name)} has its own {" and ".join(own)}, which "langgraph dev" refuses',
                "leave that out of the graph that the server loads",
                related=[(given[own[0]], "it is given here")],
                because=[*reference.consulted, call.file],
            )
