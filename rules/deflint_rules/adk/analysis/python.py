"""What the project's Python means to ADK."""

from __future__ import annotations

import ast

from deflint_rules.adk.data.vocabulary import AGENT_CLASSES, CLASS_SPELLINGS
from deflint_rules.common.python.symbols import Python, Symbol


def config_class(python: Python, symbol: Symbol) -> str | None:
    """The built-in class whose keys a custom agent class takes, unless it declares its own."""
    classes, origin = python.lineage(symbol)
    built_in = CLASS_SPELLINGS.get(origin or "") if "." in (origin or "") else None
    parts = (part for definition in classes for part in ast.walk(definition))
    is_custom = any(getattr(part, "id", getattr(part, "name", "")) in ("config_type", "from_config") for part in parts)
    is_patched = any(".config_type" in file.text for file in symbol.files)
    return built_in if built_in in AGENT_CLASSES and not is_custom and not is_patched else None


def is_model_class(python: Python, symbol: Symbol) -> bool:
    return symbol.kind == "class" and python.lineage(symbol)[1] == "pydantic.BaseModel"


def given_name(symbol: Symbol) -> str | None:
    """The `name="..."` with which an instance is made."""
    for keyword in symbol.definition.keywords if isinstance(symbol.definition, ast.Call) else ():
        if keyword.arg == "name" and isinstance(keyword.value, ast.Constant) and isinstance(keyword.value.value, str):
            return keyword.value.value
    return None


def parameters(symbol: Symbol) -> list[ast.arg]:
    given = symbol.arguments
    return [*given.posonlyargs, *given.args, *given.kwonlyargs] if given else []
