"""Properties that hold for every dialect, tried on the labelled cases and the rules' examples."""

import itertools
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deflint.base.source import Disk, Overlay
from deflint.config import Options
from deflint.config.catalog import Catalog
from deflint.engine.fixing import fix
from deflint.engine.run import run
from deflint.report import FORMATS, render
from support import CASES, HOT_AGENT, REPOSITORY

pytestmark = pytest.mark.untraced


def read_tree(folder):
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8-sig")
        for path in paths
        if path.name not in ("expect.json", "report.json")
    }


PROJECTS = {
    **{f"{case.parent.name}/{case.name}": read_tree(case) for case in sorted(CASES.glob("*/*"))},
    **{f"{tree.name}/{tree.parent.name}-example": read_tree(tree) for tree in sorted(REPOSITORY.glob("examples/*/*/"))},
    **{f"{rule.id}-rule": dict(rule.bad) for rule in Catalog().rules()},
}
DIALECTS = sorted(Catalog().dialects)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    path = tmp_path_factory.mktemp("in_memory").resolve()
    (path / ".git").mkdir()
    return path


def in_memory(root, files):
    return Overlay(Disk(), {os.path.join(root, name): text.encode() for name, text in files.items()})


def findings(root, files, folder=""):
    """Each finding by its place, with the folder that the project was put in left out."""
    result = run([str(root)], Options(), in_memory(root / folder, files))
    # Where the framework itself refuses a byte order mark, that is one more finding, which its dialect's tests assert.
    kept = [finding for finding in result.findings if "byte order mark" not in finding.message]
    return [(f.location.project_path.removeprefix(folder), *f.location[2:], f.level, f.rule) for f in kept]


def with_comment(name, text):
    """Accents, another script and an astral character, above everything else."""
    prefix = {".yaml": "#", ".yml": "#", ".toml": "#", ".py": "#", ".ts": "//"}.get(os.path.splitext(name)[1])
    return f"{prefix} é 日本語 😀\n{text}" if prefix else f"\n{text}"


SAVED_AS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
}
CHANGES_THE_VALUE = {("crewai/output-file-newline", "no final newline")}


@pytest.mark.parametrize("name", PROJECTS)
def test_files_as_people_save_them_give_the_same_findings(root, name):
    files = PROJECTS[name]
    clean = findings(root, files)
    for way, save in SAVED_AS.items():
        is_alike = findings(root, {path: save(text) for path, text in files.items()}) == clean
        assert is_alike != ((name, way) in CHANGES_THE_VALUE), way
    plain = findings(
        root, {path: re.sub("[é日本語😀]", "x", with_comment(path, "")) + text for path, text in files.items()}
    )
    assert findings(root, {path: with_comment(path, text) for path, text in files.items()}) == plain
    assert findings(root, files, "mes agents été/projets 日本/app/") == findings(root, files, "work/projects/app/")


SPLICES = [
    *(
        "",
        "",
        "null",
        "[]",
        "{}",
        "0",
        "-1",
        "1.5",
        "true",
        '""',
        '" "',
        "[[1]]",
        "{a: 1}",
        "[{}]",
        "[null]",
        "2024-01-01",
    ),
    *(
        ".nan",
        ".inf",
        "1e999",
        "9" * 400,
        "${X}",
        "é😀",
        '"\\ud800"',
        '"\\0"',
        "../x",
        "/",
        ".",
        "a.b.c",
        "{{",
        "<<x",
        "{x}",
    ),
    *("\n", "\n  ", ": ", " = ", "- ", "&a ", "*a", "'", '"', "[", "}", ",", "...x", "# deflint: ignore[x]"),
]
TOKEN = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'|[\w./$-]+|\n +|\S")


@st.composite
def damaged_projects(draw, dialect):
    files = dict(PROJECTS[draw(st.sampled_from([name for name in PROJECTS if name.startswith(dialect)]))])
    editable = [name for name, text in files.items() if name != "deflint.toml" and text.strip()]
    for _ in range(draw(st.integers(1, 3))):
        name = draw(st.sampled_from(editable))
        tokens = list(TOKEN.finditer(files[name]))
        if tokens:
            token = draw(st.sampled_from(tokens))
            splice = draw(st.sampled_from(SPLICES) | st.sampled_from(tokens).map(lambda other: other[0]))
            files[name] = files[name][: token.start()] + splice + files[name][token.end() :]
    return files


def assert_sound(root, files):
    """No crash (the tests turn one into an exception), and every place is inside the text that it names."""
    result = run([str(root)], Options(), in_memory(root, files))
    for excerpt in itertools.chain.from_iterable((finding.excerpt, *finding.related) for finding in result.findings):
        at = excerpt.location
        lines = files[at.project_path].split("\n")
        assert (1, 1) <= (at.line, at.column) <= (at.end_line, at.end_column)
        assert at.column <= len(lines[at.line - 1]) + 1
        assert at.end_column <= len(lines[at.end_line - 1]) + 1
        shown = zip(excerpt.text, lines[at.line - 1][excerpt.first_column - 1 :], strict=False)
        assert all(ours in (theirs, "*") for ours, theirs in shown)
    reports = [render(name, result).encode(errors="backslashreplace") for name in FORMATS]
    assert all(reports) or not result.findings  # Without findings, the concise format is empty.
    return result


@pytest.mark.parametrize("dialect", DIALECTS)
@given(data=st.data())
def test_no_damage_crashes_a_reader_a_rule_or_a_report(root, dialect, data):
    assert_sound(root, data.draw(damaged_projects(dialect)))


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(max_examples=60)
@given(data=st.data())
def test_fixes_keep_files_parsing_and_settle(root, dialect, data):
    source = in_memory(root, data.draw(damaged_projects(dialect)))
    fixed, notices = fix([str(root)], Options(), source, unsafe=True)
    assert notices == []
    assert fix([str(root)], Options(), fixed.source, unsafe=True)[0].changes == []


@pytest.mark.parametrize(
    "step",
    ["model.files.File._load", "model.dialect.Definition.parts_of", "schema.Schema.check", "engine.locating._site"],
)
@pytest.mark.parametrize("command", ["check --fail-on=never", "check --fix", "baseline"])
def test_running_out_of_memory_is_no_verdict(cli, folder, monkeypatch, step, command):
    def exhaust(*_, **__):
        raise MemoryError

    monkeypatch.delenv("DEFLINT_TRACEBACK")
    monkeypatch.setattr(f"deflint.{step}", exhaust)
    done = cli(*command.split(), files={"agent.yaml": HOT_AGENT})
    assert (done.status, done.out, os.listdir(folder)) == (3, "", ["agent.yaml"])
    assert done.err.startswith("deflint: ran out of memory, so there is no verdict")
