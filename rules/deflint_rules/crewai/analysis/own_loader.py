"""The agents of a project that loads its file by its own code, with what that code passes on top of each entry."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deflint.api import File, Model, Node, Part
from deflint_rules.common.agents import unknown_model
from deflint_rules.common.models import vendor_of
from deflint_rules.common.python.values import Values
from deflint_rules.crewai.analysis.agents import Built, Settings, as_written, given_to, other_parts
from deflint_rules.crewai.analysis.code.modules import PYTHON_PATHS, Scope, literal, module_of
from deflint_rules.crewai.shapes import MODEL_KEYS


class _Call(NamedTuple):
    callee: str
    names: set[str]
    """The strings that may name its entry."""
    is_for_any_entry: bool
    given: Settings


def built_by_own_code(file: File, entries: Sequence[Node]) -> Iterator[Built]:
    keys = {str(entry.key) for entry in entries}
    calls = [call for call in file.derive(_calls_near) if call.callee == "Agent"]
    unnamed = [call.given for call in calls if call.is_for_any_entry and keys.isdisjoint(call.names)]
    for entry in entries:
        built = _entry(entry)
        passed = [call.given for call in calls if entry.key in call.names] or unnamed or [{}]
        ways = [_on_top(built, given) for given in passed]
        either = {key: [value for way in ways for value in way.get(key, ())] for way in ways for key in way}
        yield built._replace(settings=either)


def parts_of_own_crews(file: File) -> Iterator[Part]:
    return (part for call in file.derive(_calls_near) if call.callee == "Crew" for part in other_parts(call.given))


def _on_top(built: Built, given: Settings) -> Settings:
    """What cannot be worked out may well come from the entry, so the entry's value counts then too."""
    settings = dict(built.settings)
    for key, values in given.items():
        parts = built._replace(settings={key: values}).parts() if key == "llm" else other_parts({key: values})
        is_open = any(isinstance(part, Model) and part.node.is_unknown for part in parts)
        known = [value for value in values if not value.is_unknown]
        settings[key] = [*settings.get(key, ()), *known] if is_open or known != values else values
    return settings


def _entry(entry: Node) -> Built:
    """To a project's own loader, a bare name may be a key of its own, such as `fast`."""
    built = as_written(entry)
    for key in MODEL_KEYS:
        if (name := entry[key].text) and "/" not in name and not vendor_of(name):
            built.settings[key] = [unknown_model(entry[key]).node]
    return built


def _calls_near(file: File) -> list[_Call]:
    values, found = Values(PYTHON_PATHS), []
    for source in _sources(file):
        for node, context in values.reached_from(source):
            module = module_of(context.file) if isinstance(node, ast.Call) else None
            if module and isinstance(node, ast.Call) and (callee := module.from_crewai(node.func)) in ("Agent", "Crew"):
                scope = Scope(context.function) if context.function else module.scope
                is_for_any = file.name in source.text and _is_for_any_entry(node)
                names = _looked_up(node, scope, module.scope)
                found.append(_Call(callee, names, is_for_any, given_to(node, scope, values, context)))
    return found


def _sources(file: File) -> Iterator[File]:
    """The Python of the file's project, less that of projects inside it which have such a file of their own."""
    root = file.parent.parent if file.parent.name.startswith("conf") else file.parent
    for source in file.project.files_with_suffix(".py", below=root, holding={"crewai"}):
        between = (folder for folder in source.ancestors() if len(folder.path) > len(root.path))
        others = (folder.join(path) for folder in between for path in (file.name, f"{file.parent.name}/{file.name}"))
        if "crewai" in source.text and not any(other.is_file and other.real is not file.real for other in others):
            yield source


def _looked_up(call: ast.Call, inner: Scope, outer: Scope) -> set[str]:
    """The strings in its `config`, its `role` and what it spreads, and in the variables that those use."""
    roots = (given.value for given in call.keywords if given.arg in ("config", "role", None))
    used = (outer.value(inner.value(node)) for root in roots for node in ast.walk(root) if isinstance(node, ast.expr))
    return {text for value in used for node in ast.walk(value) if (text := literal(node))}


def _is_for_any_entry(call: ast.Call) -> bool:
    """Whether it takes an entry that is chosen at run time, as in a loop or a helper."""
    roles = (node for given in call.keywords if given.arg == "role" for node in ast.walk(given.value))
    return any(given.arg in ("config", None) for given in call.keywords) or "role" in map(literal, roles)
