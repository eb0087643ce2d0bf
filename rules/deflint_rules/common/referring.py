"""Make the usual kinds of `Reference`: to one of some names, and to a path."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal

from deflint.api import File, Node, Place, Reference, Referent
from deflint_rules.common.references import resolve

Names = Mapping[str, Sequence[Referent]]
Wanted = Literal["file", "folder", "any"]


def to_name(at: Node | Place, known: Names, *, but: object = None) -> Reference:
    """`but` is a known name that may not stand here."""
    return Reference(
        at, known.get(at.text or "", ()), lambda: {name: found[0].label for name, found in known.items() if name != but}
    )


def names(pairs: Iterable[tuple[object, Referent]]) -> Names:
    found: dict[str, list[Referent]] = {}
    for name, referent in pairs:
        if isinstance(name, str):
            found.setdefault(name, []).append(referent)
    return found


def to_path(
    node: Node,
    folders: Sequence[File],
    wanted: Wanted = "file",
    *,
    suffixes: tuple[str, ...] = (),
    content: Callable[[File], Node] | None = None,
) -> Reference:
    """A path from any of the folders. A hover shows the file only if `content` reads it, since it may hold anything."""
    found = resolve(node, folders, wanted).found
    referents = [Referent(content(found) if content else found)] if found else []
    return Reference(node, referents, lambda: paths_from(folders, node.text or "", wanted, suffixes))


def paths_from(folders: Sequence[File], written: str, wanted: Wanted, suffixes: tuple[str, ...] = ()) -> dict[str, str]:
    """What lies in the last folder that a path reaches. A folder ends in `/`, so that it can be continued."""
    for prefix in _prefixes(written):
        if reached := [folder for base in folders if (folder := base.join(prefix or ".")).is_folder]:
            children = [child for folder in reached for child in folder.children()]
            children = [child for child in children if child.name != ".git" and not child.is_ignored]
            files = [child for child in children if child.is_file and (not suffixes or child.suffix in suffixes)]
            return {
                **{prefix + file.name: "file" for file in files if wanted != "folder"},
                **{f"{prefix}{child.name}/": "folder" for child in children if child.is_folder},
            }
    return {}


def _prefixes(path: str) -> Iterator[str]:
    """The prefixes of a path, from the longest to the empty one."""
    yield from (path[: index + 1] for index in reversed(range(len(path))) if path[index] == "/")
    yield ""
