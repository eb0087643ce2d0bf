"""Rules about what the project's release of CrewAI no longer wants, or cannot yet do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Level, Model, Node, Place, Problem, rename_key, rule
from deflint_rules.common.models import vendor_of
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs
from deflint_rules.crewai.analysis.releases import (
    by_release,
    is_before,
    model_mappings,
    release_at,
    worded_guardrail,
)
from deflint_rules.crewai.data import AGENT, AGENTS, JSONC, TASKS, history
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.declarations import CrewFile, FlowFile, ProjectTable
from deflint_rules.crewai.definitions.python import ClassDefinition
from deflint_rules.crewai.rules.examples import bakery

_MAPPING = bakery(baker="  llm:\n    model: gpt-6-luna\n    temperature: 0.2\n")
_OBJECT_KEYS = ("agent", "context", "output_json", "output_pydantic")


@rule(
    "crewai/deprecated-key",
    WARNING,
    on=CrewDefinition,
    bad=bakery(bake="  max_retries: 2\n"),
    good=bakery(bake="  guardrail_max_retries: 2\n"),
    fixable=True,
)
def deprecated_key(config: CrewDefinition) -> Iterator[Problem]:
    """A key is deprecated in the release that the project uses.

    It still loads, but a later release of CrewAI will drop it without a word, as it does every unknown key.
    """
    for use in config.uses:
        for key, (since, help) in history.DEPRECATIONS[use.kind].items():
            node = use.entry[key]
            if not node.exists or config.validation.is_faulty(node) or config.is_read_by_python(use, key):
                continue
            if not is_before(config.file, since):
                is_renamed = key == "max_retries" and node.is_set
                fix = rename_key(node, "guardrail_max_retries", safe=True) if is_renamed else None
                yield by_release(Problem(node.key_place, f"{node.label} is deprecated", help, fix), config.file)


@rule(
    "crewai/old-release",
    ERROR,
    on=CrewDefinition,
    bad={**_MAPPING, "requirements.txt": "crewai==0.203.2\n"},
    good={**_MAPPING, "requirements.txt": "crewai==1.15.44\n"},
)
def old_release(definition: CrewDefinition) -> Iterator[Problem]:
    """A value needs a later CrewAI than the project's lock file or requirement allows.

    A mapping under `llm` needs 1.15.44, a sentence as a task's `guardrail` 0.118, and a model's name 0.114 under
    `function_calling_llm` and 0.60 under `llm`. A task's `agent`, `context` and output class need 0.51.
    JSON crews and flows need 1.15, a `platform:` tool 1.15.22, and a byte order mark in JSON 1.15.44.
    From 0.60 until 1.0, a model outside the best-known families needs its provider in front: a warning.
    """
    yield from _in_class(definition.owner) if isinstance(definition, ClassDefinition) else ()
    yield from _without_provider(definition)
    for at, what, since, level in _novelties(definition):
        if is_before(definition.file, since):
            is_sure = is_before(definition.file, history.UNEXAMINED_BEFORE.get(since, since))
            message, help = f"{release_at(definition.file)} cannot read {what}", f"move to crewai {since} or later"
            yield by_release(Problem(at, message, help, level=level if is_sure else WARNING), definition.file)


def _without_provider(definition: CrewDefinition) -> Iterator[Problem]:
    """From 0.60 until 1.0 a model's name goes to LiteLLM, which knows only a few families without their provider."""
    file = definition.file
    for model in definition.parts_of(Model):
        is_bare = re.fullmatch(r"(?!command|gpt-|ft:)[\w:-]+(?:\.\d[\w:.-]*)?", model.text) and not vendor_of(
            model.text
        )
        is_routed = is_bare and not (model.provider or model.exempt_from)
        if is_routed and is_before(file, history.DROPS_LITELLM) and not is_before(file, history.USES_LITELLM):
            message = f"{release_at(file)} cannot tell the provider of {model.node.shown}"
            help = f'put it in front, as in "openai/{model.text}" for a server that speaks OpenAI\'s protocol'
            yield by_release(Problem(model.node, message, help, level=WARNING), file)


def _novelties(definition: CrewDefinition) -> Iterator[tuple[Node | Place, str, str, Level]]:
    """What a declaration uses that came after the first release to read one."""
    if isinstance(definition, CrewFile | FlowFile) and is_before(definition.file, history.MAY_READ_DECLARATIONS):
        yield definition.node, f"a {definition.kind} of this form", history.READS_DECLARATIONS, WARNING
        return
    if isinstance(definition, ProjectTable) and definition.type == AGENT:
        yield definition.table["type"], "a project of one agent", history.RUNS_ONE_AGENT, WARNING
    if definition.declared and definition.node.document.syntax is JSONC and definition.file.has_bom:
        yield definition.node, "JSON that starts with a byte order mark", history.TAKES_BOM, ERROR
    for entry in definition.declared:
        for tool in (tool for tool in entry.node["tools"].items() if (tool.text or "").startswith("platform:")):
            yield tool, 'a "platform:" tool', history.TAKES_PLATFORM_TOOLS, entry.level
    for action in definition.chart.actions if isinstance(definition, FlowFile) else ():
        if action.is_hosted:
            yield action.node["ref"], "an application's action", history.TAKES_APP_ACTIONS, ERROR


def _in_class(crew: ClassWithConfigs) -> Iterator[Problem]:
    if not is_before(crew.file, history.RESOLVES_NAMES):
        for entry in crew.entries(AGENTS):
            for problem in _models(crew, entry):
                yield problem._replace(level=None if crew.is_certain else WARNING)
    for entry, build in crew.built(TASKS):
        for key, problem in _task_values(crew, entry):
            if key not in build.keywords:
                yield problem._replace(level=None if crew.is_straight(TASKS, build) else WARNING)


def _models(crew: ClassWithConfigs, entry: Node) -> Iterator[Problem]:
    """CrewAI looks these up in every entry, whatever Python passes."""
    for node in model_mappings(entry, AGENTS):
        instead = "return an LLM from an @llm method and name that here"
        yield _too_new(crew, node, "a mapping", instead, history.TAKES_MODEL_MAPPING)
    for (key, since), decorator in zip(history.TAKES_MODEL_NAMES.items(), ("llm", "agent"), strict=True):
        if entry[key].text and is_before(crew.file, since) and not crew.code.has(entry[key].text, decorator):
            problem = _too_new(crew, entry[key], entry[key].shown, f'pass "{key}=" to Agent in Python', since)
            yield from [problem] if crew.code.shows_all_members else ()


def _task_values(crew: ClassWithConfigs, entry: Node) -> Iterator[tuple[str, Problem]]:
    for node in worded_guardrail(entry, TASKS):
        instead = 'pass a function as "guardrail=" in Python'
        yield "guardrail", _too_new(crew, node, "a sentence", instead, history.TAKES_WORDED_GUARDRAIL)
    for key in _OBJECT_KEYS if is_before(crew.file, history.RESOLVES_NAMES) else ():
        if entry[key].text or entry[key].items():
            yield key, _too_new(crew, entry[key], "a name", f'pass "{key}=" to Task in Python', history.RESOLVES_NAMES)


def _too_new(crew: ClassWithConfigs, node: Node, what: str, instead: str, since: str) -> Problem:
    message = f"{release_at(crew.file)} fails on {what} under {node.label}"
    problem = Problem(node, message, f"{instead}, or move to crewai {since} or later", because=crew.code.files)
    return by_release(problem, crew.file)
