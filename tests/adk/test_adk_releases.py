"""The release that the project uses."""

import pytest

from deflint.api import Problem, Yaml, replace_value
from deflint.base.source import Disk
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.workspace import Workspace
from deflint_rules.adk.analysis.releases import unless_older
from support import write_files

ROOT = "shop/root_agent.yaml"
LLM = "name: clerk\ninstruction: Help.\n"


def locked(version):
    return {"uv.lock": f'[[package]]\nname = "google-adk"\nversion = "{version}"\n'}


@pytest.mark.parametrize(
    ("line", "place", "level"),
    [
        ("colour: red", "3:1 {} adk/unknown-key", "warning"),
        ("modle: a", "3:1 {} adk/unknown-key", "error"),
        ("include_contents: recent", "3:19 {} adk/invalid-value", "warning"),
        ("include_contents: noen", "3:19 {} adk/invalid-value", "error"),
        ("tools: [{name: youtube}]", "3:16 {} adk/unknown-tool", "warning"),
        ("tools: [{name: google_serch}]", "3:16 {} adk/unknown-tool", "error"),
        ("agent_class: Swarm", "3:14 {} adk/agent-class", "warning"),
        ("agent_class: LlmAgnet", "3:14 {} adk/agent-class", "error"),
    ],
)
def test_a_newer_release_may_know_more_names(lint, line, place, level):
    files = {ROOT: f"{LLM}{line}\n", "pyproject.toml": '[project]\ndependencies = ["google-adk>=2"]\n'}
    assert lint(files) == [f"{ROOT}:{place.format('error')}"]
    assert lint(locked("3.1.0")) == [f"{ROOT}:{place.format(level)}"]


def test_the_lock_reports_what_it_decides(lint):
    assert lint({ROOT: f"{LLM}colour: red\n", **locked("3.1.0")}, "uv.lock") == [f"{ROOT}:3:1 warning adk/unknown-key"]


OWN_MODEL = "model_code: {name: shop.own.Model, args: [{name: model, value: a}]}"
SEARCH = "tools: [{name: google_search}]\nmodel: gemini-2.5-pro\nsub_agents: [{config_path: b.yaml}]"


@pytest.mark.parametrize(
    ("line", "place", "accepting", "refusing"),
    [
        ("sub_agents: [{config_path: ../b.yaml}]", "3:28 {} adk/path-outside-folder", "1.38 2.3", "1.39.1 2.4"),
        ("tools: [{name: os.getcwd}]", "3:16 {} adk/blocked-module", "1.38 2.6", "1.40 2.7"),
        (OWN_MODEL, "3:36 {} adk/unknown-key", "1.40 2.1", "2.2"),
        ("tools: null", "3:8 {} adk/wrong-type", "1.22 2.8", "2.9"),
        (SEARCH, "3:16 {} adk/search-tool", "1.40 2.7", "2.8"),
    ],
)
def test_what_an_older_release_accepts_is_a_warning(lint, line, place, accepting, refusing):
    files = {ROOT: f"{LLM}{line}\n", "shop/own.py": "class Model: ...\n"}
    files |= {"shop/b.yaml": "name: b\ninstruction: Help.\n"} if line == SEARCH else {}
    for level, versions in (("warning", accepting), ("error", refusing)):
        for version in versions.split():
            found = [finding for finding in lint({**files, **locked(version)}, "uv.lock") if "under-web" not in finding]
            assert found == [f"{ROOT}:{place.format(level)}"]


@pytest.mark.parametrize(
    ("tool", "expected", "before", "since"),
    [
        ("McpToolset, args: {stdio_server_params: {command: a}}", "3:35 warning adk/stdio-server", "2.6", "2.7"),
        ("VertexAiSearchTool, args: {data_store_id: a}", "3:36 warning adk/args-under-web", "1.28.0", "1.28.1"),
    ],
)
def test_a_guard_that_the_release_lacks_is_not_mentioned(lint, tool, expected, before, since):
    assert lint({ROOT: f"{LLM}tools: [{{name: {tool}}}]\n", **locked(before)}) == []
    assert lint(locked(since)) == [f"{ROOT}:{expected}"]


@pytest.mark.parametrize(("version", "is_refused"), [("1.40", True), ("2.1", False), ("2.8", True), ("2.9", False)])
def test_a_workflow_needs_a_release_that_reads_it(lint, version, is_refused):
    files = {ROOT: "agent_class: Workflow\nname: flow\nedges: [[START, b.yaml]]\n", "shop/b.yaml": LLM}
    assert lint({**files, **locked(version)}) == [f"{ROOT}:1:14 error adk/agent-class"] * is_refused


@pytest.mark.parametrize(("version", "level"), [("1.75.0", "error"), ("3.12.0", "error"), ("3.13.0", "warning")])
def test_a_locked_genai_settles_its_keys(lint, version, level):
    lock = f'[[package]]\nname = "google-genai"\nversion = "{version}"\n'
    files = {ROOT: f"{LLM}generate_content_config: {{colour: red}}\n", "uv.lock": lock}
    assert lint(files) == [f"{ROOT}:3:27 {level} adk/unknown-key"]


@pytest.mark.parametrize(("version", "is_safe"), [("2.8", False), ("2.9", True)])
def test_a_fix_lowered_for_an_older_release_is_unsafe(folder, version, is_safe):
    write_files(folder, {ROOT: LLM, **locked(version)})
    file = Workspace(str(folder), Disk(), SettingsFinder(Options())).file(str(folder / ROOT))
    name = file.read(Yaml("1.1")).root["name"]
    problem = unless_older(Problem(name, "refused", fix=replace_value(name, "a", safe=True)), file, ("2.9", "2.9"))
    assert (problem.fix.safe, problem.level) == (is_safe, None if is_safe else "warning")
