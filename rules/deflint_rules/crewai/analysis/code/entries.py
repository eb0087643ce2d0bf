"""Which calls of `Agent` build the entries of an agents file, where the project's own code passes them on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from deflint.api import File, Node
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import function_around
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs
from deflint_rules.crewai.analysis.code.crews import PythonPiece, calls_making, entry_options, owners_of, piece_of
from deflint_rules.crewai.analysis.code.index import index_of
from deflint_rules.crewai.analysis.crews import Piece
from deflint_rules.crewai.analysis.framework import result_of
from deflint_rules.crewai.data import AGENTS, SYNTAX
from deflint_rules.crewai.recognition import kind_of


class UnbuiltEntry(Piece):
    """An entry that no call is seen to take."""

    def __init__(self, entry: Node, owner: ClassWithConfigs | None) -> None:
        super().__init__(AGENTS, str(entry.key), entry)
        self._owner = owner

    def options(self, key: str) -> Sequence[Node]:
        return entry_options(self.node, key, self._owner) or ([self.unknown(key)] if key == "llm" else [])


def returned_by_agent_methods(owner: ClassWithConfigs) -> dict[Call, str]:
    """Each call, with the name of the method."""
    methods = (member.function for member in owner.code.decorated("agent") if member.function)
    returned = ((method.name, call_of(result_of(each))) for method in methods for each in method.returns)
    return {call: name for name, call in returned if call}


def agents_of_class(owner: ClassWithConfigs) -> Iterator[PythonPiece]:
    """Those that the class builds from an entry, by itself or through a helper or a subclass."""
    names = returned_by_agent_methods(owner)
    written = (call for file in owner.code.files for call in calls_making(AGENTS, file) if owner in owners_of(call))
    built = (build.call for builds in owner.usage[AGENTS].builds.values() for build in builds)
    sites = {call.site for call in names if call.site is not call}
    for call in dict.fromkeys((*built, *names, *(call for call in written if call not in sites))):
        if (piece := piece_of(call, AGENTS, owner)).entry:
            yield piece
        elif root := owner.roots.get(AGENTS):
            method = names.get(call) or getattr(function_around(call), "name", "")
            is_named_so = root[method].is_mapping and _takes_an_entry(call, method)
            entries = _named_in(call, root) or ([root[method]] if is_named_so else [])
            yield from (PythonPiece(AGENTS, call, owner, entry) for entry in entries)


def agents_of_own_loader(file: File) -> Iterator[PythonPiece]:
    root = file.read(SYNTAX).root
    calls = [call for source in _sources(file) for call in calls_making(AGENTS, source) if owners_of(call) == [None]]
    named = {run: _named_in(run, root) for call in calls for run in call.variants or [call]}
    taken = {entry.key for entries in named.values() for entry in entries}
    others = [entry for entry in root.entries() if "role" in entry and entry.key not in taken]
    for call, entries in named.items():
        is_for_any = not entries and _takes_an_entry(call) and file.name in call.file.text
        yield from (PythonPiece(AGENTS, call, None, entry) for entry in (others if is_for_any else entries))


def _named_in(call: Call, root: Node) -> list[Node]:
    strings = () if call.node["role"].text else call.strings_behind("config", "role", None)
    return [root[name] for name in sorted(strings) if root[name].is_mapping]


def _takes_an_entry(call: Call, *names: str) -> bool:
    given = call.node
    return (
        given["config"].is_unknown
        or not given.is_complete
        or not call.strings_behind("role").isdisjoint(("role", *names))
    )


def _root_of(file: File) -> File:
    return file.parent.parent if file.parent.name.startswith("conf") else file.parent


def _sources(file: File) -> Iterator[File]:
    """The Python of the file's project, less that of projects inside it which have such a file of their own."""
    for source in file.project.files_with_suffix(".py", below=_root_of(file), holding={"crewai"}):
        if "crewai" in source.text and file in agents_files_for(source):
            yield source


def agents_files_for(source: File) -> list[File]:
    """The nearest agents files above a module that no `@CrewBase` class loads."""
    return next(filter(None, (folder.derive(_agents_files) for folder in source.ancestors())), [])


def _agents_files(folder: File) -> list[File]:
    folders = (folder, *(child for child in folder.children() if child.name.startswith("conf")))
    files = (file for each in folders for file in each.children() if file.suffix in (".yaml", ".yml"))
    own = (file for file in files if _root_of(file) is folder and kind_of(file) == AGENTS)
    return [file for file in own if not index_of(file).loaders(file)]
