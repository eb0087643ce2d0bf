"""What `Agent`, `Task` and `Crew` make of their arguments. Plain values are judged by the schemas of the files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache

from deflint.api import ERROR, Edit, Fix, Node, Problem, Schema, quote_all
from deflint_rules.common import lax
from deflint_rules.common.python.calls import Call
from deflint_rules.common.python.checks import Takes, keyword_problems, kind_problems, list_of, undeclared_problems
from deflint_rules.common.python.defined import class_called, class_of
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.requirements import allow_for_newer
from deflint_rules.common.shapes import Shape
from deflint_rules.crewai.analysis.code.crews import PythonPiece
from deflint_rules.crewai.analysis.code.kickoffs import KICKOFFS
from deflint_rules.crewai.analysis.code.tool_classes import tool_class_problems
from deflint_rules.crewai.analysis.framework import CLASSES, FRAMEWORK, TABLE, result_of
from deflint_rules.crewai.analysis.releases import (
    by_release,
    is_before,
    names_several_models,
    refused_since,
    release_at,
    several_models,
    unjudged_keys,
)
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENTS, CREW, REQUIRED, TASKS, history
from deflint_rules.crewai.shapes import ENTRY, MODEL_SETTINGS
from deflint_rules.crewai.shapes.crews import CREW_FILE, CREW_MODEL_KEYS, OUTPUT_KEYS

_FOREIGN = ("langchain", "llama_index", "openai.")
_AGENT = Takes(
    "an agent",
    "mapping",
    ["crewai.agents.agent_builder.base_agent.BaseAgent"],
    help="give an Agent itself, not its name",
)
_TASK = Takes("a task", "mapping", [CLASSES[TASKS]], help="give a Task itself, not its name")
_TOOL = Takes(
    "a tool of CrewAI",
    "mapping",
    ["crewai.tools.BaseTool", "crewai_tools.BaseTool"],
    [*_FOREIGN, "crewai.tools.structured_tool.CrewStructuredTool"],
    help="decorate a function with @tool from crewai.tools, or wrap the tool in a subclass of its BaseTool",
)
_MODEL = Takes(
    "a model's name or an LLM",
    "text mapping none",
    ["crewai.BaseLLM"],
    _FOREIGN,
    help='write LLM(model="provider/name"), from crewai',
)
_FUNCTION = Takes("a function", "function class none", None, help="give the function itself")
_GUARDRAIL = Takes("a function or a sentence", "function class text none", None)
_SOURCE = Takes(
    "a knowledge source",
    "mapping",
    ["crewai.knowledge.source.base_knowledge_source.BaseKnowledgeSource"],
    help="build one, such as TextFileKnowledgeSource(file_paths=[...])",
)
_MODEL_KEYS = ("llm", *CREW_MODEL_KEYS)
_CONFIG = Takes("a dict", "mapping none", None, help="give an entry, such as self.agents_config['name']")
_OPTIONAL_LIST = "list tuple set none"
_OBJECTS: dict[str, dict[str, Takes | None]] = {
    AGENTS: {
        "llm": _MODEL._replace(kinds="text mapping none list tuple"),
        **dict.fromkeys(("function_calling_llm", "router_llm"), _MODEL),
        "tools": list_of(_TOOL, _OPTIONAL_LIST),
        "config": _CONFIG,
        "step_callback": _FUNCTION,
        "guardrail": _GUARDRAIL,
        "knowledge_sources": list_of(_SOURCE, _OPTIONAL_LIST),
        **dict.fromkeys(("callbacks", "cache_handler", "executor_class", "state", "skills", "i18n")),
    },
    TASKS: {
        "agent": _AGENT._replace(kinds="mapping none"),
        "context": list_of(_TASK, _OPTIONAL_LIST),
        "tools": list_of(_TOOL, _OPTIONAL_LIST),
        "config": _CONFIG,
        "callback": _FUNCTION,
        "guardrail": _GUARDRAIL,
        "guardrails": _GUARDRAIL._replace(kinds="function class text none list tuple", items=_GUARDRAIL),
        **dict.fromkeys((*OUTPUT_KEYS, "converter_cls", "callbacks")),
    },
    CREW: {
        "agents": list_of(_AGENT),
        "tasks": list_of(_TASK),
        "manager_agent": _AGENT._replace(kinds="mapping none"),
        "process": Takes("a process", "text", None, help="write Process.sequential or Process.hierarchical"),
        **dict.fromkeys((*CREW_MODEL_KEYS, "function_calling_llm"), _MODEL),
        **dict.fromkeys(("step_callback", "task_callback"), _FUNCTION),
        **dict.fromkeys(("before_kickoff_callbacks", "after_kickoff_callbacks"), list_of(_FUNCTION)),
        "knowledge_sources": list_of(_SOURCE, _OPTIONAL_LIST),
        **dict.fromkeys(("inputs", "skills", "knowledge", "trained_agents_file", "config")),
    },
}
"""The keys that take other values in Python than in a file. None leaves one unjudged."""
_KINDS = {"string": "text", "null": "none", "array": "list tuple set", "object": "mapping"}
_NOUNS = {AGENTS: "an agent", TASKS: "a task", CREW: "a crew"} | {
    "string": "text",
    "boolean": "True or False",
    "integer": "a whole number",
    "array": "a list",
}
_HINTS = {
    AGENTS: {
        **dict.fromkeys(MODEL_SETTINGS, "set it on the model: llm=LLM(model=..., ...)"),
        "name": 'remove it; an agent goes by its "role"',
    },
    TASKS: {"callbacks": "callback"},
    CREW: {"inputs": "pass them to kickoff", "llm": "set it on each agent", "description": "remove it"},
}


def _shape(kind: str) -> Mapping[str, Shape]:
    return (CREW_FILE if kind == CREW else ENTRY[kind]).definition


@cache
def _plain_keys(kind: str) -> tuple[Schema, dict[str, Takes]]:
    shapes = {
        key: shape
        for key, shape in _shape(kind)["properties"].items()
        if key not in _OBJECTS[kind] or key in _MODEL_KEYS
    }
    wanted = {}
    for key, shape in shapes.items():
        types = [shape["type"]] if isinstance(shape.get("type"), str) else shape.get("type", ())
        if types and "object" not in types:
            kinds = " ".join(_KINDS.get(each, "text number boolean") for each in types)
            wanted[key] = Takes(_NOUNS.get(types[0], "a number"), kinds)
    return Schema({"properties": shapes}, lax.coerce), wanted


def argument_problems(piece: PythonPiece) -> Iterator[Problem]:
    """Tagged as those of a file's schema are."""
    given, config = piece.call.node, piece.call.node["config"]
    keywords = list(_keyword_problems(piece))
    yield from _as_wrong_calls(piece, keywords) if piece.owner else keywords
    yield from _assigned_problems(piece)
    yield from (problem for tool in given["tools"].items() for problem in tool_class_problems(tool))
    unjudged = {problem.subject for problem in keywords} | unjudged_keys(given, piece.kind)
    for holder in (given, config):
        values = [value for value in holder.entries() if value.key not in unjudged and value.is_certain]
        # A keyword wins over `config=`, unless it is None.
        kept = [value for value in values if value.value is not None] if config.exists else values
        unjudged |= {value.key for value in kept}
        for problem in _value_problems(piece, holder, kept):
            yield allow_for_newer(by_release(problem, given.file), release_at(given.file))


def _keyword_problems(piece: PythonPiece) -> Iterator[Problem]:
    call, kind, given = piece.call, piece.kind, piece.call.node
    config, shape = given["config"], _shape(kind)
    stray = stray_for(given, "config") if any(key not in given for key in REQUIRED[kind]) else None
    is_open = (
        stray or "from_repository" in given or (config.exists and config.value is not None and not config.is_complete)
    )
    for problem in keyword_problems(
        call,
        FRAMEWORK,
        hints={**shape["x-hints"], **shape["x-aliases"], **_HINTS[kind]},
        supplied=None if is_open else [str(entry.key) for entry in config.entries()],
        extras="dropped",
        required=REQUIRED[kind],
    ):
        is_fatal = problem.level is None or (stray and problem.subject == stray.key)
        if is_fatal:
            yield problem._replace(level=ERROR)
        elif problem.meant or given[problem.subject].value not in (False, None):  # Else it is as off as was asked.
            yield problem


def _assigned_problems(piece: PythonPiece) -> Iterator[Problem]:
    call, fields, noun = piece.call, _shape(piece.kind)["properties"], _NOUNS[piece.kind]
    if any(name not in fields for name in piece.set_nearby) and call.word != "__init__":
        for problem in undeclared_problems(call.file, FRAMEWORK, call.name, class_called(call), call.uses, noun):
            if (
                not TABLE.has(f"{call.name}.{problem.subject}", release_at(call.file)).is_known
                or problem.subject in fields
            ):
                yield problem._replace(level=problem.level or ERROR, tag="unknown-key")


def _as_wrong_calls(piece: PythonPiece, problems: list[Problem]) -> Iterator[Problem]:
    """In a crew class, a call that builds nothing is that rule's, since an entry is most likely what it lacks."""
    call, missing = piece.call, [problem.subject for problem in problems if problem.tag == "missing-key"]
    for problem in (problem for problem in problems if problem.tag != "missing-key"):
        if problem.level != ERROR:
            yield problem
            continue
        at = problem.at.given_at if isinstance(problem.at, PythonNode) else problem.at
        at = at.place if isinstance(at, Node) else at._replace(path=(), anchor=None)
        if not problem.subject and "config" in at.text and "config" not in call.node:
            fix = Fix(f"Replace with config={at.text}", [Edit(at, f"config={at.text}")], safe=False)
            problem = problem._replace(help='write "config=" before it', fix=None if 1 in call.node else fix)
        yield problem._replace(at=at, tag="wrong-call")
    if missing:
        message = f"{call.word} is given no {quote_all(key for key in REQUIRED[piece.kind] if key in missing)}"
        help = f'add what is missing, or pass an entry: config=self.{piece.kind}_config["..."]'
        yield Problem(call.given_at, message, help, tag="wrong-call")


def _value_problems(piece: PythonPiece, holder: PythonNode, values: list[PythonNode]) -> Iterator[Problem]:
    schema, plain = _plain_keys(piece.kind)
    sound: dict[object, Node] = {}
    for value in values:
        key = str(value.key)
        takes = plain.get(key) or _OBJECTS[piece.kind].get(key)
        takes = _MODEL if key == "llm" and not several_models(holder) else takes
        if _is_left_alone(piece, key, value):
            continue
        problems = list(kind_problems(holder, {key: takes}, FRAMEWORK)) if takes else []
        is_foreign = any(each.name.startswith(_FOREIGN) for each in value.items() or [value])
        since = history.CHECKS_OBJECTS.get(key) if is_foreign else None
        if key in OUTPUT_KEYS and value.kind == "class" and _is_no_model(value):
            message, help = (
                f"{value.label} must be a subclass of BaseModel",
                "derive the class from pydantic's BaseModel",
            )
            yield Problem(value, message, help, tag="wrong-type")
        problems += _hollow(value, takes) if takes and not problems else ()
        yield from (refused_since(each, piece.call.file, since) if since else each for each in problems)
        is_settings = (
            key in _MODEL_KEYS and value.is_mapping and not is_before(piece.call.file, history.TAKES_MODEL_MAPPING)
        )
        if not problems and (key not in _OBJECTS[piece.kind] or (is_settings and not names_several_models(value))):
            sound[key] = value
    yield from schema.check(Node(holder.document, holder.path, {}).overlay(sound)).problems


def _hollow(value: PythonNode, takes: Takes) -> Iterator[Problem]:
    """A dict stands for an agent or a task only with its keys, and a decorated method's result is no list."""
    item = takes.items or takes
    kind = {_AGENT.noun: AGENTS, _TASK.noun: TASKS}.get(item.noun)
    for one in value.items() or [value] if kind else ():
        if kind and one.is_mapping and one.is_complete and not any(key in one for key in (*REQUIRED[kind], "config")):
            yield Problem(one.written, f"{one.label} must be {item.noun}, not a dict", item.help, tag="wrong-type")
    if kind and takes.items and FRAMEWORK.is_a(result_of(value), CLASSES[kind]):
        yield Problem(value, f"{value.label} must be a list, not {item.noun}", "put it in a list", tag="wrong-type")


def kickoff_problems(crew: Call) -> Iterator[Problem]:
    """For the calls that start a crew, in any module."""
    for use in crew.uses:
        if not (use.call and use.how == "method" and use.is_certain):
            continue
        if use.name in KICKOFFS:
            inputs = {} if "each" in str(use.name) else {"inputs": Takes("a dict", "mapping none", None)}
            found = [
                *keyword_problems(use.call, FRAMEWORK, name=f"{CLASSES[CREW]}.{use.name}"),
                *kind_problems(use.call.bind("inputs"), inputs, FRAMEWORK),
            ]
            yield from filter(None, (FRAMEWORK.judged(each._replace(level=each.level or ERROR), use) for each in found))


def _is_no_model(value: PythonNode) -> bool:
    own, classes = class_of(value), FRAMEWORK.classes_of(value)
    return classes is not None and "pydantic.BaseModel" not in classes and not (own and own.decorators)


def _is_left_alone(piece: PythonPiece, key: str, value: PythonNode) -> bool:
    """Whether the release takes anything there, another rule speaks of the value, or it may iterate as a list."""
    since, takes = history.CHECKS_OBJECTS.get(key), _OBJECTS[piece.kind].get(key)
    is_method = piece.owner and any(
        each.kind == "function" and each.word in piece.owner.code.members for each in value.items() or [value]
    )
    return bool(
        (since and is_before(piece.call.file, since))
        or (key.endswith("callback") and "." in (value.text or ""))
        or (is_method and key in ("agent", "agents", "tasks", "context", "manager_agent"))
        or ((piece.kind, key) == (CREW, "verbose") and type(value.value) is int)
        or piece.is_redefined(key)
        or (key == "config" and not value.value)
        or bool(value.parameters)
        or (
            takes and takes.items and value.kind == "instance" and not FRAMEWORK.is_a(value, *takes.items.classes or ())
        )
    )
