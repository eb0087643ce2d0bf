"""The rules for Python that is found, but on which `langgraph dev` stops."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from deflint.api import WARNING, Problem, python_module, python_place, quote, replace_value, rule
from deflint_rules.common.python.symbols import Symbol, attribute_path
from deflint_rules.common.python.targets import Finder, Target
from deflint_rules.langgraph.analysis.references import Reference
from deflint_rules.langgraph.analysis.values import function_of, makes_a_graph, making_call
from deflint_rules.langgraph.definitions import Config
from deflint_rules.langgraph.rules.examples import COMPILED, GRAPH, project

_FACTORY = GRAPH + "\n\ndef graph({}):\n    return builder.compile()\n"
_SAVER = "from langgraph.checkpoint.memory import InMemorySaver\n"
_SUFFIXES = {"checkpointer": "Saver", "store": "Store"}


def _graphs(config: Config) -> Iterator[tuple[Reference, Target]]:
    return ((each, each.target) for each in config.app.references if each.slot.kind == "graph" and each.target)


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
    for reference, target in _graphs(config):
        if function := function_of(target.symbol):
            given = function.args
            every = [*given.posonlyargs, *given.args, *filter(None, (given.vararg, given.kwarg)), *given.kwonlyargs]
            runtimes = sum(_is_runtime(each.annotation, target.symbol, reference.finder) for each in every)
            if len(every) > 2 or (len(every) == 2 and runtimes != 1):
                yield Problem(
                    reference.node,
                    f"{quote(reference.name)} has {len(every)} parameters, which the server cannot fill",
                    'name a function that takes only the config, or the config and a "ServerRuntime"',
                    related=[(python_place(target.symbol.files[-1], function), "it is defined here")],
                    because=target.consulted,
                )


def _is_runtime(annotation: ast.expr | None, within: Symbol, finder: Finder) -> bool:
    """By its own words, or by those of the import or alias that it starts with."""
    parts: list[ast.AST] = [annotation] if annotation else []
    head = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    if isinstance(head, ast.Name):
        origin = finder.find(within.files[-1], head.id)
        if origin.symbol.kind == "external":
            return "ServerRuntime" in origin.symbol.name or (head is not annotation and _mentions_runtime(parts))
        parts += filter(None, [origin.statement])
    return _mentions_runtime(parts)


def _mentions_runtime(parts: list[ast.AST]) -> bool:
    words = (value for part in parts for node in ast.walk(part) for _, value in ast.iter_fields(node))
    return any(isinstance(word, str) and "ServerRuntime" in word for word in words)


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
        tree, reach = python_module(file), int(file.name == "__init__.py")
        imports = (each for each in (tree.body if tree else ()) if isinstance(each, ast.ImportFrom))
        if statement := next((each for each in imports if each.level > reach), None):
            meant = _as_module(reference, statement.level)
            yield Problem(
                reference.node,
                f"{file.name} is loaded outside its package, so its relative import fails",
                (f"write {quote(meant)}, or " if meant else "") + "import by the full name",
                replace_value(reference.node, meant, safe=False) if meant else None,
                [(python_place(file, statement), "the first such import")],
                because=[file],
            )


def _as_module(reference: Reference, depth: int) -> str | None:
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
    `None`, such as the result of your own function, is left alone.
    """
    for reference, target in _graphs(config):
        call = making_call(target.symbol)
        if call is None or not makes_a_graph(call):
            continue
        given = {keyword.arg: keyword.value for keyword in call.keywords}
        if call.args and attribute_path(call.func)[-1] == "compile":
            given["checkpointer"] = call.args[0]
        file = target.symbol.files[-1]
        own = [key for key, suffix in _SUFFIXES.items() if _made_by(given.get(key), reference, target).endswith(suffix)]
        if own:
            yield Problem(
                reference.node,
                f'{quote(reference.name)} has its own {" and ".join(own)}, which "langgraph dev" refuses',
                "leave that out of the graph that the server loads",
                related=[(python_place(file, given[own[0]]), "it is given here")],
                because=target.consulted,
            )


def _made_by(value: ast.AST | None, reference: Reference, target: Target) -> str:
    """The name that is called to make a value."""
    if isinstance(value, ast.Name):
        value = making_call(reference.finder.find(target.symbol.files[-1], value.id).symbol)
    return attribute_path(value.func)[-1] if isinstance(value, ast.Call) else ""
