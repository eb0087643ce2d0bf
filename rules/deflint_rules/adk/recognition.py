"""Which files are ADK's, and which of them a changed file may break."""

from __future__ import annotations

from deflint.api import File, Project
from deflint_rules.adk.analysis.file_trees import is_entry_point, rooted_trees_above, trees_of
from deflint_rules.adk.analysis.outline import outline_of
from deflint_rules.adk.analysis.surroundings import scripts_loading
from deflint_rules.adk.data import CLUES
from deflint_rules.adk.data.releases import PACKAGE
from deflint_rules.adk.data.vocabulary import ROOT_NAME
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.imports import with_importers
from deflint_rules.common.python.recognition import imported_from
from deflint_rules.common.requirements import folder_served_by, may_set_release


def is_agent(file: File) -> bool:
    if any(file in tree.members for tree in rooted_trees_above(file)):
        return True
    return file.name != ROOT_NAME and is_entry_point(file)


def has_adk_behind(file: File) -> bool:
    """Whether a module takes its agent from others of the project that import ADK."""
    return any(imported_from(module, ("google.adk",)) for module in modules_behind(file))


def fellows_of(scripts: list[File]) -> list[File]:
    """The modules with agents that are imported along with some scripts, and so share their state and models."""
    modules = dict.fromkeys(module for script in scripts for module in modules_behind(script))
    return [module for module in modules if module is not scripts[0] and imported_from(module, ("google.adk",))]


def agents_that_may_load(file: File) -> list[File]:
    if may_set_release(file, PACKAGE):
        return list(file.project.search("adk", below=folder_served_by(file), holding=CLUES))
    if file.suffix != ".py":
        trees = trees_of(file)
        scripts = (script for tree in trees for start in tree.starts for script in scripts_loading(start))
        return [*(start for tree in trees if file.real in tree.linked for start in tree.starts), *scripts]
    index = file.project.derive(_agents_by_reach)
    keys: list[File | str] = []
    for each in with_importers(file) if index else ():
        keys += [each.name.removesuffix(".py"), each.parent.name, *each.ancestors()]
    return list(dict.fromkeys(start for key in keys for start in index.get(key, ())))


def _agents_by_reach(project: Project) -> dict[File | str, dict[File, None]]:
    """Entry points by their folder, and by each word of the dotted paths in the files that they load."""
    index: dict[File | str, dict[File, None]] = {}
    agents = project.search("adk", holding=CLUES, suffixes=(".yaml", ".yml"))
    for tree in dict.fromkeys(tree for file in agents if file.suffix != ".py" for tree in trees_of(file)):
        paths = [code.node.text or "" for file in tree.files for code in outline_of(file).code]
        keys: set[File | str] = {tree.folder, *(word for path in paths for word in path.split(".")[:-1])}
        for key in keys:
            index.setdefault(key, {}).update(dict.fromkeys(tree.starts))
    return index
