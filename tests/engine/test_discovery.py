import io
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deflint.base.globs import Globs
from deflint.base.source import Disk
from support import AGENT, HOT_AGENT, git, write_files

HOT = "5:16 error holodeck/invalid-value"


def test_folders_honour_nested_gitignores_and_negation(lint):
    files = dict.fromkeys(("a/agent.yaml", "out/agent.yaml", "b/x.yaml", "b/keep.yaml", "b/c/y.yaml"), HOT_AGENT)
    files |= {".gitignore": "\ufeffout/\r\n[bad\r\n", "b/.gitignore": "*.yaml\n!keep.yaml\n"}
    assert lint(files) == [f"a/agent.yaml:{HOT}", f"b/keep.yaml:{HOT}"]
    assert lint({}, "b/c") == []


def test_named_files_and_folders_outrank_ignores_and_excludes(lint):
    files = {"out/agent.yaml": HOT_AGENT, ".gitignore": "out/\n", "deflint.toml": 'exclude = ["out/**"]\n'}
    assert lint(files) == []
    assert lint({}, "out/agent.yaml") == lint({}, "out") == [f"out/agent.yaml:{HOT}"]


def test_named_excluded_folder_is_checked_whole(lint):
    files = {
        "out/agent.yaml": AGENT,
        "out/config.yml": "execution:\n  llm_timeout: soon\n",
        "deflint.toml": 'exclude = ["out"]\n',
    }
    assert lint(files, "out") == ["out/config.yml:2:16 error holodeck/wrong-type"]


def test_excluded_file_gets_no_findings_even_when_it_is_loaded(lint):
    files = {"agent.yaml": AGENT, "config.yml": "port: 80\n", "deflint.toml": 'exclude = ["config.yml"]\n'}
    assert lint(files) == lint({}, "agent.yaml") == []


def test_force_exclude_applies_to_named_files(cli):
    files = {"out/agent.yaml": HOT_AGENT, "node_modules/agent.yaml": HOT_AGENT, "deflint.toml": 'exclude = ["out/"]\n'}
    run = cli("check", "--force-exclude", "out/agent.yaml", "node_modules/agent.yaml", files=files)
    assert (run.status, run.err) == (0, "")
    assert "nothing was checked" in run.out


def test_dependency_folders_are_skipped_but_hidden_ones_are_not(lint):
    names = ("node_modules/p/agent.yaml", "env/agent.yaml", ".venv/agent.yaml", ".agents/agent.yaml")
    assert lint({**dict.fromkeys(names, HOT_AGENT), "env/pyvenv.cfg": ""}) == [f".agents/agent.yaml:{HOT}"]


def test_overlapping_paths_report_once(lint):
    assert lint({"a/agent.yaml": HOT_AGENT}, ".", "a", "a/agent.yaml", "./a/../a/agent.yaml") == [f"a/agent.yaml:{HOT}"]


def test_paths_are_shown_from_the_working_directory_and_stored_from_the_git_root(check, folder, monkeypatch):
    git("init", "-q")
    write_files(folder, {"a/agent.yaml": HOT_AGENT, "b/x": ""})
    monkeypatch.chdir("b")
    (finding,) = check({}, "../a").findings
    assert (finding.location.file, finding.location.project_path) == ("../a/agent.yaml", "a/agent.yaml")


def test_standard_input_stands_in_for_a_file_and_sees_its_neighbours(cli, monkeypatch):
    inheriting = AGENT.replace("  name: gpt-4x\n", "  top_p: 7\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(inheriting.encode())))
    config = {"a/config.yml": "providers:\n  openai: {provider: openai, name: gpt-4x}\n"}
    run = cli("check", "-", "--stdin-filename", "a/agent.yaml", files=config)
    assert run.out.startswith("a/agent.yaml:4:10: error[holodeck/invalid-value]")
    assert "1 error." in run.out


def test_named_config_reports_what_it_breaks_and_nothing_else(lint):
    files = {"agent.yaml": HOT_AGENT.replace("  name: gpt-4x\n", ""), "config.yml": "execution:\n  verbose: true\n"}
    assert lint(files, "config.yml") == ["agent.yaml:2:1 error holodeck/missing-key"]


def test_named_schema_file_is_found_through_its_agent(lint):
    files = {"agent.yaml": HOT_AGENT + "response_format: s/reply.json\n", "s/reply.json": '{"type": "dict"}'}
    assert lint(files, "s/reply.json") == ["s/reply.json:1:10 error holodeck/response-format-schema"]


def test_fault_in_a_shared_file_is_reported_once(lint):
    agents = {f"{number}.yaml": AGENT + "response_format: reply.json\n" for number in range(3)}
    assert lint({**agents, "reply.json": '{"type": "dict"}'}) == [
        "reply.json:1:10 error holodeck/response-format-schema"
    ]


@pytest.fixture
def touched(monkeypatch):
    """The paths that are read or listed."""
    paths = []
    for method in ("read", "entries"):
        original = getattr(Disk, method)
        monkeypatch.setattr(
            Disk, method, lambda self, path, *rest, call=original: paths.append(path) or call(self, path, *rest)
        )
    return paths


def test_naming_an_agent_searches_nothing_and_reads_each_file_once(check, folder, touched):
    files = {"a/agent.yaml": AGENT, "a/config.yml": "execution: {}\n", "b/agent.yaml": AGENT, "b/x.py": ""}
    check(files, "a/agent.yaml")
    assert sorted(touched) == [str(folder / "a" / "agent.yaml"), str(folder / "a" / "config.yml")]


def test_files_lists_dialect_and_kind(cli):
    run = cli("files", files={"agent.yaml": AGENT, "config.yml": "execution: {}\n", "other.yaml": "a: 1\n"})
    assert run.out == "agent.yaml\tholodeck\tagent\nconfig.yml\tholodeck\tconfig\n"


@pytest.mark.filterwarnings("error")
def test_a_character_class_in_a_gitignore_prints_no_python_warning(lint):
    assert lint({".gitignore": "[[:digit:]]*.log\n[a--b]\n", "agent.yaml": AGENT}) == []


PATTERNS = st.lists(st.sampled_from([*"ab*?/!#. \\", "**", "[ab]", "./"]), min_size=1, max_size=5).map("".join)


@given(st.lists(PATTERNS, max_size=3), st.lists(st.text("ab!#. ", min_size=1, max_size=3), min_size=1, max_size=3))
def test_the_glance_at_a_path_never_changes_the_verdict_of_the_patterns(patterns, parts):
    quick, thorough = Globs("top", patterns), Globs("top", patterns)
    thorough._pieces = {""}
    path = os.path.join("top", *parts)
    assert [quick.verdict(path, kind) for kind in (False, True)] == [
        thorough.verdict(path, kind) for kind in (False, True)
    ]
