"""What the project's scripts and set-up files say about how an agent is started. They are searched as text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from deflint.api import File, Project
from deflint_rules.adk.data.vocabulary import ROOT_NAME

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


def _all_scripts(project: Project) -> list[File]:
    return project.files_with_suffix(".py")


def _scripts_by_yaml_name(project: Project) -> dict[str, list[File]]:
    index: dict[str, list[File]] = {}
    for script in project.derive(_all_scripts):
        if ".yaml" in script.text or ".yml" in script.text:
            for name in _yaml_names(script):
                index.setdefault(name, []).append(script)
    return index


def _scripts_by_folder(project: Project) -> dict[File, list[File]]:
    index: dict[File, list[File]] = {}
    for script in project.derive(_all_scripts):
        for folder in script.ancestors():
            index.setdefault(folder, []).append(script)
    return index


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


def is_loaded_by_script(file: File) -> bool:
    return any(map(_loads_with_adk, scripts_naming(file)))


def own_parser(file: File) -> File | None:
    """A script that reads the file as plain YAML, unless another hands it to ADK. Tests do not count."""
    if is_loaded_by_script(file):
        return None
    for script in scripts_naming(file):
        is_test = re.search(r"(^|/)(tests?/|test_|conftest)|_test\.py$", script.project_path)
        if not is_test and re.search(r"(?i)safe_load|yaml\w*(\(\))?\.\w*load|OmegaConf\.load", script.text):
            return script
    return None


def shadowing_module(folder: File) -> File | None:
    """The module whose agent the `adk` command takes in place of the folder's root_agent.yaml."""
    from deflint_rules.common.python.names import module_names

    for module in map(folder.join, ("agent.py", "agent/__init__.py", "__init__.py")):
        if module.is_file:
            names = module_names(module).bindings
            if "root_agent" in names or ("app" in names and "App" in names):
                is_loader = _loads_with_adk(module) or is_loaded_by_script(folder.join(ROOT_NAME))
                return None if is_loader else module
    return None


def _port_built_in(folder: File) -> str | None:
    builds = ((folder.join(name), language) for name, language in _PORTS.items())
    return next((language for build, language in builds if build.is_file and "adk" in build.text), None)


def port_of(folder: File) -> str | None:
    """The language of the ADK port that an agent without any Python is built with."""
    language = next(filter(None, (each.derive(_port_built_in) for each in _with_ancestors(folder))), None)
    return language if language and folder not in folder.project.derive(_scripts_by_folder) else None


def _extends_import_path(folder: File) -> bool:
    files = _kept(file for file in folder.children() if file.suffix in (*_SET_UP_SUFFIXES, ".py"))
    return any("PYTHONPATH" in file.text or (file.suffix == ".py" and "sys.path" in file.text) for file in files)


def may_be_import_root(folder: File) -> bool:
    """Whether the agent's own folder may be on the import path, which under the `adk` command it is not."""
    starts_itself = any(re.search(r"__main__|from_config|get_fast_api_app", s.text) for s in folder.derive(_scripts_in))
    is_installable = any(folder.join(name).is_file for name in _MANIFESTS[:2])
    return starts_itself or is_installable or any(each.derive(_extends_import_path) for each in _with_ancestors(folder))


def _packages_named_in(folder: File) -> set[str]:
    manifests = _kept(f for f in folder.children() if f.name in _MANIFESTS or f.name.startswith("requirements"))
    words = {word.replace("-", "_") for file in manifests for word in re.findall(r"[\w-]+", file.text)}
    words |= {word.lower() for word in words}
    imported = (re.findall(r"(?m)^[ \t]*(?:from|import) (\w+)", script.text) for script in folder.derive(_scripts_in))
    return words.union(*imported)


def is_dependency(package: str, folder: File) -> bool:
    """Whether the project lists a package among its requirements, or imports it."""
    return any(package in each.derive(_packages_named_in) for each in _with_ancestors(folder))


def scripts_around(folder: File) -> list[File]:
    """The Python files in or below an agent's folder, and those directly in the folders above."""
    above = [script for each in folder.ancestors() for script in each.derive(_scripts_in)]
    return [*folder.project.derive(_scripts_by_folder).get(folder, ()), *above]


def possible_state_keys(script: File) -> set[str]:
    """The words that a script quotes or passes as keywords."""
    return {quoted or keyword for quoted, keyword in re.findall(r"[\"']([\w:]+)[\"']|\b(\w+)=", script.text)}
