"""Which edition a file is written for. None means that nothing settles it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from deflint.api import File, Node, near_miss
from deflint_rules.holodeck.data import editions
from deflint_rules.holodeck.data.editions import AUTO, CONFIG_NAMES, CONTRACT, RUNTIME, SYNTAX
from deflint_rules.holodeck.recognition import agents_in, is_agent


def chosen_edition(file: File) -> str | None:
    target = file.options("holodeck").get("target", AUTO)
    return None if target == AUTO else str(target)


def agent_edition(file: File) -> str | None:
    if chosen := chosen_edition(file):
        return chosen
    root = file.read(SYNTAX[RUNTIME]).root
    keys: Collection[object] = root.value if isinstance(root.value, dict) else file.top_keys
    if not keys or _has(keys, "instructions"):
        return RUNTIME
    if _has(keys, "inherit_global") or "providers" in keys:
        return CONTRACT
    marks = [RUNTIME for key in editions.RUNTIME_AGENT_KEYS if key in keys]
    marks += _model_marks(root["model"]) if _has(keys, "model") else [CONTRACT]
    marks += _value_marks((tool["type"] for tool in root["tools"].items()), editions.TOOL_TYPES)
    return _unanimous(marks)


def config_edition(file: File) -> str | None:
    """A config follows the agents beside it, else those below it, else its own marks."""
    if chosen := chosen_edition(file):
        return chosen
    if file.name not in CONFIG_NAMES:
        return _unanimous(config_marks(file))
    if beside := [agent_edition(agent) for agent in agents_in(file.parent)]:
        # Where they differ, it must load in the released runtime.
        followed = RUNTIME if RUNTIME in beside else _unanimous(beside)
    else:
        below = file.project.search("holodeck", below=file.parent)
        followed = _unanimous(agent_edition(other) for other in below if is_agent(other))
    return followed or _unanimous(config_marks(file))


def config_marks(file: File) -> Counter[str]:
    """How many keys and values there are that only one edition knows."""
    root = file.read(SYNTAX[RUNTIME]).root
    marks = Counter(_value_marks((store["provider"] for store in root["vectorstores"].entries()), editions.STORES))
    for entry in root["providers"].entries():
        marks.update(_model_marks(entry))
        if entry.is_mapping and entry.is_complete and not _has([key.key for key in entry.entries()], "name"):
            marks[CONTRACT] += 1
    deployment = root["deployment"]
    return marks + Counter(
        {
            CONTRACT: "type" in deployment,
            RUNTIME: sum(("execution" in root, "target" in deployment, "registry" in deployment)),
        }
    )


def _model_marks(model: Node) -> Iterator[str]:
    yield from _value_marks([model["provider"]], editions.PROVIDERS)
    yield from (edition for edition, keys in editions.OWN_MODEL_KEYS.items() for key in keys if key in model)


def _value_marks(nodes: Iterable[Node], known: Mapping[str, Collection[str]]) -> Iterator[str]:
    return filter(None, (_unanimous(edition for edition in known if node.text in known[edition]) for node in nodes))


def _has(keys: Collection[object], wanted: str) -> bool:
    return wanted in keys or any(near_miss(key, [wanted]) for key in keys)


def _unanimous(marks: Iterable[str | None]) -> str | None:
    found = set(marks) - {None}
    return found.pop() if len(found) == 1 else None
