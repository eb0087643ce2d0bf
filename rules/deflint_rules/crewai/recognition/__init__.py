"""Tell CrewAI's files by their own content. A YAML file that fails here is still checked if a class loads it."""

from __future__ import annotations

import re
from collections.abc import Collection

from deflint.api import File, near_miss
from deflint_rules.crewai.data import AGENTS, KINDS, REQUIRED, SYNTAX, TASKS

# A crew's top-level keys name its entries. These describe one agent of some other product.
_SINGLE_AGENT_KEYS = frozenset(("name", "model"))
_DECORATOR = r"(?m)^[ \t]*@(?:\w+\.)*CrewBase\b"
_TEMPLATE_CLASS = rf"{_DECORATOR}\s++class\s++\w*+\{{\{{"
_TEMPLATE_FILES = ("cookiecutter.json", "copier.yml", "copier.yaml")


def holds_crew_class(file: File) -> bool:
    if "CrewBase" not in file.text:
        return False
    from deflint.api import python_module
    from deflint_rules.crewai.analysis.code.classes import crew_classes_in

    return bool(crew_classes_in(file) if python_module(file) else re.search(_DECORATOR, file.text))


def is_python_template(file: File) -> bool:
    from deflint.api import python_module

    has_template_class = "{{" in file.text and re.search(_TEMPLATE_CLASS, file.text) and not python_module(file)
    return bool(has_template_class) or _is_in_template_folder(file)


def _is_in_template_folder(file: File) -> bool:
    templated = (folder for folder in file.ancestors() if "{{" in folder.name) if "{{" in file.path else ()
    return any(up.join(name).is_file for folder in templated for up in folder.ancestors() for name in _TEMPLATE_FILES)


def _is_template(file: File) -> bool:
    """Whether a YAML file is part of a template for projects. A real class that loads it still has it checked."""
    beside = (text for folder in file.ancestors()[:2] for text in folder.derive(_crew_sources))
    return _is_in_template_folder(file) or any(re.search(_TEMPLATE_CLASS, text) for text in beside)


def kind_of(file: File) -> str | None:
    text = file.text
    if file.top_keys >= _SINGLE_AGENT_KEYS and "backstory" not in text:
        return None
    if file.top_keys & set(KINDS) and (kind := file.derive(_kind_of_list)):
        return kind
    if "backstory" in text or "expected_" in text or ("goal" in text and "role" in text) or "task" in file.name:
        return file.derive(_kind_by_content)
    return None


def _kind_of_list(file: File) -> str | None:
    """For `config/agents.yaml` or `config/tasks.yaml` with its entries in a list, in a project that requires CrewAI."""
    from deflint_rules.common.requirements import requires

    kind = file.name.partition(".")[0]
    if kind not in KINDS or file.parent.name != "config" or not requires(file, "crewai"):
        return None
    items = file.read(SYNTAX).root[kind].items()
    return kind if any(key in item for item in items for key in REQUIRED[kind]) and not _is_template(file) else None


def _kind_by_content(file: File) -> str | None:
    document = file.read(SYNTAX)
    data = _sketch(file.text) if document.failed else document.data
    if not isinstance(data, dict) or "apiVersion" in data:
        return None
    entries = [entry for entry in data.values() if isinstance(entry, dict)]
    agents = sum(sum(_has(entry, key) for key in REQUIRED[AGENTS]) >= 2 for entry in entries)
    tasks = sum(_is_task(entry, file) for entry in entries)
    # One such block among many others is a section of some other product's settings.
    if not max(agents, tasks) or max(agents, tasks) * 2 < len(entries) or _is_template(file):
        return None
    return AGENTS if agents >= tasks else TASKS


def _is_task(entry: Collection[object], file: File) -> bool:
    if not _has(entry, "expected_output"):
        # These two keys alone could be a scheduler's.
        return "description" in entry and "agent" in entry and agents_beside(file) is not None
    is_test_case = "input" in entry or "inputs" in entry or "command" in entry
    return "agent" in entry or (not is_test_case and (_has(entry, "description") or "task" in file.name))


def agents_beside(tasks: File) -> File | None:
    """The agents file that goes with a tasks file by its name."""
    file = tasks.parent.join(tasks.name.replace("task", "agent"))
    return file if file is not tasks and file.is_file and kind_of(file) == AGENTS else None


def _has(entry: Collection[object], key: str) -> bool:
    return key in entry or any(near_miss(other, [key]) for other in entry)


def _sketch(text: str) -> dict[int, dict[str, None]]:
    """The keys of each top-level block, in a text that does not parse."""
    entries: dict[int, dict[str, None]] = {}
    block = depth = 0
    for indent, key in re.findall(r"(?m)^([ \t]*+)[\"']?([\w-]++)[\"']?:", text):
        if not indent:
            block, depth = block + 1, 0
        elif block and len(indent) <= (depth := depth or len(indent)) + 1:
            entries.setdefault(block, {})[key] = None
    return entries


def may_affect_a_crew(file: File) -> bool:
    """Whether a named file is worth a search of the project for crews."""
    dialect = file.project.dialect_of(file)
    if file.name.startswith("environment.y"):
        return _may_set_release(file)
    if file.suffix == ".py":
        return "crewai" in file.text or "kickoff" in file.text or ".crew(" in file.text
    if dialect:
        return dialect.name == "crewai"
    if file.suffix not in (".yaml", ".yml", ".json"):
        return file.suffix in (".lock", ".toml", ".txt", ".in", ".cfg", "") and _may_set_release(file)
    if file.suffix != ".json" and ("agents" in file.name or "tasks" in file.name):
        return True
    return any(file.name in text for folder in file.ancestors()[:3] for text in folder.derive(_crew_sources))


def _may_set_release(file: File) -> bool:
    from deflint_rules.common.requirements import may_set_release

    return may_set_release(file, "crewai")


def _crew_sources(folder: File) -> list[str]:
    return [child.text for child in folder.children() if child.suffix == ".py" and "CrewBase" in child.text]
