"""The definition that ADK's rules judge: one agent file."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from deflint.api import Definition, File, Node, Validation
from deflint_rules.adk import vocabulary as adk
from deflint_rules.adk.families import Family, families_of, links_from
from deflint_rules.adk.imports import Imports
from deflint_rules.adk.outline import Body, Code, Link, outline_of
from deflint_rules.adk.validation import validate


def agent_in(file: File) -> Agent:
    return file.derive(Agent)


class Agent(Definition):
    dialect = "adk"
    kind = "agent"

    def __init__(self, file: File) -> None:
        self.outline = outline_of(file)
        super().__init__(self.outline.root)
        self.source = file
        """As `file`, but with a final symlink not followed: paths start from this one's folder."""

    def loads(self) -> Iterable[Definition]:
        return [agent_in(link.target) for link in links_from(self.source)]

    def validate(self) -> Validation:
        return validate(self)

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
        return {code.body: self.imports.python.config_class(self.imports.symbol(code)) for code in named}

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

    @cached_property
    def has_loose_ends(self) -> bool:
        """Whether a mistake here may hide a file that was meant to be loaded, or a key that was meant to be set."""
        if not self.node.is_mapping or any(link.fault for link in self.outline.links):
            return True
        validation, keys = self.validation, ("agent_class", "sub_agents", "tools", "edges", "output_key")
        if any(validation.is_faulty(self.node[key]) or validation.is_misspelt(self.node, key) for key in keys):
            return True
        return any(validation.is_faulty(entry) for entry in self.node.entries() if entry.is_list or "name" in entry)
