"""One agent file with its classes looked up, so that it is known which of its keys count."""

from __future__ import annotations

from functools import cached_property

from deflint.api import File, Node
from deflint_rules.adk.analysis.families import Family, families_of
from deflint_rules.adk.analysis.imports import Imports
from deflint_rules.adk.analysis.outline import Body, Code, Link, outline_of
from deflint_rules.adk.analysis.python import config_class
from deflint_rules.adk.data import vocabulary as adk


class Resolved:
    def __init__(self, file: File) -> None:
        self.outline = outline_of(file)
        self.source = file
        """The file, with a final symlink not followed: paths start from this one's folder."""

    @cached_property
    def families(self) -> list[Family]:
        return families_of(self.source) or [Family(self.source.parent, [self.source])]

    @property
    def doubt(self) -> str | None:
        """Why ADK may never read this file, so that nothing in it can be an error."""
        doubts = [family.doubt for family in self.families]
        return doubts[0] if all(doubts) else None

    @cached_property
    def imports(self) -> Imports:
        return Imports(self.source, [family.folder for family in self.families])

    @cached_property
    def _custom_classes(self) -> dict[Body, str | None]:
        named = (code for code in self.outline.code if code.wanted == "class")
        return {code.body: config_class(self.imports.python, self.imports.symbol(code)) for code in named}

    def class_of(self, body: Body) -> str | None:
        """The built-in class whose keys a definition takes. None if only its own class can tell."""
        return body.built_in or self._custom_classes.get(body)

    def bodies(self, *classes: str) -> list[Node]:
        return [body.node for body in self.outline.bodies if self.class_of(body) in classes]

    def _takes(self, body: Body, key: str) -> bool:
        return key in adk.KEYS_OF.get(self.class_of(body) or "", ("agent_class", "sub_agents"))

    @property
    def links(self) -> list[Link]:
        return [link for link in self.outline.links if self._takes(link.body, link.key)]

    @property
    def code(self) -> list[Code]:
        if self.outline.code and self.families[0].port:
            return []  # The other ports look names up in a registry.
        return [code for code in self.outline.code if self._takes(code.body, code.key)]

    @property
    def tools(self) -> list[Node]:
        return [item for body, item in self.outline.tools if self._takes(body, "tools")]
