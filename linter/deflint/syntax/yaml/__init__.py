"""The YAML reader, for version 1.1 (as PyYAML reads it) and 1.2."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Hashable, Iterable
from typing import Literal

from deflint.model.document import Document, Span, Spot, Syntax


class Yaml(Syntax):
    """A dialect states here how its framework reads YAML.

    `variables` matches placeholders that the framework pastes over before parsing; a scalar that holds
    one is unknown. `resolve` gives the value of an unquoted scalar, where the version's rules do not apply.
    """

    comment_prefix = "#"
    error_type = "yaml_syntax_error"
    nests_by_indentation = True

    def __init__(
        self,
        version: Literal["1.1", "1.2"],
        *,
        merge_keys: bool = True,
        variables: str | None = None,
        resolve: Callable[[str], object] | None = None,
    ) -> None:
        self.version = version
        self.merge_keys = merge_keys
        self.variables = variables
        self._resolve = resolve

    def resolver(self) -> Callable[[str], object]:
        from deflint.syntax.yaml import scalars

        return self._resolve or (scalars.resolve_1_1 if self.version == "1.1" else scalars.resolve_1_2)

    def manner(self, text: str) -> Hashable:
        variables = self.variables if self.variables and "$" in text and re.search(self.variables, text) else None
        return id(type(self)), self.version, self.merge_keys, self._resolve, variables

    def parse(self, document: Document) -> object:
        from deflint.syntax.yaml import plain, scalars, sections

        text = document.text
        hidden = scalars.hide(self.variables, text) if self.variables and "$" in text else text
        resolve = self._resolve or plain.REMEMBERING[self.version]
        data = plain.plain_data(hidden, resolve, bool(self.variables) and scalars.OPEN in hidden)
        if data is None:
            return self._parse_events(document)
        document.sections = sections.PlainKeys(text, data)
        return data

    def _parse_events(self, document: Document) -> object:
        from deflint.syntax.yaml.data import build_data
        from deflint.syntax.yaml.events import consume

        built = consume(self, document.text, lambda events: build_data(self, document, events))
        for report in built.reports:
            report()
        document.sections = built.sections
        return built.data

    def layout(self, document: Document) -> Spot:
        from deflint.syntax.yaml.sections import sectioned_layout

        return sectioned_layout(self, document) if document.sections else self.layout_of(document, document.text)

    def layout_of(self, document: Document, text: str) -> Spot:
        """The spots of `text`, which is the document's, or a part of it at the same offsets."""
        from deflint.syntax.yaml.events import consume
        from deflint.syntax.yaml.layout import build_layout

        return consume(self, text, lambda events: build_layout(self, document, events))

    def comments(self, document: Document) -> Iterable[Span]:
        from deflint.syntax.yaml.events import consume
        from deflint.syntax.yaml.layout import find_comments

        return consume(self, document.text, lambda events: find_comments(document.text, events))

    def spell(self, value: object, like: str, is_key: bool = False) -> str:
        from deflint.syntax.yaml import scalars

        if isinstance(value, str) and value.isprintable():
            if like.startswith("'"):
                return "'" + value.replace("'", "''") + "'"
            is_bare = re.fullmatch(r"[\w$./][\w$./+@-]*", value) and not like.startswith('"')
            if is_bare and scalars.resolve_1_1(value) == value == scalars.resolve_1_2(value):
                return value
        return json.dumps(value, ensure_ascii=False)
