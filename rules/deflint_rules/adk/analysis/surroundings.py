"""What the project's scripts and set-up files say about how an agent is started. They are searched as text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from deflint.api import File, Project
from deflint_rules.adk.data.vocabulary import ROOT_NAME
from deflint_rules.common.graphs import reachable

_SET_UP_SUFFIXES = ("", ".sh", ".ps1", ".bat", ".toml", ".cfg", ".ini", ".md", ".yaml", ".yml", ".example", ".json")
_PORTS = {"pom.xml": "Java", "build.gradle": "Java", "build.gradle.kts": "Java", "go.mod": "Go"}
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "environment.yml")


def _kept(files: Iterable[File]) -> list[File]:
    """Less those that are on one machine only."""
    return [file for file in files if file.is_file and not file.is_ignored]


def _scripts_in(folder: File) -> list[File]:
    return _kept(file for file in folder.children() if file.suffix == ".py")


def _with_ancestors(folder: File) -> list[File]:
    return [folder, *folder.ancestors()]


def _yaml_names(script: File) -> set[str]:
    return set(re.findall(r"(?<![\w.-])[\w.-]+\.ya?ml\b", script.text))


def _loads_with_adk(script: File) -> bool:
    text = script.text
    is_adks = "adk" in text and "def from_config" not in text
    return "config_agent_utils" in text or (is_adks and ".from_config(" in text)


def _names_loaded_in(folder: File) -> set[str]:
    return {name for script in folder.derive(_scripts_in) if _loads_with_adk(script) for name in _yaml_names(script)}


def is_loaded_nearby(file: File) -> bool:
    """Whether a script beside or above the file hands it to ADK's `from_config`."""
    return any(file.name in folder.derive(_names_loaded_in) for folder in file.ancestors())


def _scripts_by_yaml_name(project: Project) -> dict[str, list[File]]:
    index: dict[str, list[File]] = {}
    for script in project.files_with_suffix(".py", holding=(".yaml", ".yml")):
        if ".yaml" in script.text or ".yml" in script.text:
            for name in _yaml_names(script):
                index.setdefault(name, []).append(script)
    return index


def _scripts_below(folder: File) -> list[File]:
    return folder.project.files_with_suffix(".py", below=folder)


def scripts_naming(file: File) -> list[File]:
    """The Python files that may mean this very file. Many agents share a file name, so the folder must fit too."""
    folder, above = file.parent, file.ancestors()
    return [
        script
        for script in file.project.derive(_scripts_by_yaml_name).get(file.name, ())
        if script.parent in above
        or folder in script.ancestors()
        or re.search(rf"[\"'/]{re.escape(folder.name)}[\"'/]", script.text)
    ]


def _scripts_by_module(project: Project) -> dict[str, list[File]]:
    index: dict[str, list[File]] = {}
    for script in project.files_with_suffix(".py"):
        index.setdefault(script.parent.name if script.name == "__init__.py" else script.name[:-3], []).append(script)
    return index


def _imported_by(script: File) -> Iterator[File]:
    """Going by the words in its imports. A module in another folder needs that folder's name among them too."""
    above = set(script.ancestors())
    for line in re.findall(r"(?m)^[ \t]*(?:from|import) (.*)", script.text):
        words = re.findall(r"\w+", line)
        for module in (each for word in words for each in script.project.derive(_scripts_by_module).get(word, ())):
            folder = module.parent.parent if module.name == "__init__.py" else module.parent
            if folder in above or folder.name in words:
                yield module


def _imports(_: Project) -> Callable[[File], list[File]]:
    """Many agents reach the same scripts. What a file derives would keep its text in memory."""
    return cache(lambda script: list(dict.fromkeys(_imported_by(script))))


def _is_reader(_: Project) -> Callable[[File], bool]:
    return cache(lambda script: _loads_with_adk(script) or _parses_yaml(script))


def _readers_of_root(folder: File) -> list[File]:
    """Of the folder's Python agent and what it imports, the scripts that read YAML, if that may be root_agent.yaml."""
    module = agent_module(folder)
    scripts = list(reachable([module], folder.project.derive(_imports))) if module else []
    readers = list(filter(folder.project.derive(_is_reader), scripts)) if scripts else []
    naming = [*scripts[:1], *readers]
    names = {name for script in naming for name in _yaml_names(script)}
    is_computed = not names or any(re.search(r"""(?:[}*]|%s|["'](?=[._]))\w*\.ya?ml""", s.text) for s in naming)
    return readers if ROOT_NAME in names or is_computed else []


def _readers(file: File) -> list[File]:
    return [*scripts_naming(file), *(file.parent.derive(_readers_of_root) if file.name == ROOT_NAME else ())]


def _parses_yaml(script: File) -> bool:
    return re.search(r"(?i)safe_load|yaml\w*(\(\))?\.\w*load|OmegaConf\.load", script.text) is not None


def is_loaded_by_script(file: File) -> bool:
    return any(map(_loads_with_adk, _readers(file)))


def own_parser(file: File) -> File | None:
    """A script that reads the file as plain YAML, unless another hands it to ADK. Tests do not count."""
    if is_loaded_by_script(file):
        return None
    for script in _readers(file):
        if not re.search(r"(^|/)(tests?/|test_|conftest)|_test\.py$", script.project_path) and _parses_yaml(script):
            return script
    return None


def agent_module(folder: File) -> File | None:
    """The module in which the `adk` command finds an agent, before it looks for root_agent.yaml."""
    from deflint_rules.common.python.names import module_names

    for module in map(folder.join, ("agent.py", "agent/__init__.py", "__init__.py")):
        names = module_names(module).bindings if module.is_file else {}
        if "root_agent" in names or ("app" in names and "App" in names):
            return module
    return None


def shadowing_module(folder: File) -> File | None:
    """The module whose agent the `adk` command takes in place of the folder's root_agent.yaml."""
    module = agent_module(folder)
    return module if module and not is_loaded_by_script(folder.join(ROOT_NAME)) else None


def words_read_by(parser: File, folder: File) -> set[str]:
    """What the code around a script that parses the YAML may look up in it: words in quotes, or after a dot."""
    scripts = [parser, *filter(None, [agent_module(folder)])]
    return {word for script in scripts for word in re.findall(r"""["'.](\w+)""", script.text)}


def _port_built_in(folder: File) -> str | None:
    builds = ((folder.join(name), language) for name, language in _PORTS.items())
    return next((language for build, language in builds if build.is_file and "adk" in build.text), None)


def port_of(folder: File) -> str | None:
    """The language of the ADK port that an agent without any Python is built with."""
    language = next(filter(None, (each.derive(_port_built_in) for each in _with_ancestors(folder))), None)
    return language if language and not folder.derive(_scripts_below) else None


def _runs_adk(folder: File) -> bool:
    files = _kept(file for file in folder.children() if file.suffix in _SET_UP_SUFFIXES)
    return any(re.search(r"""(?<![\w-])adk["', ]+(web|run|api_server|deploy)\b""", file.text) for file in files)


def is_started_with_adk(folder: File) -> bool:
    """Whether a README, a Dockerfile or the like, beside or above an agent, gives the `adk` command."""
    return any(each.derive(_runs_adk) for each in _with_ancestors(folder))


def _extends_import_path(folder: File) -> bool:
    files = _kept(file for file in folder.children() if file.suffix in (*_SET_UP_SUFFIXES, ".py"))
    texts = ((file.text, file.suffix) for file in files)
    return any("PYTHONPATH" in text or (suffix == ".py" and "sys.path" in text) for text, suffix in texts)


def may_be_import_root(folder: File) -> bool:
    """Whether the agent's own folder may be on the import path, which under the `adk` command it is not."""
    starts_itself = any(re.search(r"__main__|from_config|get_fast_api_app", s.text) for s in folder.derive(_scripts_in))
    is_installable = any(folder.join(name).is_file for name in _MANIFESTS[:2])
    return starts_itself or is_installable or any(each.derive(_extends_import_path) for each in _with_ancestors(folder))


def _packages_required_in(folder: File) -> set[str]:
    manifests = _kept(f for f in folder.children() if f.name in _MANIFESTS or f.name.startswith("requirements"))
    words = {word.replace("-", "_") for file in manifests for word in re.findall(r"[\w-]+", file.text)}
    return words | {word.lower() for word in words}


def _packages_imported_in(folder: File) -> set[str]:
    texts = (script.text for script in folder.derive(_scripts_in))
    return {name for text in texts for name in re.findall(r"(?m)^[ \t]*(?:from|import) (\w+)", text)}


def is_required(package: str, folder: File) -> bool:
    return any(package in each.derive(_packages_required_in) for each in _with_ancestors(folder))


def is_dependency(package: str, folder: File) -> bool:
    """Whether the project lists a package among its requirements, or imports it."""
    imported = (each.derive(_packages_imported_in) for each in _with_ancestors(folder))
    return is_required(package, folder) or any(package in names for names in imported)


def scripts_around(folder: File) -> list[File]:
    """The Python files in or below an agent's folder, and those directly in the folders above."""
    above = [script for each in folder.ancestors() for script in each.derive(_scripts_in)]
    return [*folder.derive(_scripts_below), *above]


def possible_state_keys(script: File) -> set[str]:
    """The words that a script quotes or passes as keywords."""
    return {quoted or keyword for quoted, keyword in re.findall(r"[\"']([\w:]+)[\"']|\b(\w+)=", script.text)}
