"""The boundaries that keep dialects independent of the engine and of each other."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import grimp
import pytest

from benchmarks.projects import write_agents
from deflint.config.catalog import Catalog, built_in_dialects
from deflint_rules.common.dialect import OnlyPython
from support import REPOSITORY

each_dialect = pytest.mark.parametrize("dialect", built_in_dialects(), ids=lambda dialect: dialect.name)


def folder_of(dialect):
    return REPOSITORY / "rules" / "deflint_rules" / dialect.name.replace("-", "_")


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
    if isinstance(dialect, OnlyPython):
        # `common/invalid-python` reports the reader's, and without a release table nothing else is judged.
        tags = ["unknown-key", "missing-key", "wrong-type"] if (folder_of(dialect) / "data").is_dir() else []
        assert not dialect.schemas()
    else:
        tags = {"syntax", "limit", "missing-key", "wrong-type", "invalid-value", *rule_tags(dict(dialect.schemas()))}
    assert [tag for tag in tags if not Catalog().find(f"{dialect.name}/{tag}")] == []


@each_dialect
def test_folder_has_the_one_shape(dialect):
    folder = folder_of(dialect)
    names = {path.relative_to(folder).parts[0].removesuffix(".py") for path in folder.rglob("*.py")}
    required = {"__init__", "recognition", "loading", "references", "definitions", "shapes", "rules"}
    if isinstance(dialect, OnlyPython):
        assert {"__init__", "definitions"} <= names <= required - {"loading", "references"} | {"data", "analysis"}
        assert ("rules" in names) == (folder / "rules" / "examples.py").is_file()
        return
    assert required <= names <= required | {"advice", "data", "analysis", "commands"}
    assert (folder / "rules" / "examples.py").is_file()


def test_no_modules_of_a_dialect_import_each_other():
    graph = grimp.build_graph("deflint_rules", cache_dir=None)
    order = TopologicalSorter({name: graph.find_modules_directly_imported_by(name) for name in graph.modules})
    assert set(order.static_order()) == graph.modules


def test_start_up_imports_no_more_of_a_dialect_than_recognition_needs():
    script = "import sys, deflint.config.catalog as c; c.built_in_dialects(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    inner = {name.split(".")[2] for name in loaded if name.startswith("deflint_rules.") and name.count(".") > 1}
    assert inner <= {"recognition", "data", "dialect", "targets"}


def test_one_agent_pays_for_no_other_dialect_and_no_idle_library(tmp_path):
    script = "import atexit, sys, deflint.__main__ as m; atexit.register(lambda: print(*sys.modules)); m.main()"
    output = subprocess.check_output([sys.executable, "-c", script, "check"], cwd=write_agents(tmp_path, 1), text=True)
    others = "|".join(folder_of(dialect).name for dialect in built_in_dialects() if dialect.name != "holodeck")
    idle = (
        rf"deflint_rules\.(({others})\.(?!recognition|data)|policy\.|common\.python)|deflint\.syntax\.(python|typescript)"
        r"|(uuid|gettext|socket|hashlib|rapidfuzz|yaml|ruamel|jsonschema|jinja2|packaging|tree_sitter)\b"
    )
    assert "deflint_rules.holodeck.rules" in output
    assert [name for name in output.split() if re.match(idle, name)] == []
