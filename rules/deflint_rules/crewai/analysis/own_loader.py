"""The agents of a project that loads its file by its own code, with what that code passes on top of each entry."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from deflint.api import File, Node
from deflint_rules.common.agents import unknown_model
from deflint_rules.common.models import vendor_of
from deflint_rules.common.python.values import Context, Values
from deflint_rules.crewai.analysis.agents import Built, Settings, as_written, given_to
from deflint_rules.crewai.analysis.code.modules import PYTHON_PATHS, Scope, literal, module_of
from deflint_rules.crewai.shapes import MODEL_KEYS


def built_by_own_code(file: File, entries: Sequence[Node]) -> Iterator[Built]:
    keys = {str(entry.key) for entry in entries}
    passed: dict[str | None, list[Settings]] = {}
    for named, settings in _agent_calls(file, keys):
        for key in named or [None]:
            passed.setdefault(key, []).append(settings)
    for entry in entries:
        built = _entry(entry)
        ways = [{**built.settings, **settings} for settings in passed.get(str(entry.key)) or passed.get(None, [{}])]
        either = {key: [value for way in ways for value in way.get(key, ())] for way in ways for key in way}
        yield built._replace(settings=either)


def _entry(entry: Node) -> Built:
    """To a project's own loader, a bare name may be a key of its own, such as `fast`."""
    built = as_written(entry)
    for key in MODEL_KEYS:
        if (name := entry[key].text) and "/" not in name and not vendor_of(name):
            built.settings[key] = [unknown_model(entry[key]).node]
    return built


def _agent_calls(file: File, keys: set[str]) -> Iterator[tuple[set[str], Settings]]:
    """Each call of `Agent` near the file: the entries that it names, if any, and what it is given besides."""
    values = Values(PYTHON_PATHS)
    for source in _sources(file):
        for node, context in values.reached_from(source):
            module = module_of(context.file) if isinstance(node, ast.Call) else None
            if module and isinstance(node, ast.Call) and module.origin(node.func) == "crewai.Agent":
                named = _looked_up(node, Scope(context.function or node), module.scope) & keys
                if named or (file.name in source.text and _is_for_any_entry(node)):
                    yield named, _known(node, values, context)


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


def _known(call: ast.Call, values: Values, context: Context) -> Settings:
    """What cannot be worked out may well come from the entry."""
    found = given_to(call, values, context)
    return {key: given for key, given in found.items() if not all(value.is_unknown for value in given)}
