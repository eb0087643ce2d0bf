"""The reader for a file that is one string, such as a prompt."""

from __future__ import annotations

from deflint.model.document import Document, Spot, Syntax


class PlainText(Syntax):
    def parse(self, document: Document) -> object:
        return document.text

    def layout(self, document: Document) -> Spot:
        return Spot(0, len(document.text), "plain")


PLAIN_TEXT = PlainText()
"""The reader whose document is the whole text of a file, as one string."""
