"""Everything that a dialect or a rule may use. Our own rules import nothing else from the engine."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from deflint.dialect import Definition, Dialect, Flag
from deflint.document import Document, ReadError, Span, Spot, Syntax
from deflint.edits import (
    add_quotes,
    entry_span,
    remove,
    rename_key,
    replace_value,
    replace_within,
    wrap_value,
)
from deflint.errors import UsageError
from deflint.files import File
from deflint.findings import ErrorType, Level, shown_path
from deflint.masking import MASK, embedded_secrets, is_secret_key, mask
from deflint.nodes import Node
from deflint.problems import Edit, Fix, Place, Problem
from deflint.project import Project
from deflint.rules import Example, Rule, rule, rules_in, tagged_rule
from deflint.schema import JsonSchema, Schema, Validation
from deflint.suggest import Suggestion, near_miss, suggest
from deflint.syntax.json import Json
from deflint.syntax.toml import TOML
from deflint.syntax.yaml import Yaml
from deflint.values import MISSING, Unknown, describe, holds_unknown, join_words, quote, quote_all

if TYPE_CHECKING:
    from deflint.cli.console import write_lines
    from deflint.cli.options import open_file, settings_options
    from deflint.settings import Options
    from deflint.syntax.python import PYTHON, parse_python, python_module, python_place
    from deflint.syntax.typescript import TYPESCRIPT, UNDEFINED, Evaluator, Imported, Module, Value, typescript_module

ERROR, WARNING, NOTE = Level.ERROR, Level.WARNING, Level.NOTE

_ON_FIRST_USE = {
    "deflint.cli.console": ("write_lines",),
    "deflint.cli.options": ("open_file", "settings_options"),
    "deflint.settings": ("Options",),
    "deflint.syntax.python": ("PYTHON", "parse_python", "python_module", "python_place"),
    "deflint.syntax.typescript": (
        "TYPESCRIPT",
        "UNDEFINED",
        "Evaluator",
        "Imported",
        "Module",
        "Value",
        "typescript_module",
    ),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _ON_FIRST_USE.items():
            if name in names:
                return getattr(importlib.import_module(module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "ERROR",
    "MASK",
    "MISSING",
    "NOTE",
    "PYTHON",
    "TOML",
    "TYPESCRIPT",
    "UNDEFINED",
    "WARNING",
    "Definition",
    "Dialect",
    "Document",
    "Edit",
    "ErrorType",
    "Evaluator",
    "Example",
    "File",
    "Fix",
    "Flag",
    "Imported",
    "Json",
    "JsonSchema",
    "Level",
    "Module",
    "Node",
    "Options",
    "Place",
    "Problem",
    "Project",
    "ReadError",
    "Rule",
    "Schema",
    "Span",
    "Spot",
    "Suggestion",
    "Syntax",
    "Unknown",
    "UsageError",
    "Validation",
    "Value",
    "Yaml",
    "add_quotes",
    "describe",
    "embedded_secrets",
    "entry_span",
    "holds_unknown",
    "is_secret_key",
    "join_words",
    "mask",
    "near_miss",
    "open_file",
    "parse_python",
    "python_module",
    "python_place",
    "quote",
    "quote_all",
    "remove",
    "rename_key",
    "replace_value",
    "replace_within",
    "rule",
    "rules_in",
    "settings_options",
    "shown_path",
    "suggest",
    "tagged_rule",
    "typescript_module",
    "wrap_value",
    "write_lines",
]
