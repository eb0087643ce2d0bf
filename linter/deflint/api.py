"""Everything that a dialect or a rule may use. Our own rules import nothing else from the engine."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from deflint.base.errors import UsageError
from deflint.base.masking import MASK, mask
from deflint.base.masking.forms import vendor_secrets
from deflint.base.masking.names import secret_name
from deflint.base.paths import shown_path
from deflint.base.suggest import Suggestion, near_miss, suggest
from deflint.base.values import MISSING, Unknown, describe, holds_unknown, join_words, quote, quote_all
from deflint.model.dialect import Definition, Dialect, Flag
from deflint.model.document import Document, ReadError, Span, Spot, Syntax
from deflint.model.edits import (
    add_quotes,
    entry_span,
    remove,
    rename_key,
    replace_value,
    replace_within,
    wrap_value,
)
from deflint.model.files import File
from deflint.model.findings import ErrorType, Level
from deflint.model.nodes import Node
from deflint.model.parts import Code, Command, Credential, Endpoint, Model, Part, Prompt, Safeguard, Tool
from deflint.model.problems import Edit, Fix, Place, Problem
from deflint.model.project import Project
from deflint.model.references import Reference, Referent
from deflint.model.rules import Example, Rule, rule, rules_below, rules_in, tagged_rule
from deflint.model.validation import JsonSchema, Validation
from deflint.schema import Schema
from deflint.syntax.json import Json
from deflint.syntax.jsonc import Jsonc
from deflint.syntax.plain import PLAIN_TEXT
from deflint.syntax.toml import TOML
from deflint.syntax.yaml import Yaml

if TYPE_CHECKING:
    from deflint.cli.console import write_lines
    from deflint.cli.options import open_file, settings_options
    from deflint.config import Options
    from deflint.model.agents import AgentFacts, Fact, Wiring
    from deflint.model.masking import masked_key, masked_value
    from deflint.schema.placing import with_swallowed_key
    from deflint.syntax.python import PYTHON, parse_python, python_module, python_place
    from deflint.syntax.typescript import TYPESCRIPT, UNDEFINED, Evaluator, Imported, Module, Value, typescript_module

ERROR = Level.ERROR
"""The framework refuses the file, its specification forbids it, or its first run is certain to fail."""
WARNING = Level.WARNING
"""The file loads, but may fail or will not do what its author meant."""
NOTE = Level.NOTE
"""Advice."""

_ON_FIRST_USE = {
    "deflint.cli.console": ("write_lines",),
    "deflint.cli.options": ("open_file", "settings_options"),
    "deflint.config": ("Options",),
    "deflint.model.masking": ("masked_key", "masked_value"),
    "deflint.model.agents": ("AgentFacts", "Fact", "Wiring"),
    "deflint.schema.placing": ("with_swallowed_key",),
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
    "PLAIN_TEXT",
    "PYTHON",
    "TOML",
    "TYPESCRIPT",
    "UNDEFINED",
    "WARNING",
    "AgentFacts",
    "Code",
    "Command",
    "Credential",
    "Definition",
    "Dialect",
    "Document",
    "Edit",
    "Endpoint",
    "ErrorType",
    "Evaluator",
    "Example",
    "Fact",
    "File",
    "Fix",
    "Flag",
    "Imported",
    "Json",
    "JsonSchema",
    "Jsonc",
    "Level",
    "Model",
    "Module",
    "Node",
    "Options",
    "Part",
    "Place",
    "Problem",
    "Project",
    "Prompt",
    "ReadError",
    "Reference",
    "Referent",
    "Rule",
    "Safeguard",
    "Schema",
    "Span",
    "Spot",
    "Suggestion",
    "Syntax",
    "Tool",
    "Unknown",
    "UsageError",
    "Validation",
    "Value",
    "Wiring",
    "Yaml",
    "add_quotes",
    "describe",
    "entry_span",
    "holds_unknown",
    "join_words",
    "mask",
    "masked_key",
    "masked_value",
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
    "rules_below",
    "rules_in",
    "secret_name",
    "settings_options",
    "shown_path",
    "suggest",
    "tagged_rule",
    "typescript_module",
    "vendor_secrets",
    "with_swallowed_key",
    "wrap_value",
    "write_lines",
]
