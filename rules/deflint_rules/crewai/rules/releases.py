"""Rules about what the project's release of CrewAI no longer wants, or cannot yet do."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Level, Node, Place, Problem, rename_key, rule
from deflint_rules.crewai.analysis.releases import (
    by_release,
    is_before,
    model_mappings,
    release_at,
    worded_guardrail,
)
from deflint_rules.crewai.data import AGENT, AGENTS, JSONC, TASKS, history
from deflint_rules.crewai.definitions import Crew
from deflint_rules.crewai.definitions.base import Subject
from deflint_rules.crewai.definitions.declarations import CrewFile, FlowFile, ProjectTable
from deflint_rules.crewai.rules.examples import bakery

_MAPPING = bakery(baker="  llm:\n    model: gpt-6-luna\n    temperature: 0.2\n")
_OBJECT_KEYS = ("agent", "context", "output_json", "output_pydantic")


@rule(
    "crewai/deprecated-key",
    WARNING,
    on=Subject,
    bad=bakery(bake="  max_retries: 2\n"),
    good=bakery(bake="  guardrail_max_retries: 2\n"),
    fixable=True,
)
def deprecated_key(config: Subject) -> Iterator[Problem]:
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
    on=Subject,
    bad={**_MAPPING, "requirements.txt": "crewai==0.203.2\n"},
    good={**_MAPPING, "requirements.txt": "crewai==1.15.44\n"},
)
def old_release(subject: Subject) -> Iterator[Problem]:
    """A value needs a later CrewAI than the project's lock file or requirement allows.

    A mapping under `llm` needs 1.15.44, a sentence as a task's `guardrail` 0.118, and a model's name 0.114 under
    `function_calling_llm` and 0.60 under `llm`. A task's `agent`, `context` and output class need 0.51.
    JSON crews and flows need 1.15, a `platform:` tool 1.15.22, and a byte order mark in JSON 1.15.44.
    """
    yield from _in_class(subject) if isinstance(subject, Crew) else ()
    for at, what, since, level in _novelties(subject):
        if is_before(subject.file, since):
            is_sure = is_before(subject.file, history.UNEXAMINED_BEFORE.get(since, since))
            message, help = f"{release_at(subject.file)} cannot read {what}", f"move to crewai {since} or later"
            yield by_release(Problem(at, message, help, level=level if is_sure else WARNING), subject.file)


def _novelties(subject: Subject) -> Iterator[tuple[Node | Place, str, str, Level]]:
    """What a declaration uses that came after the first release to read one."""
    if isinstance(subject, CrewFile | FlowFile) and is_before(subject.file, history.MAY_READ_DECLARATIONS):
        yield subject.node, f"a {subject.kind} of this form", history.READS_DECLARATIONS, WARNING
        return
    if isinstance(subject, ProjectTable) and subject.type == AGENT:
        yield subject.table["type"], "a project of one agent", history.RUNS_ONE_AGENT, WARNING
    if subject.declared and subject.node.document.syntax is JSONC and subject.file.has_bom:
        yield subject.node, "JSON that starts with a byte order mark", history.TAKES_BOM, ERROR
    for entry in subject.declared:
        for tool in (tool for tool in entry.node["tools"].items() if (tool.text or "").startswith("platform:")):
            yield tool, 'a "platform:" tool', history.TAKES_PLATFORM_TOOLS, entry.level
    for action in subject.chart.actions if isinstance(subject, FlowFile) else ():
        if action.is_hosted:
            yield action.node["ref"], "an application's action", history.TAKES_APP_ACTIONS, ERROR


def _in_class(crew: Crew) -> Iterator[Problem]:
    if not is_before(crew.file, history.RESOLVES_NAMES):
        for entry in crew.entries(AGENTS):
            for problem in _models(crew, entry):
                yield problem._replace(level=None if crew.is_certain else WARNING)
    for entry, build in crew.built(TASKS):
        for key, problem in _task_values(crew, entry):
            if key not in build.keywords:
                yield problem._replace(level=None if crew.is_straight(TASKS, build) else WARNING)


def _models(crew: Crew, entry: Node) -> Iterator[Problem]:
    """CrewAI looks these up in every entry, whatever Python passes."""
    for node in model_mappings(entry, AGENTS):
        instead = "return an LLM from an @llm method and name that here"
        yield _too_new(crew, node, "a mapping", instead, history.TAKES_MODEL_MAPPING)
    for (key, since), mark in zip(history.TAKES_MODEL_NAMES.items(), ("llm", "agent"), strict=True):
        if entry[key].text and is_before(crew.file, since) and not crew.has(entry[key].text, mark):
            problem = _too_new(crew, entry[key], entry[key].shown, f'pass "{key}=" to Agent in Python', since)
            yield from [problem] if crew.code.shows_all_members else ()


def _task_values(crew: Crew, entry: Node) -> Iterator[tuple[str, Problem]]:
    for node in worded_guardrail(entry, TASKS):
        instead = 'pass a function as "guardrail=" in Python'
        yield "guardrail", _too_new(crew, node, "a sentence", instead, history.TAKES_WORDED_GUARDRAIL)
    for key in _OBJECT_KEYS if is_before(crew.file, history.RESOLVES_NAMES) else ():
        if entry[key].text or entry[key].items():
            yield key, _too_new(crew, entry[key], "a name", f'pass "{key}=" to Task in Python', history.RESOLVES_NAMES)


def _too_new(crew: Crew, node: Node, what: str, instead: str, since: str) -> Problem:
    message = f"{release_at(crew.file)} fails on {what} under {node.label}"
    problem = Problem(node, message, f"{instead}, or move to crewai {since} or later", because=crew.code.files)
    return by_release(problem, crew.file)
