"""The packages that a graph's models need. `langgraph` brings neither LangChain nor any provider."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from deflint.api import Node, Place, Problem
from deflint_rules.common.code import Package
from deflint_rules.common.python.calls import Call, calls_in
from deflint_rules.common.python.scopes import paths_imported_at_top
from deflint_rules.common.requirements import requires
from deflint_rules.langgraph.analysis.graphs.framework import LANGGRAPH
from deflint_rules.langgraph.analysis.graphs.models import is_client, named_models, provider_of
from deflint_rules.langgraph.data import vendor
from deflint_rules.langgraph.recognition import configs_near

_BROUGHT_BY = {
    "langchain": ("deepagents", "langchain-community", "copilotkit", "langmem"),
    "langchain-anthropic": ("deepagents", "langmem"),
    "langchain-google-genai": ("deepagents",),
    "langchain-openai": ("langchain-deepseek", "langchain-xai", "langchain-together", "langchain-azure-ai", "langmem"),
}
_STORES = r"langgraph\.(?:checkpoint|store)\.(sqlite|postgres|redis)\b"
_Judge = Callable[[Problem, Call], Problem | None]


def _needs(call: Call) -> Iterator[tuple[Node, str]]:
    given, top = named_models(call), call.name.partition(".")[0]
    if (given or is_client(call)) and top.startswith("langchain"):
        yield Node(call.node.document, call.node.path, call.word), top.replace("_", "-")
    if given and given["model"].text and top == "langgraph":
        yield Node(call.node.document, call.node.path, call.word), "langchain"
    if given and given["model"].text and "configurable_fields" not in given:
        apart = given["model_provider"]
        provider = apart.text if apart.exists else provider_of(given["model"].text)
        if provider in vendor.CHAT_PACKAGES and given.is_complete:
            yield given["model"], vendor.CHAT_PACKAGES[provider]


def packages_for(calls: Iterable[Call], judge: _Judge) -> Iterator[Package]:
    for call in calls:
        for node, package in _needs(call):
            extra = [f"langchain[{package.removeprefix('langchain-')}]"] if package != "langchain" else []
            yield Package(
                node,
                framework="langgraph" if requires(call.file, "langgraph") else "langchain",
                any_of=[package, *extra, *_BROUGHT_BY.get(package, ())],
                user=call.file,
                judged=partial(_judged, node, package, call, judge),
            )


def checkpointer_packages(module: Node) -> Iterator[Package]:
    """Those of the checkpointers that a module imports, which are not part of `langgraph`."""
    for path, place in paths_imported_at_top(module.file) if re.search(_STORES, module.file.text) else ():
        found = re.match(_STORES, path)
        if found and not (found[1] == "sqlite" and LANGGRAPH.release(module.file).is_before("0.2")):
            package = f"langgraph-checkpoint-{found[1]}"
            judged = partial(_unless_in_config, package, place)
            node = Node(module.document, module.path, path)
            yield Package(node, framework="langgraph", any_of=[package], user=module.file, judged=judged)


def _unless_in_config(package: str, at: Node | Place, problem: Problem) -> Problem | None:
    """A config's `dependencies` are installed too."""
    names = (package, package.replace("-", "_"), f"[{package.removeprefix('langchain-')}]")
    is_listed = any(name in config.text for config in configs_near(at.document.file) for name in names)
    return None if is_listed else problem._replace(at=at)


def _judged(node: Node, package: str, call: Call, judge: _Judge, problem: Problem) -> Problem | None:
    """A provider in one of several branches is the user's to choose."""
    if package == "langchain-google-vertexai" and (node.text or "").startswith("gemini"):
        problem = problem._replace(
            help=f'a bare name means Vertex AI: write "google_genai:{node.text}", or {problem.help}'
        )
    found = _unless_in_config(package, node, problem) if call.runs_with_its_function else None
    found = found and judge(found, call)
    if found and is_client(call) and node.text == call.word:  # One requirement serves all its calls in a module.
        same = (each for each in calls_in(call.file) if each.name == call.name)
        return found._replace(at=next(same, call).place)
    return found
