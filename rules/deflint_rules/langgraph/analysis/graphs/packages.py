"""The packages that a graph's models need. `langgraph` brings neither LangChain nor any provider."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from deflint.api import Node, Problem
from deflint_rules.common.code import Package
from deflint_rules.common.python.calls import Call
from deflint_rules.common.requirements import requires
from deflint_rules.langgraph.analysis.graphs.models import is_client, named_models, provider_of
from deflint_rules.langgraph.data import vendor
from deflint_rules.langgraph.recognition import configs_near

_BROUGHT_BY = {
    "langchain": ("deepagents", "langchain-community", "copilotkit", "langmem"),
    "langchain-anthropic": ("deepagents", "langmem"),
    "langchain-google-genai": ("deepagents",),
    "langchain-openai": ("langchain-deepseek", "langchain-xai", "langchain-together", "langchain-azure-ai", "langmem"),
}
_Judge = Callable[[Problem, Call], Problem | None]


def _needs(call: Call) -> Iterator[tuple[Node, str]]:
    given, top = named_models(call), call.name.partition(".")[0]
    if (given or is_client(call)) and top.startswith("langchain"):
        yield Node(call.node.document, call.node.path, call.word), top.replace("_", "-")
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
                judged=partial(_judged, package, call, judge),
            )


def _judged(package: str, call: Call, judge: _Judge, problem: Problem) -> Problem | None:
    """A config's `dependencies` are installed too. A provider in one of several branches is the user's to choose."""
    names = (package, package.replace("-", "_"), f"[{package.removeprefix('langchain-')}]")
    is_listed = any(name in config.text for config in configs_near(call.file) for name in names)
    return None if is_listed or not call.runs_with_its_function else judge(problem, call)
