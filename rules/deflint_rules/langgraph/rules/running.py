"""The rules for how a Python graph or agent is run, and for the names of its models."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, Problem, near_miss, quote, rule, suggest
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.python.calls import Call, call_of, calls_in
from deflint_rules.common.python.defined import function_around
from deflint_rules.common.python.nodes import PythonNode, possible_nodes
from deflint_rules.common.python.running import Runs
from deflint_rules.common.requirements import unless_newer
from deflint_rules.langgraph.analysis.graphs.builder import PARAMETERS
from deflint_rules.langgraph.analysis.graphs.framework import FRAMEWORK, LANGCHAIN, RUNNING, STARTING
from deflint_rules.langgraph.analysis.graphs.models import named_models, provider_of
from deflint_rules.langgraph.analysis.graphs.state import state_of
from deflint_rules.langgraph.data import vendor
from deflint_rules.langgraph.definitions import LangGraphDefinition
from deflint_rules.langgraph.definitions.python import Module, PythonGraph, Runnable
from deflint_rules.langgraph.rules.examples import DESK, desk

_OTHER_NAMES = {"google": "google_genai", "gemini": "google_genai", "azure": "azure_openai", "mistral": "mistralai"}
_WITH_PREFIX = 'write it as "provider:name", such as "ollama:llama3.1"'
_AS_OPENAI = 'name one that it has; for a service that works like OpenAI, write "openai" and give base_url'
_AGENT = 'from langchain.agents import create_agent\n\nagent = create_agent("{}")\n'


@rule("langgraph/invocation", ERROR, on=LangGraphDefinition, bad=desk("builder.compile()", "builder"), good=DESK)
def invocation(definition: LangGraphDefinition) -> Iterator[Problem]:
    """A graph is run in a way that fails at once.

    A builder must be compiled first, and a compiled graph cannot be added to. With a checkpointer, each run needs a
    `thread_id`. A graph with an `async` node needs `ainvoke` or `astream`. The input is a dict of state, and the
    config a dict too.
    """
    found = list(_called_on_data(definition)) if isinstance(definition, Module) else []
    for use in definition.graph.uses if isinstance(definition, PythonGraph) else ():
        if use.call and use.how == "method" and use.name in RUNNING and use.is_certain and use.call.name:
            message = f"a builder has no {quote(use.name)}"
            found.append((Problem(use.call.node, message, "call it on the result of compile()"), use.call))
    for compiled in definition.compiled if isinstance(definition, Runnable) else ():
        for use in (each for each in compiled.uses if each.how == "method" and each.is_certain):
            problem = _bad_call(definition, compiled, str(use.name), use.call) if use.call else None
            found += [(problem, use.call)] if problem and use.call else []
    for problem, call in found:
        yield from filter(None, [FRAMEWORK.judged(problem._replace(level=problem.level or ERROR), call)])


def _called_on_data(module: Module) -> Iterator[tuple[Problem, Call]]:
    for call in (each for each in calls_in(module.file) if each.word in (*STARTING, *PARAMETERS)):
        value = call.receiver  # In LangChain, `{...} | other` is a runnable.
        if value and (value.kind in ("text", "number", "boolean") or value.is_complete):
            help = (
                "remove the comma after the value, which makes it a tuple" if value.kind == "tuple" else "use a graph"
            )
            problem = Problem(call.node, f"{quote(call.word)} is called on {value.noun}", help)
            yield problem._replace(related=[(value, "it is written here")], because=[value.file]), call


def _bad_arguments(definition: LangGraphDefinition, given: PythonNode) -> Problem | None:
    has_keys = not isinstance(definition, PythonGraph) or state_of(definition.graph).takes_a_dict
    wanted = {"input": has_keys, "config": True}
    for value in (*(given[key] for key in wanted if wanted[key]), given["config"]["configurable"]):
        if value.exists and value.kind in ("text", "number", "boolean", "list", "set") and value.value not in ("", []):
            return Problem(value.written, f"{value.label} must be a dict, not {value.noun}", 'write {"key": value}')
    return None


def _bad_call(definition: LangGraphDefinition, compiled: Call, method: str, call: Call) -> Problem | None:
    if method in (*PARAMETERS, "compile", "run") and "hasattr(" not in call.file.text:
        help = 'call "invoke"' if method == "run" else "call it on the builder, before compile()"
        return Problem(call.node, f"a compiled graph has no {quote(method)}", help)
    if method not in STARTING:
        guess = near_miss(method, STARTING) if method.isidentifier() else None
        return guess and Problem(
            call.node, f"a compiled graph has no {quote(method)}", f"did you mean {quote(guess.word)}?"
        )
    given = call.bind("input", "config")
    if problem := _bad_arguments(definition, given):
        return problem
    saver = call_of(compiled.bind("checkpointer" if compiled.word == "compile" else "model")["checkpointer"])
    if saver and saver.word.endswith("Saver") and _lacks_thread(given) and _is_outermost(call):
        help = 'give it config={"configurable": {"thread_id": ...}}'
        return Problem(call.node, 'the graph has a checkpointer, so a run needs a "thread_id"', help)
    if isinstance(definition, PythonGraph) and not method.startswith("a"):
        graph = definition.graph
        waiting = [each for each in state_of(graph).readers if each.function.is_async]
        if reader := max(waiting, key=lambda each: each.node in graph.always_run, default=None):
            message = f"{quote(reader.function.name)} is async, so {quote(method)} cannot run it"
            problem = Problem(call.node, message, f'call "a{method}"', related=[(reader.function.place, "here")])
            return problem if reader.node in graph.always_run else as_warning(problem, "a run may not get there")
    return None


def _lacks_thread(given: PythonNode) -> bool:
    config = given["config"]
    if not given.is_complete or config.kind == "none" or not config.exists:
        return given.is_complete
    holders = [
        config,
        *([config["configurable"]] if config["configurable"].value is not None and "configurable" in config else []),
    ]
    return all(each.is_mapping and each.is_complete and "thread_id" not in each for each in holders)


def _is_outermost(call: Call) -> bool:
    """Whether it is certainly not made in a node or a tool, where the thread is inherited."""
    function = function_around(call)
    return not (function and function.parameters) or call.runs() is Runs.ALWAYS


@rule(
    "langgraph/model",
    ERROR,
    on=LangGraphDefinition,
    bad={"agent.py": _AGENT.format("openai/gpt-6-luna")},
    good={"agent.py": _AGENT.format("openai:gpt-6-luna")},
    fixable=True,
)
def model(definition: LangGraphDefinition) -> Iterator[Problem]:
    """LangChain cannot tell which provider a model's name is for.

    `init_chat_model` and the prebuilt agents take `provider:name`, or a bare name of a family that they know. A slash
    does not do, and Google's providers are `google_genai` and `google_vertexai`. A variable's default is a warning.
    """
    for call in definition.calls if isinstance(definition, Runnable | Module) else ():
        given = named_models(call)
        if given is None or not given.is_complete or "configurable_fields" in given:
            continue
        apart = given["model_provider"]
        written = apart if apart.exists and apart.kind != "none" else given["model"]
        for each in possible_nodes(written):
            problem = _no_provider(each, each.text, is_apart=written is apart) if each.text else None
            if problem and each is not written:
                problem = as_warning(problem, "another may be given") if call.runs_with_its_function else None
            if problem:
                problem = unless_newer(problem, LANGCHAIN.release(call.file), each.text)
                if isinstance(definition, Runnable):
                    yield from filter(None, [definition.judged(problem, call)])
                elif call.runs() is Runs.ALWAYS:  # Any other is left to the graph that it lies behind.
                    yield problem


def _no_provider(at: PythonNode, text: str, *, is_apart: bool) -> Problem | None:
    if text.replace("-", "_").lower() in vendor.CHAT_PACKAGES if is_apart else provider_of(text):
        return None
    prefix, *rest = [text] if is_apart else re.split("[:/]", text, maxsplit=1)
    guess = suggest(prefix.lower(), vendor.CHAT_PACKAGES) if is_apart or rest else None
    meant = prefix.lower() if prefix.lower() in vendor.CHAT_PACKAGES else _OTHER_NAMES.get(prefix.lower())
    meant = meant or (guess and guess.word)
    message = f"LangChain {'has no provider' if is_apart else 'cannot tell the provider of'} {quote(text)}"
    problem = Problem(at, message, _AS_OPENAI if is_apart else _WITH_PREFIX, level=ERROR)
    return did_you_mean(problem, ":".join([meant, *rest]) if meant and (is_apart or rest) else None)
