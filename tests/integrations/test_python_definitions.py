"""Agents in Python get all that files get: comments, masking, baselines, --since, the hook, fixes and the editor."""

from pathlib import Path

import pytest
from lsprotocol import types

from benchmarks.python_projects import FRAMEWORKS
from deflint.config import Options
from deflint.server.actions import Actions
from deflint.server.snapshot import Buffer, Snapshot
from deflint.server.suppressing import suppression
from integrations.samples import reported
from integrations.test_commit import hook, is_silent, refuses, stage  # noqa: F401
from support import git, write_files

SECRET = "Zq8vTr4Lx9Wm2Kp7"
IMPORTS = "import os\nfrom google.adk import Agent\nfrom google.adk.models.lite_llm import LiteLlm as LLM\n"
HIDDEN = "common/hidden-characters"
DESK = FRAMEWORKS["ADK"]()


def changed(files, name, old, new):
    assert old in files[name]
    return {name: files[name].replace(old, new, 1)}


FAULT = changed(DESK, "desk/prompts.py", "Decide", "De\u202ecide")
"""In the second line of a constant, in a module that imports no framework."""
AT = f"desk/prompts.py:3:3 {HIDDEN}"


@pytest.fixture
def found(cli):
    return lambda *arguments, files=None: reported(cli("check", "--format=json", *arguments, files=files))


@pytest.mark.parametrize("path", [".", "desk/agent.py", "desk/prompts.py"])
def test_a_fault_in_a_constant_is_reported_once_where_it_is_written(found, path):
    assert found(path, files=DESK | FAULT | {"desk/second.py": DESK["desk/agent.py"]}) == [AT]


@pytest.mark.parametrize("path", [".", "desk/agent.py", "desk/prompts.py"])
@pytest.mark.parametrize("comment", ["ignore", "ignore-file"])
def test_a_comment_above_the_constant_suppresses_it(found, path, comment):
    files = changed(FAULT, "desk/prompts.py", "RULES", f"# deflint: {comment}[{HIDDEN}]\nRULES")
    assert found(path, files=DESK | files) == []


def test_a_comment_in_a_call_serves_its_line_and_one_in_a_string_is_none(found):
    call = 'from google.adk import Agent\nAgent(\n    name="a",\n    model="gemini-flash-latest",\n'
    call += '    instruction="C\u202e{}",{}\n)\n'
    comment = f"  # deflint: ignore[{HIDDEN}]"
    assert found(files={"a.py": call.format("", comment)}) == []
    assert found(files={"a.py": call.format(comment, "")}) == [f"a.py:5:19 {HIDDEN}"]
    unused = call.format("", comment).replace("\u202e", "")
    assert found(files={"a.py": unused}) == ["a.py:5:41 deflint/unused-suppression"]


@pytest.mark.parametrize(
    ("above", "llm"),
    [
        ("", f'LLM(model="ollama/a", api_key="{SECRET}")'),
        ("", f'LLM(model="ollama/a", extra_headers={{"X-Shop": "{SECRET}"}})'),
        ("", f'LLM(model="ollama/a", api_key=os.getenv("SHOP", "{SECRET}"))'),
        ('os.getenv("DB_PASSWORD", "Zq8vT"); ', "None"),
        (f'OURS = "{SECRET}"; os.getenv("SHOP", OURS); ', "None"),
        ("", f'LLM(model="ollama/a", api_key=f"{{keys["{SECRET}"]}}")'),
        ("", f'LLM(model="ollama/a", api_key=decode(b"{SECRET}"))'),
        (f'OURS = "{SECRET}"; ', 'LLM(model="ollama/a", api_key=OURS)'),
        (f'first = "{SECRET}"; second = first; ', 'LLM(model="ollama/a", api_key=second)'),
        (f'os.environ["SHOP"] = "{SECRET}"; ', "'gemini-flash-latest'"),
    ],
)
def test_a_credential_on_the_line_of_a_finding_is_masked(cli, above, llm):
    code = f'{IMPORTS}{above}Agent(name="a", instruction="B\u202e", model={llm})\n'
    shown = cli("check", files={"a.py": code}).out + cli("check", "--diff", "--unsafe-fixes").out
    assert (HIDDEN in shown, "****" in shown, SECRET[:5] in shown) == (True, True, False)


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ('Agent(name="a", model=os.getenv("MODEL", "gemini-3.5-flash"))', '"gemini-3.5-flash"'),
        ('USUAL = "gemini-3.5-flash"; Agent(name="a", model=os.environ.get("M", USUAL))', '"gemini-3.5-flash"'),
        ('def make(api_key: str): return Agent(name="a", model=LLM("x/y", api_key=api_key))', "api_key=api_key))"),
        ('Agent(name="a", model=LLM("x/y", headers={"X-Token": shop.token_2}))', "shop.token_2"),
        ('Agent(name="a", model=LLM("x/y", api_key=config("SHOP_KEY")))', "api_key=config("),
        ('Agent(name="a", model="x/MyOwnXL")  # You can pass MyOwnXL', 'model "x/MyOwnXL"'),
    ],
)
def test_names_and_ordinary_settings_stay_readable(cli, code, shown):
    files = {"a.py": f"{IMPORTS}{code}\n", "deflint.toml": '[policy]\nmodels = ["anthropic/*"]\n'}
    assert shown in cli("check", "--select=policy/model", files=files).out


def test_a_baseline_and_since_hide_what_is_old_while_lines_move(commit, cli, found):
    commit(DESK | FAULT)
    cli("baseline")
    moved = {"desk/prompts.py": "# Texts.\n" + FAULT["desk/prompts.py"]} | changed(
        DESK, "desk/agent.py", "Check", "Ch\u202eeck"
    )
    for options in ([], ["--no-baseline", "--since=HEAD"]):
        assert found(*options, files=moved) == [f"desk/agent.py:7:60 {HIDDEN}"]
        assert found(*options, "desk/prompts.py") == []
    assert "desk/prompts.py: stale baseline entry" in cli("check", files=DESK).err


def test_a_fix_reaches_a_module_that_only_holds_constants(cli):
    done = cli("check", "--fix", "--unsafe-fixes", files=DESK | FAULT)
    assert (done.status, Path("desk/prompts.py").read_text("utf-8")) == (0, DESK["desk/prompts.py"])


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_the_hook_refuses_what_breaks_an_unchanged_agent(commit, hook, framework):  # noqa: F811
    commit(files := FRAMEWORKS[framework]())
    constants = next(name for name in files if name.endswith("prompts.py"))
    stage(changed(files, constants, "Decide", "Settle"))
    assert is_silent(hook())
    stage(changed(files, constants, "RULES", "POLICY"))
    refuses(hook(), "error[common/missing-import]", '"RULES"')


def test_the_hook_refuses_to_delete_a_module_of_an_agents_package(commit, hook):  # noqa: F811
    commit(DESK)
    git("rm", "desk/prompts.py")
    refuses(hook(), 'this change deletes "desk/prompts.py"')


def test_the_hook_refuses_an_import_of_a_module_that_is_not_staged(commit, hook):  # noqa: F811
    write_files(".", DESK)
    git("add", "desk/agent.py", "desk/tools.py", "desk/__init__.py")
    assert "git add desk/prompts.py" in hook().out


def test_the_editor_checks_an_unsaved_constant_and_offers_its_actions(folder):
    write_files(folder, DESK)
    uri = (folder / "desk/prompts.py").as_uri()
    snapshot = Snapshot([Buffer(uri, 1, FAULT["desk/prompts.py"])], Options(), "utf-16")
    [diagnostic] = snapshot.publications()[uri].diagnostics
    assert (diagnostic.code, str(diagnostic.range)) == (HIDDEN, "2:2-2:3")
    [finding] = snapshot.findings[str(folder / "desk/prompts.py")]
    assert suppression(snapshot, finding) == (DESK["desk/prompts.py"].index("RULES"), f"# deflint: ignore[{HIDDEN}]\n")
    request = types.CodeActionParams(types.TextDocumentIdentifier(uri), diagnostic.range, types.CodeActionContext([]))
    assert finding.repair.title in " ".join(action.title for action in Actions(snapshot, versioned=False).at(request))


def test_the_editor_shows_what_an_unsaved_rename_breaks(folder):
    write_files(folder, DESK)
    buffer = Buffer((folder / "desk/prompts.py").as_uri(), 1, DESK["desk/prompts.py"].replace("RULES", "POLICY"))
    [diagnostic] = (
        Snapshot([buffer], Options(), "utf-16").publications()[(folder / "desk/agent.py").as_uri()].diagnostics
    )
    assert (diagnostic.code, diagnostic.range.start.line) == ("common/missing-import", 2)
