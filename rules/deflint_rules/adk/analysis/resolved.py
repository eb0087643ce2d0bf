"""One agent file with its classes looked up, so that it is known which of its keys count."""

from __future__ import annotations

from functools import cached_property
from typing import TypeVar

from deflint.api import File, Node
from deflint_rules.adk.analysis.file_trees import FileTree, trees_of
from deflint_rules.adk.analysis.imports import Imports
from deflint_rules.adk.analysis.outline import Body, Code, Link, outline_of
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.common.python.defined import class_of

T = TypeVar("T", Link, Code)


def _by_body(references: list[T]) -> dict[Body, list[T]]:
    found: dict[Body, list[T]] = {}
    for each in references:
        found.setdefault(each.body, []).append(each)
    return found


class Resolved:
    def __init__(self, file: File) -> None:
        self.outline = outline_of(file)
        self.source = file
        """The file, with a final symlink not followed: paths start from this one's folder."""

    @cached_property
    def trees(self) -> list[FileTree]:
        return trees_of(self.source) or [FileTree(self.source.parent, [self.source])]

    @property
    def doubt(self) -> str | None:
        """Why ADK may never read this file, so that nothing in it can be an error."""
        doubts = [tree.doubt for tree in self.trees]
        return doubts[0] if all(doubts) else None

    @cached_property
    def imports(self) -> Imports:
        return Imports(self.source, [tree.folder for tree in self.trees])

    @cached_property
    def _custom_classes(self) -> dict[Body, str | None]:
        return {code.body: self._config_class(code) for code in self.outline.code if code.wanted == "class"}

    def _config_class(self, code: Code) -> str | None:
        """The built-in class whose keys a custom agent class takes, unless it declares its own."""
        symbol, value = self.imports.symbol(code), self.imports.value(code)
        own = class_of(value) if value and symbol.kind == "class" else None
        if (
            not own
            or own.is_open
            or len(own.external_bases) > 1
            or any(map(own.defines, ("config_type", "from_config")))
        ):
            return None
        built_in = adk.CLASS_SPELLINGS.get(own.base) if "." in own.base else None
        is_patched = any(".config_type" in file.text for file in symbol.files)
        return built_in if built_in in adk.AGENT_CLASSES and not is_patched else None

    def class_of(self, body: Body) -> str | None:
        """The built-in class whose keys a definition takes. None if only its own class can tell."""
        return body.built_in or self._custom_classes.get(body)

    def bodies(self, *classes: str) -> list[Node]:
        return [body.node for body in self.outline.bodies if self.class_of(body) in classes]

    def _takes(self, body: Body, key: str) -> bool:
        return key in adk.KEYS_OF.get(self.class_of(body) or "", ("agent_class", "sub_agents"))

    @cached_property
    def has_own_loader(self) -> bool:
        """Whether the project's own code parses the file, and so decides what its paths mean."""
        return all(tree.parser and not tree.is_left_to_command for tree in self.trees)

    @cached_property
    def links(self) -> list[Link]:
        links = (link for link in self.outline.links if self._takes(link.body, link.key))
        return [link for link in links if not (link.fault and self.has_own_loader)]

    @cached_property
    def links_by_body(self) -> dict[Body, list[Link]]:
        return _by_body(self.links)

    @cached_property
    def code_by_body(self) -> dict[Body, list[Code]]:
        return _by_body(self.code)

    @property
    def code(self) -> list[Code]:
        if self.outline.code and (self.trees[0].language or self.has_own_loader):
            return []  # ADK for Java or Go looks names up in a registry, and another loader may.
        return [code for code in self.outline.code if self._takes(code.body, code.key)]

    @property
    def tools(self) -> list[Node]:
        return [item for body, item in self.outline.tools if self._takes(body, "tools")]
