"""Which files are ADK's, and which of them a changed file may break."""

from __future__ import annotations

from deflint.api import File, Project
from deflint_rules.adk.analysis.families import families_of, is_entry_point, rooted_families_above
from deflint_rules.adk.analysis.outline import outline_of
from deflint_rules.adk.data import CLUES
from deflint_rules.adk.data.releases import PACKAGE
from deflint_rules.adk.data.vocabulary import ROOT_NAME
from deflint_rules.common.requirements import folder_served_by, may_set_release


def is_agent(file: File) -> bool:
    if any(file in family.members for family in rooted_families_above(file)):
        return True
    return file.name != ROOT_NAME and is_entry_point(file)


def agents_that_may_load(file: File) -> list[File]:
    if may_set_release(file, PACKAGE):
        return list(file.project.search("adk", below=folder_served_by(file), holding=CLUES))
    if file.suffix != ".py":
        return [start for family in families_of(file) if file.real in family.linked for start in family.starts]
    index = file.project.derive(_agents_by_reach)
    module = file.parent.name if file.name == "__init__.py" else file.name.removesuffix(".py")
    keys: list[File | str] = [module, file.parent.name, *file.ancestors()]
    return list(dict.fromkeys(start for key in keys for start in index.get(key, ())))


def _agents_by_reach(project: Project) -> dict[File | str, dict[File, None]]:
    """Entry points by their folder, and by each word of the dotted paths in the files that they load."""
    index: dict[File | str, dict[File, None]] = {}
    agents = project.search("adk", holding=CLUES)
    for family in dict.fromkeys(family for file in agents for family in families_of(file)):
        paths = [code.node.text or "" for file in family.files for code in outline_of(file).code]
        keys: set[File | str] = {family.folder, *(word for path in paths for word in path.split(".")[:-1])}
        for key in keys:
            index.setdefault(key, {}).update(dict.fromkeys(family.starts))
    return index
