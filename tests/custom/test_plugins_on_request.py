"""No code of a checked tree runs unless it is asked for, and no rule is lost in silence."""

import pytest

import deflint
from support import AGENT, git, write_files

PLUGIN = """from deflint.api import *
open(__file__ + ".ran", "w").close()

@rule("acme/always", ERROR, on=Definition)
def always(definition):
    yield Problem(definition.node, "seen")
"""


def project(prefix=""):
    files = {"deflint.toml": 'plugins = ["acme.py"]\n', "acme.py": PLUGIN, "agent.yaml": AGENT}
    return {prefix + name: text for name, text in files.items()}


def has_run(folder):
    return any(folder.parent.rglob("*.ran"))


@pytest.mark.parametrize("prefix", ["", "team/"])
@pytest.mark.parametrize("command", [["check"], ["check", "--fix"], ["baseline"]])
def test_a_verdict_needs_a_choice(cli, folder, command, prefix):
    run = cli(*command, files=project(prefix))
    assert (run.status, run.out, has_run(folder)) == (2, "", False)
    assert f"{prefix}deflint.toml names plug-ins" in run.err
    assert "--plugins to run them, or --no-plugins" in run.err


def test_the_library_needs_a_choice_too(check, folder):
    with pytest.raises(deflint.UsageError, match="plugins=True"):
        check(project())
    assert (check({}, plugins=False).findings, has_run(folder)) == ([], False)
    assert [finding.rule for finding in check({}, plugins=True).findings] == ["acme/always"]


@pytest.mark.parametrize(
    "command", ["rules", "explain common/credential", "schema", "files", "agents", "settings", "check --no-plugins"]
)
def test_other_commands_leave_them_out_and_say_so(cli, folder, command):
    run = cli(*command.split(), files=project())
    assert (run.status, has_run(folder)) == (0, False)
    assert run.err.count("deflint.toml: its plug-ins are left out; --plugins runs them") == 1


@pytest.mark.parametrize(
    ("options", "status"), [("--plugins", 1), ("--hook", 1), ("--hook --no-plugins", 0), ("--plugins --no-plugins", 0)]
)
def test_the_option_and_the_hook_run_them(cli, folder, options, status):
    assert cli("check", *options.split(), "agent.yaml", files=project()).status == status
    assert has_run(folder) == bool(status)


@pytest.mark.parametrize("options", [[], ["--plugins"], ["--hook"]])
@pytest.mark.parametrize("prefix", ["node_modules/a/", "x/.venv/", "old/", "old/deep/", "../"])
def test_settings_that_are_not_the_projects_never_run_any(cli, folder, prefix, options):
    files = project(prefix) | {"agent.yaml": AGENT}
    if prefix != "../":
        files["deflint.toml"] = 'exclude = ["old"]\n'
    run = cli("check", *options, f"{prefix.removeprefix('../')}agent.yaml", files=files)
    assert (run.status, has_run(folder)) == (0, False)
    assert "deflint.toml: its plug-ins never run, because" in run.err


def test_a_project_may_itself_lie_in_a_folder_with_a_dependencys_name(cli, folder):
    write_files(folder, project("../vendor/own/"))
    git("init", "-q", "../vendor/own")
    assert cli("check", "--plugins", "../vendor/own").status == 1


def test_settings_that_are_named_run_theirs_from_anywhere(cli):
    files = project("../") | {"agent.yaml": AGENT}
    assert cli("check", "--plugins", "--config", "../deflint.toml", files=files).status == 1
