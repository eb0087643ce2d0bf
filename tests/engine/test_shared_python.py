"""One Python file may use several frameworks."""

import pytest

from deflint.api import ERROR, PYTHON, Definition, Dialect, Problem, rule, tagged_rule
from deflint.base.source import Disk
from deflint.config import Options, catalog
from deflint.engine.scope import open_projects


def dialect_for(word):
    class Module(Definition):
        dialect, kind = word, "agent"

    @rule(f"{word}/used", ERROR, on=Module)
    def used(module):
        start = module.file.text.index(word)
        if not module.node.document.failed:
            yield Problem(module.node.document.place(start, start + len(word)), f"{word} is used")

    class Framework(Dialect):
        name, title, suffixes = word, word, (".py",)

        def recognise(self, file):
            return f"import {word}" in file.text

        def load(self, file):
            return [Module(file.read(PYTHON).root)]

        def rules(self):
            return [used, tagged_rule(f"{word}/syntax", ERROR, "It does not parse.", on=Module)]

    return Framework()


@pytest.fixture(autouse=True)
def _two_frameworks(monkeypatch):
    dialects = [*catalog.built_in_dialects(), dialect_for("oak"), dialect_for("elm")]
    monkeypatch.setattr(catalog, "built_in_dialects", lambda: dialects)


BOTH = "import oak\nimport elm\n"
OAK, ELM = "a.py:1:8 error oak/used", "a.py:2:8 error elm/used"


@pytest.mark.parametrize("path", [".", "a.py"])
def test_each_dialect_checks_the_file_and_it_counts_once(check, lint, path):
    assert lint({"a.py": BOTH}, path) == [OAK, ELM]
    assert [(file.project_path, file.dialect) for file in check({}, path).files] == [("a.py", "oak")]


@pytest.mark.parametrize("path", [".", "a.py"])
def test_dialect_option_leaves_the_other_framework_and_its_comments_alone(lint, path):
    assert lint({"a.py": "import oak  # deflint: ignore[oak/used]\nimport elm\n"}, path, dialect="elm") == [ELM]


def test_comments_serve_both_dialects(check, lint):
    text = "import oak  # deflint: ignore[oak/used]\nimport elm  # deflint: ignore[elm/used, oak/used]\n"
    assert lint({"a.py": text}) == ["a.py:2:41 warning deflint/unused-suppression"]
    assert check({}).suppressed == 2


def test_a_syntax_error_is_reported_once(lint):
    assert lint({"a.py": BOTH + "x = = 1\n"}) == ["a.py:3:5 error oak/syntax"]


def test_searches_find_the_file_for_each_dialect(check, folder):
    check({"a.py": BOTH, "b.py": "import oak\n"})
    [project] = open_projects(["."], Options(), Disk())
    assert [file.name for file in project.search("elm")] == ["a.py"]
    assert [found.dialect for found in project.definitions("elm")] == ["elm"]


@pytest.mark.parametrize("dialect", ["adk", "holodeck", "dify"])
def test_python_is_never_read_as_yaml(check, dialect):
    assert not check(
        {"agent.py": "def answer(text: str) -> str:\n    return text\n"}, "agent.py", dialect=dialect
    ).findings
