"""The rules for Python that is found, but on which `langgraph dev` stops."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, Problem, quote, replace_value, rule
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.defined import decorated_by, function_of
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.scopes import paths_imported_at_top
from deflint_rules.langgraph.analysis.references import CodeName
from deflint_rules.langgraph.analysis.values import makes_a_graph, making_call
from deflint_rules.langgraph.definitions import Config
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
