"""The boundaries that keep dialects independent of the engine and of each other."""

import ast
import re

import pytest

from deflint.config.catalog import Catalog, built_in_dialects
from support import REPOSITORY

each_dialect = pytest.mark.parametrize("dialect", built_in_dialects(), ids=lambda dialect: dialect.name)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@each_dialect
def test_engine_names_no_framework(dialect):
    sources = (REPOSITORY / "linter").rglob("*.py")
    assert [path.name for path in sources if re.search(rf"(?i)\b{dialect.name}", path.read_text("utf-8"))] == []


def test_rules_use_only_the_public_api_and_their_own_folder():
    root = REPOSITORY / "rules" / "deflint_rules"
    for path in root.glob("*/**/*.py"):
        allowed = ("deflint.api", "deflint_rules.common", f"deflint_rules.{path.relative_to(root).parts[0]}")
        assert [name for name in imports_of(path) if name.startswith("deflint") and not name.startswith(allowed)] == []


def rule_tags(shape):
    if isinstance(shape, dict):
        tag = shape.get("x-rule", ())
        yield from [tag] if isinstance(tag, str) else tag.values() if isinstance(tag, dict) else ()
        if shape.get("x-open") == "near-miss":
            yield "misspelt-key"
    for part in shape.values() if isinstance(shape, dict) else shape if isinstance(shape, list) else ():
        yield from rule_tags(part)


@each_dialect
def test_every_problem_of_a_reader_or_schema_has_a_rule(dialect):
    tags = {"syntax", "limit", "missing-key", "wrong-type", "invalid-value", *rule_tags(dict(dialect.schemas()))}
    assert [tag for tag in tags if not Catalog().find(f"{dialect.name}/{tag}")] == []
