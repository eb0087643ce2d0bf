"""What the release that a project uses makes of an entry, where that differs from the newest."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, File, Node, Problem, quote
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.models import vendor_of
from deflint_rules.common.python.offered import doubt_about
from deflint_rules.common.python.releases import Answer, Presence
from deflint_rules.common.requirements import Release, allow_for_newer, release_of
from deflint_rules.crewai.data import AGENTS, TASKS, history
from deflint_rules.crewai.shapes import MODEL_KEYS, MODEL_SETTINGS


def release_at(file: File) -> Release:
    return file.derive(_release)


def _release(file: File) -> Release:
    return release_of(file, "crewai", history.NEWEST)


def is_before(file: File, release: str) -> bool:
    return release_at(file).is_before(release)


def by_release(problem: Problem, file: File) -> Problem:
    """For a problem that another release would not have, so that naming the lock or the requirement reports it."""
    return problem._replace(because=(*problem.because, *release_at(file).files))


def refused_since(problem: Problem, file: File, since: str) -> Problem:
    """For what worked before some release. It is a warning unless the project is seen to use a later one."""
    doubt = (
        doubt_about(Answer(Presence.ABSENT, last=since), release_at(file)) if not release_at(file).is_newer else None
    )
    return by_release(as_warning(problem, doubt) if doubt else problem, file)


def _too_early(entry: Node, since: dict[str, str]) -> list[str]:
    keys = entry.value if isinstance(entry.value, dict) else ()
    return [key for key in keys if key in since and is_before(entry.file, since[key])]


def dropped_keys(entry: Node, kind: str) -> list[str]:
    return _too_early(entry, history.FIRST_RELEASE[kind])


def unjudged_keys(entry: Node, kind: str) -> frozenset[str]:
    """The keys of which our schemas and rules say nothing that holds for the release in use."""
    refused = [*model_mappings(entry, kind), *worded_guardrail(entry, kind)]
    other = (*dropped_keys(entry, kind), *_too_early(entry, history.CHECKED_SINCE[kind]))
    return frozenset((*other, *(str(node.key) for node in refused)))


def names_several_models(value: Node) -> bool:
    """As a list, or as a mapping from each model to a note on when to use it."""
    keys = [str(entry.key) for entry in value.entries()]
    return value.is_list or (bool(keys) and all("/" in key or vendor_of(key) for key in keys))


def several_models(entry: Node) -> Node | None:
    """An agent's `llm`, if it names several and the release takes that."""
    is_taken = names_several_models(entry["llm"]) and not is_before(entry.file, history.MAY_TAKE_SEVERAL_MODELS)
    return entry["llm"] if is_taken else None


def model_mappings(entry: Node, kind: str) -> list[Node]:
    """Those on which the release crashes while it resolves names."""
    found = [entry[key] for key in MODEL_KEYS if kind == AGENTS and entry[key].is_mapping and entry[key].value]
    return found if found and is_before(entry.file, history.MAY_TAKE_MODEL_MAPPING) else []


def worded_guardrail(entry: Node, kind: str) -> list[Node]:
    """A task's sentence, if the release wants a function there."""
    node = entry["guardrail"]
    is_early = kind == TASKS and node.text is not None and is_before(entry.file, history.TAKES_WORDED_GUARDRAIL)
    return [node] if is_early and "guardrail" not in dropped_keys(entry, kind) else []


def dropped_key_problems(entry: Node, kind: str) -> Iterator[Problem]:
    for key in dropped_keys(entry, kind):
        message = f"{quote(key)} has no effect in {release_at(entry.file)}"
        instead = 'write "max_retries"' if (kind, key) == (TASKS, "guardrail_max_retries") else "remove it"
        help = f"{instead}, or move to crewai {history.FIRST_RELEASE[kind][key]} or later"
        yield Problem(entry[key].key_place, message, help, level=WARNING, tag="unknown-key", subject=key)


def for_release(problem: Problem, entry: Node, kind: str, key: object) -> Problem:
    """A problem at or below one key of an entry, as it stands in the release in use."""
    file = entry.file
    if key in history.FIRST_RELEASE[kind] or key in (*history.CHECKED_SINCE[kind], "output_file", "llm"):
        problem = by_release(problem, file)
    elif kind == AGENTS and key in MODEL_SETTINGS and is_before(file, history.TAKES_MODEL_MAPPING):
        problem = problem._replace(help='set it on the LLM that an @llm method returns, and name that method in "llm"')
    return allow_for_newer(problem, release_at(file))
