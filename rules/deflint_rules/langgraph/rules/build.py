"""The rules for what only `langgraph build` refuses. A project that never makes an image still runs, so they warn."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, File, Problem, quote, rule
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.references import missing_file, resolve, similar_path
from deflint_rules.langgraph.analysis.application import is_installable
from deflint_rules.langgraph.data import vendor
from deflint_rules.langgraph.definitions.config import Config
from deflint_rules.langgraph.rules.examples import COMPILED, project

_PYPROJECT = {"pyproject.toml": '[project]\nname = "shop"\n'}
_UNDER_SRC = {**project(graph="./src/agent.py:graph"), "src/agent.py": COMPILED}
_REFUSED = '"langgraph build" refuses'


@rule(
    "langgraph/local-dependency",
    WARNING,
    on=Config,
    bad={**project(needs='["./requirements.txt"]'), "requirements.txt": "langgraph\n"},
    good={**project(), "requirements.txt": "langgraph\n"},
    error_type="file_not_found",
    fixable=True,
)
def local_dependency(config: Config) -> Iterator[Problem]:
    """A local dependency is missing, or is a file where a folder is wanted.

    An item that starts with `.` is a folder. Its `requirements.txt` or `pyproject.toml` is found without being named.
    With `source`, the root must have `pyproject.toml` and `uv.lock`, and the lock file must have the package.
    """
    if config.app.makes_python_image:
        yield from _faulty_dependencies(config)
        yield from _faulty_source(config)


def _faulty_dependencies(config: Config) -> Iterator[Problem]:
    folder = config.app.folder
    for item in config.node["dependencies"].items():
        path = item.text or ""
        target = folder.join(path)
        if target.is_file and (path.startswith(".") or target.suffix in (".txt", ".toml")):
            meant = "." if target.parent is folder else path.rpartition("/")[0]
            message = f"{item.shown} is a file, but a local dependency is a folder"
            yield did_you_mean(Problem(item, message), meant if meant.startswith(".") else f"./{meant}")
        elif path.startswith(".") and target.is_absent and not target.is_ignored:
            problem = Problem(item, f"the folder {item.shown} does not exist", f"{_REFUSED} that", because=[target])
            yield did_you_mean(problem, similar_path(folder, path))


def _faulty_source(config: Config) -> Iterator[Problem]:
    source, root = config.node["source"], config.app.uv_root
    if root is None or root.is_outside or config.validation.is_faulty(source):
        return
    files = [root.join("pyproject.toml"), root.join("uv.lock")]
    if lacking := [file for file in files if file.is_absent and not file.is_ignored]:
        at = source["root"] if "root" in source else source
        help = 'set "root" to the folder in which you run "uv lock"'
        yield Problem(at, f"the root of the source has no {lacking[0].name}", help, because=lacking)
    elif (package := source["package"].text) and not files[1].is_ignored:
        members = re.findall(
            r'(?m)^name = "(.*)"\r?\n(?:version = .*\n)?source = \{ (?:editable|virtual)', files[1].text
        )
        if re.sub(r"[-_.]+", "-", package).lower() not in members:
            problem = Problem(source["package"], f"uv.lock has no workspace member {quote(package)}", because=files)
            yield unknown_name(problem._replace(help='name one, or run "uv lock"'), members)


@rule(
    "langgraph/outside-dependencies",
    WARNING,
    on=Config,
    bad=project(needs='["langchain"]'),
    good=project(needs='[".", "langchain"]'),
)
def outside_dependencies(config: Config) -> Iterator[Problem]:
    """A file that a reference names lies in none of the local dependencies.

    Only those folders are copied into the image. An item that does not start with `.` is taken for a package.
    """
    app, listed = config.app, config.node["dependencies"]
    is_sound = listed.items() and not config.validation.is_faulty(listed) and not any(_faulty_dependencies(config))
    folders = {folder.real for _, folder in app.local_dependencies}
    if not (app.makes_python_image and is_sound) or any(folder.is_outside for folder in folders):
        return
    for reference in app.references:
        file, mark = reference.file, reference.slot.copied_mark
        if file and mark and re.search(mark, reference.where) and folders.isdisjoint(file.real.ancestors()):
            message = f"{quote(reference.where)} is in no local dependency, which {_REFUSED}"
            bare = next((item for item in listed.items() if app.folder.join(item.text or "") in file.ancestors()), None)
            help = f"write {quote(f'./{bare.text}')} there" if bare else 'add its folder, or ".", to "dependencies"'
            yield Problem(listed.key_place, message, help, related=[(reference.node, "it is named here")])
            return


@rule("langgraph/reserved-folder", WARNING, on=Config, bad=_UNDER_SRC, good={**_UNDER_SRC, **_PYPROJECT})
def reserved_folder(config: Config) -> Iterator[Problem]:
    """A local dependency with no `pyproject.toml` or `setup.py` has a package whose name the image cannot use.

    The CLI makes a package of such a folder. It refuses `src`, the names of the server's own libraries, a name with a
    hyphen, and one that two dependencies share.
    """
    taken = set(vendor.RESERVED_FOLDERS)
    for item, folder in config.app.local_dependencies if config.app.makes_python_image else ():
        is_flat = folder.join("__init__.py").is_file
        # The name of the project's own folder differs from one checkout to the next.
        if is_installable(folder) or (is_flat and folder.project_path == "."):
            continue
        names = [folder.name] if is_flat else [child.name for child in folder.children() if _holds_python(child)]
        if refused := [name for name in names if name in taken or (is_flat and "-" in name)]:
            message = f"{_REFUSED} a package called {quote(refused[0])} in a dependency that is not installable"
            because = [folder.join("pyproject.toml"), folder.join("setup.py")]
            yield Problem(
                item, message, f"add a pyproject.toml to {item.shown}, or rename that folder", because=because
            )
        taken.update(names)


def _holds_python(folder: File) -> bool:
    is_plain = not folder.name.startswith((".", "__pycache__"))
    return is_plain and any(child.suffix == ".py" for child in folder.children()) and not folder.is_ignored


@rule(
    "langgraph/missing-asset",
    WARNING,
    on=Config,
    bad={**project('"pip_config_file": "pip.cnf"'), "pip.conf": "[global]\n"},
    good={**project('"pip_config_file": "pip.conf"'), "pip.conf": "[global]\n"},
    error_type="file_not_found",
    fixable=True,
)
def missing_asset(config: Config) -> Iterator[Problem]:
    """The file of `pip_config_file`, or of a component in `ui`, does not exist.

    Building the image or the UI fails. A file that git ignores is taken on trust, and so is the file of `env`.
    """
    folder = config.app.folder
    for node in (config.node["pip_config_file"], *config.node["ui"].entries()):
        target = folder.join(node.text or "")
        if resolve(node, [folder], "any").is_absent and not target.is_ignored:
            yield missing_file(node, folder)._replace(because=[target])
