"""The TypeScript reader. Code is parsed and its literals are worked out; nothing is imported or run.

A `Module` lists what a file does with its imports. An `Evaluator` turns one of those expressions into a
`Value`, and a value into a `Document` like that of any other syntax. Importing this loads the grammar.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from deflint.base import limits
from deflint.model.document import Document, ReadError, Span, Spot, Syntax
from deflint.model.paste_errors import code_fence
from deflint.syntax.typescript.evaluator import Evaluator
from deflint.syntax.typescript.literals import spell
from deflint.syntax.typescript.module import Module
from deflint.syntax.typescript.scopes import Imported
from deflint.syntax.typescript.values import UNDEFINED, Value

if TYPE_CHECKING:
    from deflint.model.files import File

__all__ = ["TYPESCRIPT", "UNDEFINED", "Evaluator", "Imported", "Module", "Value", "typescript_module"]

_ROUGH_TOKEN = (
    r"""(?s)(?:\w+|//[^\n]*|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
    r"""|`(?:[^`\\$]|\\.|\$(?!\{))*+`?|\S)"""
)


class TypeScript(Syntax):
    """A file's data is its `Module`. What the grammar cannot parse is a fault only in a value that is asked for."""

    comment_prefix = "//"
    takes_stray_bytes = True

    def parse(self, document: Document) -> object:
        text = document.text
        if fenced := code_fence(document):  # To the grammar, all between the backticks is one string.
            raise fenced
        # The syntax tree alone could exhaust memory, so the count comes first.
        if len(text) > limits.MAX_NODES and any(islice(re.finditer(_ROUGH_TOKEN, text), limits.MAX_NODES, None)):
            message = f"the file is over the limit of {limits.MAX_NODES:,} tokens"
            raise ReadError(message, (0, 0), "move the definitions to a file of their own", "limit")
        return Module(document)

    def layout(self, document: Document) -> Spot:
        return Spot(0, len(document.text), "indirect")

    def comments(self, document: Document) -> Iterable[Span]:
        module = typescript_module(document.file)
        return module.tree.comments() if module else ()

    def spell(self, value: object, like: str, is_key: bool = False) -> str:
        return spell(value, like, is_key)


TYPESCRIPT = TypeScript()
"""The TypeScript reader. See `typescript_module`."""


def typescript_module(file: File) -> Module | None:
    """A file's module. None if it is not text or is past a limit: `file.read(TYPESCRIPT)` has the problem."""
    module = file.read(TYPESCRIPT).data
    return module if isinstance(module, Module) else None
