"""The hooks, installed from a local clone by the real runners and run by `git commit`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from integrations.samples import PROMPTED
from support import AGENT, HOT_AGENT, REPOSITORY, git, write_files

PROGRAMS = Path(sys.executable).parent
CONFIG = "providers:\n  openai:\n    provider: openai\n    name: gpt-4x\n"
DELEGATING = AGENT.replace("openai", "anthropic").replace("gpt-4x", "claude-sonnet-4-6") + (
    "claude:\n  agents: {aide: {description: Helps, prompt_file: prompt.md}}\n"
)
CREW = {
    "crew/config/agents.yaml": "writer:\n  role: Writer\n  goal: Write\n  backstory: Has written.\n",
    "crew/config/tasks.yaml": "draft:\n  description: Write it.\n  expected_output: A text.\n  agent: writer\n",
    "crew/crew.py": """from crewai import Agent, Task
from crewai.project import CrewBase, agent, task

@CrewBase
class Writers:
    @agent
    def writer(self):
        return Agent(config=self.agents_config["writer"])

    @task
    def draft(self):
        return Task(config=self.tasks_config["draft"])
""",
}


def program(name, *arguments):
    done = subprocess.run([shutil.which(name, path=PROGRAMS), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(params=["pre-commit", "prek"])
def install(request, commit, release, shared_folder, monkeypatch):
    """Commit some files and a configuration with one hook, then install the hook."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(shared_folder / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(shared_folder / "prek"))
    # Where prek finds no uv, it is to take it from the package index.
    monkeypatch.setenv("PREK_UV_SOURCE", "pip")
    monkeypatch.delenv("SKIP", raising=False)
    monkeypatch.setenv("PATH", str(PROGRAMS), prepend=os.pathsep)

    def run(files, **hook):
        revision = git("rev-parse", "HEAD", cwd=release).stdout.strip()
        hook = {"id": "deflint", **hook}
        config = {"repos": [{"repo": str(release), "rev": revision, "hooks": [hook]}]}
        commit({**files, ".pre-commit-config.yaml": json.dumps(config)})
        program(request.param, "install")

    return run


def attempt(files):
    """Whether a commit of these files went through, and what it printed. A refused one is undone."""
    write_files(".", files)
    git("add", "-A")
    done = git("commit", "-m", "A change", check=False)
    git("reset", "-q", "--hard")
    return done.returncode == 0, done.stdout + done.stderr


def blocks(files, finding):
    committed, output = attempt(files)
    assert not committed
    assert finding in output


def passes(files):
    committed, output = attempt(files)
    assert committed, output
    assert "Passed" in output
    return output


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_manifest_and_own_configuration_are_valid(runner, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path))
    monkeypatch.setenv("PREK_HOME", str(tmp_path))
    program(runner, "validate-manifest", REPOSITORY / ".pre-commit-hooks.yaml")
    program(runner, "validate-config", REPOSITORY / ".pre-commit-config.yaml")


def test_the_staged_files_hook(install):
    files = {
        "old/agent.yaml": HOT_AGENT,
        "app/agent.yaml": DELEGATING + "response_format: answer.json\n",
        "app/prompt.md": "Be brief.",
        "app/answer.json": '{"type": "object", "properties": {}}',
        "deflint.toml": 'exclude = ["ours/**"]\n',
    }
    install({**files, **CREW}, exclude="^theirs/", args=["--fail-on", "warning"])
    blocks({"agent.yaml": HOT_AGENT}, "agent.yaml:5:16: error[holodeck/invalid-value]")
    blocks({"-x.yaml": AGENT + "name: again\n"}, "-x.yaml:7:1: warning[holodeck/duplicate-key]")
    blocks({"app/prompt.md": "\n"}, "app/agent.yaml:8:52: error")
    blocks({"app/answer.json": '{"type": "object", "anyOf": []}'}, "app/answer.json:1:20: error")
    blocks({"app/config.yaml": CONFIG + "    temperature: 3\n"}, "app/config.yaml:5:18: error")
    blocks(
        {"crew/crew.py": CREW["crew/crew.py"].replace("def writer", "def author")}, "crew/config/tasks.yaml:4:10: error"
    )
    unrelated = {"compose.yaml": "a: [", "notes.md": "Hi", "tool.py": "def ("}
    output = passes({"agent.yaml": AGENT, "ours/agent.yaml": HOT_AGENT, "theirs/agent.yaml": HOT_AGENT, **unrelated})
    assert "Checked" not in output


def try_commit(*arguments, cwd=None):
    done = git("commit", "-m", "A change", *arguments, cwd=cwd, check=False)
    return done.returncode == 0, done.stdout + done.stderr


def is_refused(*arguments, saying="", cwd=None):
    went_through, output = try_commit(*arguments, cwd=cwd)
    git("reset", "-q", "--hard", cwd=cwd)
    assert "agent.yaml:6:9: error[holodeck/missing-file]" in output
    assert (saying in output, "old/" in output) == (True, False), output
    return not went_through


def test_the_hook_sees_the_commit(install, folder):
    install({"agent.yaml": PROMPTED, "prompt.md": "Be brief.", "spare.md": "Unused.", "old/agent.yaml": HOT_AGENT})
    git("mv", "prompt.md", "moved.md")
    assert is_refused("--amend", saying='moves "prompt.md" to "moved.md"')
    (folder / "prompt.md").unlink()
    assert is_refused("-a", saying='deletes "prompt.md"')

    write_files(folder, {"agent.yaml": PROMPTED.replace("prompt.md", "new.md"), "new.md": "Be kind."})
    git("add", "new.md")
    assert is_refused("agent.yaml", saying='run git add new.md, and name it after "git commit" too')

    git("worktree", "add", "-q", "linked")
    git("rm", "prompt.md", cwd="linked")
    assert is_refused(cwd="linked")

    git("rm", "spare.md")
    write_files(folder, {"agent.yaml": PROMPTED + "name: again\n"})
    went_through, output = try_commit("-a")
    assert (went_through, "agent.yaml:7:1: warning[holodeck/duplicate-key]" in output) == (True, True), output


def test_the_whole_project_hook_sees_a_deletion_and_shows_warnings(install, folder):
    install({"agent.yaml": PROMPTED, "prompt.md": "Be brief.", "spare.md": "Unused."}, id="deflint-project")
    (folder / "prompt.md").unlink()
    blocks({}, "agent.yaml:6:9: error[holodeck/missing-file]")
    (folder / "spare.md").unlink()
    went_through, output = attempt({"agent.yaml": PROMPTED + "name: again\n"})
    assert (went_through, "warning[holodeck/duplicate-key]" in output) == (True, True), output


@pytest.fixture
def hook(cli):
    """Run the manifest's command in this process, as a runner would put it together."""
    manifest = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text("utf-8"))
    return lambda args, files: cli(*manifest[0]["entry"].split()[1:], *args, *files, files=files)


@pytest.mark.parametrize("name", ["-", "--", "-h", "--fail-on=never", "--config=x.yaml"])
def test_a_file_name_is_never_taken_for_an_option(hook, name):
    done = hook([], {name: "Some text.", "agent.yaml": HOT_AGENT})
    assert (done.status, done.err) == (1, "")


def test_an_option_with_an_optional_value_swallows_no_file(hook, folder, monkeypatch):
    write_files(folder.parent, {".holodeck/config.yaml": CONFIG})
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(folder.parent))
    done = hook(["--user-config"], {"a.yaml": HOT_AGENT, "b.yaml": AGENT})
    assert "a.yaml:5:16: error" in done.out
    assert done.out.count("error[") == 1
