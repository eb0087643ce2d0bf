"""Replay the recorded verdicts of the real loaders, and check the runner that records them."""

import json
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from conformance import environment, facts, oracle
from conformance.comparison import Outcome, compare, compare_all
from conformance.framework import Excuse, Framework, SetupError, frameworks
from conformance.python_changes import python_changes
from conformance.recording import record, replay
from conformance.summary import DISAGREEMENTS, Summary
from conformance.variants import variants
from support import AGENT, HOT_AGENT, write_files

pytestmark = pytest.mark.untraced

# A stand-in loader. It keeps state in a module of the project, which must not outlive a variant.
ORACLE = """
import sys, yaml

def load(folder):
    print("noise on standard output")
    sys.path.insert(0, str(folder))
    from package import state
    state.calls.append(folder)
    assert len(state.calls) == 1
    if "name" not in yaml.safe_load((folder / "agent.yaml").read_text()):
        raise ValueError("no name")
"""


@pytest.mark.parametrize("framework", frameworks().values(), ids=lambda framework: framework.name)
def test_recorded_verdicts_hold(framework, tmp_path):
    comparisons = list(replay(framework, tmp_path))
    assert {Outcome.PASSED, Outcome.CAUGHT} <= {comparison.outcome for comparison in comparisons}
    assert [f"{c.outcome}: {c.variant}" for c in comparisons if c.outcome in DISAGREEMENTS] == []


@pytest.fixture
def make_framework(tmp_path, monkeypatch):
    monkeypatch.setattr(oracle, "CACHE", tmp_path / "cache")

    def make(seed, packages=()):
        settings = f'installer = "pip"\npackages = {json.dumps(packages)}\nmutate = ["*"]\nkeep = ["*.py"]\n'
        files = {f"seeds/one/{name}": text for name, text in {"package/state.py": "calls = []", **seed}.items()}
        write_files(tmp_path / "toy", {"framework.toml": settings, "oracle.py": ORACLE, **files})
        return Framework.read(tmp_path / "toy")

    return make


def run(framework, *names):
    chosen = [variant for variant in variants(framework) if variant.name.partition(" ")[2] in names]
    return list(compare_all(framework, chosen, Path(sys.prefix), fresh=True))


def test_each_variant_is_one_change(make_framework):
    texts = {v.name: v.text for v in variants(make_framework({"a.yaml": "# mark\nsize: 3\ntags: [red]\n"}))}
    assert texts["one/a.yaml .size delete"] == "# mark\ntags:\n- red\n"
    assert texts["one/a.yaml .size duplicate"] == "# mark\nsize: 3\nsize: 3\ntags:\n- red\n"
    assert yaml.safe_load(texts["one/a.yaml .size misspell"]) == {"szie": 3, "tags": ["red"]}
    assert yaml.safe_load(texts["one/a.yaml .size quote"]) == {"size": "3", "tags": ["red"]}
    assert yaml.safe_load(texts["one/a.yaml .tags[0] null"]) == {"size": 3, "tags": [None]}
    assert "# mark\nsize: 3\ntags:\n- red\n" not in texts.values()


def test_json_inside_a_source_file_is_changed_in_place(make_framework):
    texts = {v.name: v.text for v in variants(make_framework({"a.ts": 'f(/*<*/{"a": 1}/*>*/);'}))}
    assert texts["one/a.ts .a duplicate"] == 'f(/*<*/{\n  "a": 1,\n  "a": 1\n}/*>*/);'


SOURCE = """\
from a.tools import Agent
@tool("é")
def find(query, state):  # keep body
    return query
one = Agent(name="desk", tools=[find, {"k": 1}])
one.start()
print(1)  # keep
"""


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("1:21 import.Agent misspell", "from a.tools import Aegnt as Agent"),
        ("1:1 import.a.tools misspell-module", "from a.tolos import Agent"),
        ("2:2 find@tool uncalled", "@tool"),
        ("2:2 find@tool delete", ""),
        ("2:7 tool.0 integer", "@tool(7)"),
        ("3:17 find(state) delete", "def find(query, ):  # keep body"),
        ("3:17 find() extra-parameter", "def find(query, state, zzqx):  # keep body"),
        ("5:7 one trailing-comma", 'one = Agent(name="desk", tools=[find, {"k": 1}]),'),
        ("5:13 Agent.name delete", 'one = Agent( tools=[find, {"k": 1}])'),
        ("5:13 Agent.name misspell", 'one = Agent(nmae="desk", tools=[find, {"k": 1}])'),
        ("5:33 Agent.tools[0] duplicate", 'one = Agent(name="desk", tools=[find, find, {"k": 1}])'),
        ("5:40 Agent.tools[1].k delete", 'one = Agent(name="desk", tools=[find, {}])'),
        ("6:1 start misspell-method", "one.satrt()"),
        ("6:1 start extra-keyword", 'one.start(zzqx="zzqx")'),
        ("6:1 start delete", "pass"),
    ],
)
def test_python_is_changed_in_place(name, line):
    texts = {f"{where} {change}": text for where, change, text in python_changes(SOURCE)}
    lines = SOURCE.splitlines()
    lines[int(name.partition(":")[0]) - 1] = line
    assert texts[name].splitlines() == lines
    assert all("    return query\n" in text and "print(1)" in text for text in texts.values())


@pytest.mark.parametrize(
    ("text", "refusal", "excuse", "outcome"),
    [
        (AGENT, None, None, Outcome.PASSED),
        (AGENT, "no", Excuse("warning", "needs a warning to cover"), Outcome.MISSED),
        (AGENT + "name: again\n", "no", Excuse("warning", "why"), Outcome.WARNED),
        (AGENT + "name: again\n", "no", Excuse("start-up", "of the other direction"), Outcome.MISSED),
        (HOT_AGENT, "no", None, Outcome.CAUGHT),
        (HOT_AGENT, None, None, Outcome.FALSE_ERROR),
        (HOT_AGENT, None, Excuse("start-up", "why", ["*/invalid-value"], "^hot$"), Outcome.STRICTER),
        (HOT_AGENT, None, Excuse("start-up", "of another variant", variants="cold"), Outcome.FALSE_ERROR),
        (HOT_AGENT + "extra: 1\n", None, Excuse("start-up", "of one error", ["*/invalid-value"]), Outcome.FALSE_ERROR),
    ],
)
def test_outcomes(folder, text, refusal, excuse, outcome):
    write_files(folder, {"agent.yaml": text})
    assert compare("hot", folder, refusal, [excuse] if excuse else []).outcome == outcome


def test_a_run_asks_the_oracle_and_a_false_error_misses_the_target(make_framework):
    framework = make_framework({"agent.yaml": AGENT})
    comparisons = run(framework, ".name delete", ".name string", ".model.provider string")
    assert [(c.refusal, c.outcome) for c in comparisons] == [
        ("ValueError: no name", Outcome.CAUGHT),
        (None, Outcome.PASSED),
        (None, Outcome.FALSE_ERROR),
    ]
    assert Summary(framework, comparisons[:2]).meets_target
    assert not Summary(framework, comparisons).meets_target


def test_a_recording_is_replayed_until_a_seed_changes(make_framework, tmp_path):
    framework = make_framework({"agent.yaml": AGENT})
    record(framework, run(framework, ".name delete", ".name string"))
    assert [c.outcome for c in replay(framework, tmp_path / "replay")] == [Outcome.CAUGHT, Outcome.PASSED]
    with pytest.raises(SetupError, match="stale"):
        list(replay(make_framework({"agent.yaml": AGENT + "author: x\n"}), tmp_path / "again"))


def test_a_bad_seed_or_another_version_stops_the_run(make_framework):
    with pytest.raises(SetupError, match="error in the seed one"):
        run(make_framework({"agent.yaml": HOT_AGENT}))
    with pytest.raises(SetupError, match=r"has pytest .*, not 0\.1"):
        run(make_framework({"agent.yaml": AGENT}, ["pytest==0.1"]))


def test_a_python_that_a_framework_needs_must_be_on_the_path(make_framework, tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "CACHE", tmp_path / "cache")
    with pytest.raises(SetupError, match=r"python3\.99 is not on the PATH"):
        environment.install(replace(make_framework({}), python="3.99"))


@pytest.mark.parametrize("framework", facts.with_facts().values(), ids=lambda framework: framework.name)
def test_vendor_tables_come_from_the_pinned_release(framework):
    written = (facts.RULES / framework.name / "data" / "vendor.py").read_text(encoding="utf-8")
    assert written.startswith(facts.heading(framework))


def test_facts_become_a_module_and_the_check_mode_sees_a_change(make_framework, tmp_path, capsys):
    framework = make_framework({}, [f"pytest=={pytest.__version__}"])
    tables = {"ONE": ["a b"], "KEYS": {"x": [f"key, {number}" for number in range(40)], "y": []}}
    script = f"def load(folder):\n    (folder / 'facts.json').write_text({json.dumps(tables)!r})\n"
    write_files(framework.folder, {"facts.py": script})
    text, path = facts.module(framework, facts.ask(framework, Path(sys.prefix))), tmp_path / "vendor.py"
    assert [facts.update(path, text, check=check) for check in (True, False, True)] == [False, False, True]
    assert json.loads(json.dumps([runpy.run_path(path)[name] for name in tables])) == list(tables.values())
    assert not facts.update(path, text.replace("a b", "a c"), check=True)
    assert ('+ONE = ("a c",)' in capsys.readouterr().out, path.read_text()) == (True, text)


def test_each_entry_of_a_long_table_has_its_own_line(make_framework):
    text = facts.module(make_framework({}, ["toy==1"]), {"LONG": {f"key{n}": ["≥"] for n in range(20)}})
    assert text.splitlines()[3:6] == ["LONG = {", '    "key0": ("≥",),', '    "key1": ("≥",),']
