"""What the project's scripts and set-up files say about how an agent is started. They are mostly searched as text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from deflint.api import File, Project
from deflint_rules.adk.data.vocabulary import ROOT_NAME, STDIO_VARIABLE
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.importing import modules_imported
from deflint_rules.common.python.imports import is_test, with_importers
from deflint_rules.common.python.recognition import imported_from
from deflint_rules.common.python.resolve import LIKELY
from deflint_rules.common.requirements import requires

_SET_UP_SUFFIXES = ("", ".sh", ".ps1", ".bat", ".toml", ".cfg", ".ini", ".md", ".yaml", ".yml", ".example", ".json")
_BUILD_FILES = {"pom.xml": "Java", "build.gradle": "Java", "build.gradle.kts": "Java", "go.mod": "Go"}


def _kept(files: Iterable[File]) -> list[File]:
    """The files, less those that are on one machine only."""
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


def _readers_of_root(folder: File) -> list[File]:
    """Of the folder's Python agent and what it imports, the scripts that read YAML, if that may be root_agent.yaml."""
    module = agent_module(folder)
    scripts = list(reachable([module], lambda script: script.derive(modules_imported))) if module else []
    readers = [script for script in scripts if script.derive(_loads_with_adk) or script.derive(_parses_yaml)]
    naming = [*scripts[:1], *readers]
    names = {name for script in naming for name in _yaml_names(script)}
    is_computed = not names or any(re.search(r"""(?:[}*]|%s|["'](?=[._]))\w*\.ya?ml""", s.text) for s in naming)
    return readers if ROOT_NAME in names or is_computed else []


def _readers(file: File) -> list[File]:
    return [*scripts_naming(file), *(file.parent.derive(_readers_of_root) if file.name == ROOT_NAME else ())]


def _parses_yaml(script: File) -> bool:
    return re.search(r"(?i)safe_load|yaml\w*(\(\))?\.\w*load|OmegaConf\.load", script.text) is not None


def scripts_loading(file: File) -> list[File]:
    """The scripts that hand a file to ADK's `from_config`."""
    return list(filter(_loads_with_adk, _readers(file)))


def own_parser(file: File) -> File | None:
    """A script that reads the file as plain YAML, unless another hands it to ADK. Tests do not count."""
    if scripts_loading(file):
        return None
    for script in _readers(file):
        if not is_test(script) and _parses_yaml(script):
            return script
    return None


def agent_module(folder: File) -> File | None:
    """The module in which the `adk` command finds an agent, before it looks for root_agent.yaml."""
    for module in map(folder.join, ("agent.py", "agent/__init__.py", "__init__.py")):
        names = LIKELY.names(module) if module.is_file else ()
        if "root_agent" in names or ("app" in names and "App" in names):
            return module
    return None


def shadowing_module(folder: File) -> File | None:
    """The module whose agent the `adk` command takes in place of the folder's root_agent.yaml."""
    module = agent_module(folder)
    return module if module and not scripts_loading(folder.join(ROOT_NAME)) else None


def words_read_by(parser: File, folder: File) -> set[str]:
    """What the code around a script that parses the YAML may look up in it: words in quotes, or after a dot."""
    scripts = [parser, *filter(None, [agent_module(folder)])]
    return {word for script in scripts for word in re.findall(r"""["'.](\w+)""", script.text)}


def _language_built_in(folder: File) -> str | None:
    builds = ((folder.join(name), language) for name, language in _BUILD_FILES.items())
    return next((language for build, language in builds if build.is_file and "adk" in build.text), None)


def language_of(folder: File) -> str | None:
    """The language of the ADK that builds an agent which has no Python."""
    language = next(filter(None, (each.derive(_language_built_in) for each in _with_ancestors(folder))), None)
    return language if language and not folder.derive(_scripts_below) else None


def _runs_adk(folder: File) -> bool:
    files = _kept(file for file in folder.children() if file.suffix in _SET_UP_SUFFIXES)
    return any(re.search(r"""(?<![\w-])adk["', ]+(web|run|api_server|deploy)\b""", file.text) for file in files)


def is_started_with_adk(folder: File) -> bool:
    """Whether a README, a Dockerfile or the like, beside or above an agent, gives the `adk` command."""
    return any(each.derive(_runs_adk) for each in _with_ancestors(folder))


def is_imported_or_run(module: File, *, is_guard_enough: bool = True) -> bool:
    """Whether code outside a package's `__init__.py` imports a module, or it starts an agent by itself."""
    users = (each for each in with_importers(module)[1:] if each is not module.parent.join("__init__.py"))
    is_run = re.search(r"Runner\b|AdkApp|to_a2a", module.text) or (is_guard_enough and "__main__" in module.text)
    return bool(is_run) or not all(map(is_test, users))


def _allows_stdio(folder: File) -> bool:
    suffixes = {*_SET_UP_SUFFIXES, ".py"} - {".json"}  # A baseline quotes the message.
    files = _kept(file for file in folder.children() if file.suffix in suffixes or ".env" in file.name)
    return any(re.search(rf"{STDIO_VARIABLE}\W{{1,20}}(value\W+)?(1|true)\b", file.text) for file in files)


def allows_stdio_servers(folder: File) -> bool:
    """Whether a committed file beside or above an agent sets the variable that allows them."""
    return any(each.derive(_allows_stdio) for each in _with_ancestors(folder))


def _extends_import_path(folder: File) -> bool:
    files = _kept(file for file in folder.children() if file.suffix in (*_SET_UP_SUFFIXES, ".py"))
    texts = ((file.text, file.suffix) for file in files)
    return any("PYTHONPATH" in text or (suffix == ".py" and "sys.path" in text) for text, suffix in texts)


def has_longer_path(folder: File) -> bool:
    """Whether the project installs the agent's folder, or adds to the import path."""
    is_installable = any(folder.join(name).is_file for name in ("pyproject.toml", "setup.py"))
    return is_installable or any(each.derive(_extends_import_path) for each in _with_ancestors(folder))


def may_be_import_root(folder: File) -> bool:
    """Whether the agent's own folder may be on the import path, which under the `adk` command it is not."""
    return (
        has_own_script(folder)
        or has_longer_path(folder)
        or any("from_config" in each.text for each in folder.derive(_scripts_in))
    )


def has_own_script(folder: File) -> bool:
    return any(re.search(r"__main__|get_fast_api_app", script.text) for script in folder.derive(_scripts_in))


def is_required(package: str, folder: File) -> bool:
    return requires(folder.join(ROOT_NAME), package.lower().replace("_", "-"))


def is_dependency(package: str, folder: File) -> bool:
    """Whether the project lists a package among its requirements, or imports it."""
    scripts = (script for each in _with_ancestors(folder) for script in each.derive(_scripts_in))
    return is_required(package, folder) or any(imported_from(script, (package,)) for script in scripts)


def scripts_around(folder: File) -> list[File]:
    """The Python files in or below an agent's folder, and those directly in the folders above."""
    above = [script for each in folder.ancestors() for script in each.derive(_scripts_in)]
    return [*folder.derive(_scripts_below), *above]
