"""Modules that no program of the project loads. What is wrong with one cannot stop an agent."""

from __future__ import annotations

import ast
import re

from deflint.api import File, quote
from deflint_rules.common.python.calls import Call, calls_in
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.imports import is_test, with_importers
from deflint_rules.common.python.resolve import LIKELY
from deflint_rules.common.python.scopes import Loop, dotted, module_of
from deflint_rules.common.requirement_files import MANIFESTS, files_in
from deflint_rules.common.targets import PACKAGES_OF

_FOUND_BY_NAME = ("__main__.py", "main.py", "app.py", "agent.py")
_RUNNABLE = r"(?:Agent|_agent|Crew|Task|Flow|Workflow|Graph|Team|App|Runner)\b"
_STARTS_AGENTS = r"\.(?:kickoff\w*|a?invoke|a?stream|run_(?:async|sync|live))\(|\bRunner\.run|(?m:^)root_agent\b"
_SET_ASIDE = ("legacy", "old", "archive", "archived", "deprecated", "backup", "snippets")
_SAMPLES = ("examples", "templates", "references", "assets")
_NAMING = (".yaml", ".yml", ".json", ".jsonc", ".toml", ".cfg")


def why_unused(file: File) -> str | None:
    """For `as_warning`. This searches the project, so ask it once there is an error."""
    return file.real.derive(_why_unused)


def _why_unused(file: File) -> str | None:
    users = with_importers(file)
    if (aside := next(filter(_is_set_aside, file.ancestors()), None)) and all(
        aside in one.ancestors() for one in users
    ):
        reason = f"nothing outside {quote(aside.name)} imports this module"
    elif all(map(_only_defines, users)) and _has_other_program(users):
        reason = "no program imports this module"
    else:
        return None
    return None if any(map(is_named, users)) else reason


def _is_set_aside(folder: File) -> bool:
    """Whether it holds old code, or pieces for a reader to copy."""
    is_in_skill = folder.name in _SAMPLES and folder.parent.join("SKILL.md").is_file
    return folder.path != folder.project.root and (folder.name.strip("._").lower() in _SET_ASIDE or is_in_skill)


def _has_other_program(files: list[File]) -> bool:
    """In a library, or a project without its script, the callers lie elsewhere."""
    own = {each for file in files for each in modules_behind(file)}
    others = (each for each in files[0].project.files_with_suffix(".py", below=_top_of(files[0])) if each not in own)
    return any(re.search(_STARTS_AGENTS, each.text) and not is_test(each) for each in others)


def _top_of(file: File) -> File | None:
    """The folder of its own project, in a repository that may hold several."""
    folders = file.ancestors()
    return next((folder for folder in folders if folder.derive(files_in)), folders[-1] if folders else None)


def _only_defines(file: File) -> bool:
    """Whether it is no script: it starts nothing, makes no agent, and registers no handler."""
    module = module_of(file)
    has_steps = any(isinstance(each, ast.If | ast.With | Loop) for each in module.tree.body)
    if has_steps or file.name in _FOUND_BY_NAME or is_test(file) or module.document.failed:
        return False
    if file.name == "__init__.py" and _is_loaded_unasked(file):
        return False
    decorators = {each for function in module.tree.body for each in getattr(function, "decorator_list", ())}
    return all(
        "." not in dotted(getattr(call.at, "func", call.at)) if call.at in decorators else _is_set_up(call)
        for call in calls_in(file)
        if call.frame.scope is module.top
    )


def _is_loaded_unasked(init: File) -> bool:
    """Whether a framework looks for an agent in a package, or a module in it is run, which imports it first."""
    inside = (each for each in init.project.files_with_suffix(".py", below=init.parent) if each.name != init.name)
    is_wanted = re.search(r"\b(?:root_agent|app)\b", init.text) or init.parent.join("root_agent.yaml").is_file
    return bool(is_wanted) or any(not _only_defines(each) or is_named(each) for each in inside)


def _is_set_up(call: Call) -> bool:
    """Whether a call only prepares a module, as `load_dotenv()` and `get_logger()` do."""
    top, _, rest = call.name.partition(".")
    if call.callee.kind != "external" or not top or LIKELY.module(top, call.file):
        return bool(re.search("(?i)logg|settings|config", call.word))
    return not (top in PACKAGES_OF and re.search(_RUNNABLE, rest))


def is_named(file: File) -> bool:
    """Whether a definition or a manifest may name it, as `tools.py`, `tools.find`, `tools:find` or `custom:tools`."""
    stem = re.escape(word := file.parent.name if file.name == "__init__.py" else file.name.removesuffix(".py"))
    pattern = re.compile(rf"(?m)^[^#\n]*?(?:(?<![\w-]){stem}[.:]\w|:{stem}\b)")
    holders = (each for each in file.project.files_with_suffix(*_NAMING, holding=[word]) if pattern.search(each.text))
    near = (each for each in holders if each.parent in file.ancestors() or _top_of(file) in each.ancestors())
    return any(each.name in MANIFESTS or file.project.dialect_of(each) for each in near)
