"""Which files are recognised, and what naming one file reports."""

import json

import pytest

import deflint
from conformance.changes import changes
from deflint_rules.langgraph.rules.examples import COMPILED, GRAPH
from langgraph.projects import TS_GRAPH, brief, config, python, typescript
from support import DEFLINT, REPOSITORY, git, needs_posix, write_files

SCHEMA = "https://langgra.ph/schema.json"
RENAMED = GRAPH + "workflow = builder.compile()\n"


@pytest.mark.parametrize(
    ("name", "text", "is_ours"),
    [
        ("langgraph.json", '{"graph": {}, "x": 1}', True),
        ("langgraph.json", '{"dependencies": [], "x": 1}', True),
        ("langgraph.json", '{"env": ".env"}', True),
        ("langgraph.json", '{"dependencies": ["."] // mine\n}', True),
        ("prod.json", json.dumps({"$schema": SCHEMA}), True),
        ("prod.json", json.dumps({"schema": SCHEMA}), True),
        ("prod.json", f'{{"$schema": "{SCHEMA}",}}', True),
        ("langgraph.json", "", True),
        ("langgraph.json", "{}", True),
        ("langgraph.json", '[{"graphs": {}}]', False),
        ("langgraph.json", '{"name": "x", "dependencies": {"a": "1"}}', False),
        ("langgraph.json", '{"results": {"graphs": 3, "python_version": "3.12"}}', False),
        ("charts.json", '{"graphs": {"a": "./a.py:graph"}}', False),
        ("settings.json", json.dumps({"json.schemas": [{"url": SCHEMA}], "home": SCHEMA}), False),
    ],
)
def test_recognition(name, text, is_ours, check):
    assert [file.dialect for file in check({name: text}).files] == ["langgraph"] * is_ours


@pytest.mark.parametrize("files", [python(), typescript(env=".env")], ids=["python", "typescript"])
def test_recognition_survives_any_one_wrong_key(files, check):
    for where, change, data in changes(json.loads(files["langgraph.json"])):
        if change in ("delete", "misspell", "integer"):
            assert check({"langgraph.json": json.dumps(data)}).files, (where, change)


def test_file_that_the_settings_assign_may_hold_anything(check):
    settings = '[[overrides]]\npaths = ["app.json"]\ndialect = "langgraph"\n'
    assert brief(check({"deflint.toml": settings, "app.json": "[]"})) == ["1:1 error wrong-type"]


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (python(code=RENAMED), "agent.py"),
        (python(code="from parts import graph", files={"parts.py": "other = 1"}), "parts.py"),
        (python(code="from parts import *", files={"parts.py": "other = 1"}), "parts.py"),
        (typescript(code="export * from './parts.js';", files={"parts.ts": "const graph = 1;"}), "parts.ts"),
        (
            {"deploy/langgraph.json": config(graphs={"a": "../a.py:graph"}, dependencies=[".."]), "a.py": RENAMED},
            "a.py",
        ),
        ({"prod.json": config(graphs={"a": "./a.ts:app"}, **{"$schema": SCHEMA}), "a.ts": TS_GRAPH}, "a.ts"),
    ],
)
def test_naming_the_code_reports_what_it_breaks(files, named, check):
    assert [found.partition(" ->")[0] for found in brief(check(files, named))] == ["2:17 error missing-name"]


def test_naming_the_code_leaves_the_other_faults_of_the_config_alone(check):
    assert brief(check(python(python_version="3"), "agent.py")) == []


def test_naming_a_requirement_reports_what_its_release_changes(check):
    files = python(image_distro="bullseye", files={"requirements.txt": "langgraph-cli==0.4.1\n"})
    assert brief(check(files, "requirements.txt")) == ['4:17 warning invalid-value -> "bookworm"']


def test_naming_a_module_brings_in_the_configs_that_import_it_however_indirectly(check):
    files = python(code="import steps\ngraph = make()", files={"steps.py": "from names import A", "names.py": "B = 1"})
    assert brief(check(files, "names.py"))[0].startswith("1:19 error common/missing-import")


@needs_posix
def test_hook_stops_a_commit_that_renames_the_variable_or_moves_the_file(folder):
    def commit():
        git("add", "-A")
        done = git("-c", "core.hooksPath=.git/hooks", "commit", "-m", "A change", check=False)
        git("reset", "-q", "--hard")
        return done.returncode, done.stderr

    git("init", "-q")
    hook = f'#!/bin/sh\nexec "{DEFLINT}" check --hook $(git diff --cached --name-only --diff-filter=d)\n'
    write_files(folder, {**python(), ".git/hooks/pre-commit": hook})
    (folder / ".git/hooks/pre-commit").chmod(0o755)
    assert commit() == (0, "")
    write_files(folder, {"agent.py": RENAMED})
    status, output = commit()
    assert (status, "langgraph.json:2:17: error[langgraph/missing-name]" in output) == (1, True)
    write_files(folder, {"shop/agent.py": COMPILED})
    (folder / "agent.py").unlink()
    status, output = commit()
    assert (status, "langgraph.json:2:17: error[langgraph/missing-file]" in output) == (1, True)


def test_examples():
    assert brief(deflint.check(REPOSITORY / "examples/clean/langgraph")) == []
    assert brief(deflint.check(REPOSITORY / "examples/faulty/langgraph")) == [
        '6:25 error model -> "anthropic:claude-sonnet-4-6"',
        '20:13 warning state-key -> "letter"',
        '31:57 error unknown-node -> "apologise"',
        '4:18 error missing-name -> "./ferry/timetable.py:timetable"',
        '6:21 error version -> "3.12"',
        '7:21 error missing-file -> "./ferry/tickets.py:auth"',
        '8:23 warning unknown-key -> "allow_origins"',
    ]


@pytest.mark.parametrize("text", ["", "\n", "{}\n"])
def test_an_emptied_config_is_an_error(check, text):
    assert {finding.level for finding in check({"langgraph.json": text}).findings} == {"error"}
