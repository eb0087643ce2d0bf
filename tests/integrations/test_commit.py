"""`check --hook`: the manifest's command, run in this process on a real index."""

import json
import os
import shlex
import shutil

import pytest
import yaml

from integrations.samples import PROMPTED, reported
from support import AGENT, HOT_AGENT, REPOSITORY, git, needs_posix, write_files

ENTRY = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text("utf-8"))[0]["entry"].split()[1:]
MISSING = "agent.yaml:6:9: error[holodeck/missing-file]"
NEEDY = {"agent.yaml": PROMPTED, "prompt.md": "Be brief.", "old/agent.yaml": HOT_AGENT, "spare.md": "Unused."}
SKILL = {
    "objectstack/objectstack.config.ts": "export default {};\n",
    "objectstack/jobs.skill.yaml": "name: jobs\nlabel: Jobs\ntools: [find_job]\n",
    "objectstack/find.tool.yaml": "name: find_job\nlabel: Find\ndescription: Finds.\nparameters: {type: object}\n",
}
PLUGIN = '''from deflint.api import ERROR, Definition, Dialect, Problem, Yaml, rule

class Bot(Definition):
    dialect, kind = "bots", "agent"

class Bots(Dialect):
    name, title, suffixes = "bots", "Bots", (".bot",)

    def recognise(self, file):
        return True

    def load(self, file):
        return [Bot(file.read(Yaml("1.2")).root)]

@rule("bots/no-skill", ERROR, on=Bot)
def no_skill(bot):
    """No file offers the skill."""
    offered = [file.text for file in bot.file.project.files_with_suffix(".skill")]
    offered[0]
    yield from (Problem(skill, "unknown skill") for skill in bot.node["skills"].items() if skill.text not in offered)

DIALECT, RULES = Bots(), [no_skill]
'''
BOTS = {"deflint.toml": 'plugins = ["bots.py"]\n', "bots.py": PLUGIN, "a.bot": "skills: [sing]\n"}


@pytest.fixture
def hook(cli):
    """Run the hook on what is staged, as a runner would."""

    def run(*args):
        staged = git("diff", "--staged", "--name-only", "--diff-filter=d", "-z").stdout.split("\0")
        return cli(*ENTRY, *args, *filter(os.path.isfile, staged))

    return run


def stage(files):
    write_files(".", files)
    git("add", "-f", "--", *files)


def refuses(done, *texts):
    assert done.status == 1, done
    assert done.out.count(": error[") == 1, done.out
    for text in texts:
        assert text in done.out


def is_silent(done):
    return (done.status, done.out, done.err) == (0, "", "")


@pytest.mark.parametrize(
    ("command", "help"),
    [
        (
            "rm prompt.md spare.md",
            'this change deletes "prompt.md"; do without it, or run git checkout HEAD -- prompt.md',
        ),
        ("mv prompt.md old/text.md", 'this change moves "prompt.md" to "old/text.md"'),
        ("rm --cached prompt.md", '"prompt.md" is on disk but not in the commit; run git add prompt.md'),
    ],
)
def test_taking_away_what_an_unchanged_agent_needs_is_refused(commit, hook, command, help):
    commit(NEEDY)
    git(*command.split())
    refuses(hook(), MISSING, help)
    git(*(shlex.split(help.partition("run git ")[2]) or ["mv", "old/text.md", "prompt.md"]))
    assert is_silent(hook())


@pytest.mark.parametrize("removed", ["spare.md", "agent.yaml prompt.md", "-r old"])
def test_a_harmless_deletion_passes_in_silence(commit, hook, removed):
    commit(NEEDY | {"older/agent.yaml": PROMPTED, "oldest/agent.yaml": PROMPTED})
    write_files(".", {"older/prompt.md": "Never added."})
    git("rm", *removed.split())
    assert is_silent(hook())


@pytest.mark.parametrize(
    ("removed", "place"),
    [
        ("holodeck/config.yaml", "holodeck/agent.yaml:4:1"),
        ("holodeck/prices.py", "holodeck/agent.yaml:20:11"),
        ("adk/bike_shop/quote.yaml", "adk/bike_shop/root_agent.yaml:6:18"),
        ("adk/bike_shop/tools.py", "adk/bike_shop/quote.yaml:"),
        ("crewai/config/agents.yaml", "crewai/crew.py:"),
        ("objectstack/find.tool.yaml", "objectstack/jobs.skill.yaml:3:9"),
    ],
)
def test_every_dialect_misses_a_deleted_or_unstaged_file(commit, hook, folder, removed, place):
    shutil.copytree(REPOSITORY / "examples/clean" / removed.split("/")[0], removed.split("/")[0])
    write_files(".", SKILL if removed in SKILL else {})
    git("add", "-A")
    git("rm", "-q", "--cached", removed)
    first = hook("--fail-on=warning")
    assert (first.status, place in first.out, f"run git add {removed}\n" in first.out) == (1, True, True), first.out
    commit()
    git("rm", removed)
    later = hook("--fail-on=warning")
    assert (later.status, place in later.out, f'deletes "{removed}"' in later.out) == (1, True, True), later.out


def test_a_plugin_needs_to_declare_nothing(commit, hook, monkeypatch):
    commit(BOTS | {f"{name}.skill": name for name in ("dance", "sing", "think")} | {"old.bot": "skills: [fly]\n"})
    git("rm", "dance.skill", "sing.skill")
    refuses(hook(), "a.bot:1:10: error[bots/no-skill]", 'deletes "sing.skill";')
    git("rm", "think.skill")
    monkeypatch.delenv("DEFLINT_TRACEBACK")
    assert hook().status == 3


def test_a_deleted_folder_is_gone_though_ignored_files_keep_it_on_disk(commit, hook):
    tool = "tools:\n  - {name: guide, type: vectorstore, description: A guide., source: guide}\n"
    commit({"agent.yaml": AGENT + tool, "guide/a.md": "A", "guide/b.md": "B", ".gitignore": ".DS_Store\n"})
    write_files(".", {"guide/.DS_Store": ""})
    git("rm", "guide/a.md")
    assert is_silent(hook())
    git("rm", "guide/b.md")
    refuses(hook(), "agent.yaml:8:", 'deletes "guide";')


def test_an_unstaged_file_is_named_and_no_guess_is_applied(commit, hook, folder):
    commit({"prompts.md": "Another."})
    write_files(".", {"prompt.md": "Be brief.", "notes.md": ""})
    stage({"agent.yaml": PROMPTED})
    done = hook("--fix", "--unsafe-fixes")
    refuses(done, MISSING, "run git add prompt.md\n")
    assert ("--fix" in done.out, (folder / "agent.yaml").read_text()) == (False, PROMPTED)


def test_past_its_tries_the_advice_is_general(commit, hook, monkeypatch):
    monkeypatch.setattr("deflint.history.causes._MAX_TRIES", 0)
    write_files(".", {"one.skill": "sing", "two.skill": "dance"})
    stage(BOTS | {"three.skill": "think"})
    refuses(hook(), "a.bot:1:10", 'run git add on what "git status" lists')
    commit()
    git("rm", "one.skill", "two.skill")
    refuses(hook(), "a.bot:1:10", "deletes a file that this needs")


@pytest.mark.parametrize(("ignore_file", "status"), [(".gitignore", 0), (".git/info/exclude", 1)])
def test_a_file_may_be_left_out_on_purpose_if_every_clone_knows(commit, hook, ignore_file, status):
    commit({ignore_file: "prompt.md\n"})
    write_files(".", {"prompt.md": "Be brief."})
    stage({"agent.yaml": PROMPTED})
    assert hook().status == status


def test_an_untracked_copy_blocks_nothing(commit, hook):
    text = (REPOSITORY / "examples/clean/caxton/sowing-calendar.toml").read_text("utf-8")
    write_files(".", {"a copy.toml": text})
    stage({"calendar.toml": text})
    assert is_silent(hook())


def test_naming_an_untracked_file_is_no_commit(commit, cli):
    assert is_silent(cli(*ENTRY, "agent.yaml", files=NEEDY))
    refuses(cli(*ENTRY, "old/agent.yaml"), "old/agent.yaml:5:16")


@needs_posix
def test_a_link_is_needed_like_a_file(commit, hook, folder):
    (folder / "texts").symlink_to("real")
    stage({"agent.yaml": PROMPTED.replace("prompt.md", "texts/a.md"), "real/a.md": "Be brief."})
    refuses(hook(), MISSING, "run git add texts\n")
    commit()
    git("rm", "texts")
    refuses(hook(), MISSING, 'deletes "texts"')


@pytest.mark.parametrize("change", ["update", "removal"])
def test_a_submodule_can_take_a_needed_file_away(commit, hook, folder, change):
    write_files("../texts", {"a.md": "Be brief.", "more/b.md": "", "more/c.md": ""})
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "One"]):
        git(*command, cwd="../texts")
    git("-c", "protocol.file.allow=always", "submodule", "add", str(folder.parent / "texts"))
    stage({"agent.yaml": PROMPTED.replace("prompt.md", "texts/a.md")})
    assert is_silent(hook())
    commit()
    if change == "update":
        git("rm", "a.md", "more/b.md", cwd="texts")
        git("commit", "-m", "Two", cwd="texts")
    git("add" if change == "update" else "rm", "texts")
    refuses(hook(), MISSING, "run git checkout HEAD -- texts\n")


def test_a_merge_answers_for_what_only_the_two_sides_together_break(commit, cli):
    commit({"texts/a.md": "Be brief.", "ours.yaml": PROMPTED, "prompt.md": "Be brief."})
    git("switch", "-c", "topic")
    commit({"agent.yaml": PROMPTED.replace("prompt.md", "texts/a.md")})
    git("switch", "main")
    git("rm", "-r", "texts", "prompt.md")
    commit()
    git("merge", "--no-commit", "topic")
    refuses(cli(*ENTRY), MISSING)  # After a conflict, a runner names only the files that had one.


def test_a_push_answers_for_all_its_commits(commit, cli, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", commit(NEEDY))
    git("rm", "prompt.md")
    commit()
    monkeypatch.setenv("PRE_COMMIT_TO_REF", commit({"spare.md": "Changed."}))
    refuses(cli(*ENTRY, "spare.md"), MISSING)


def test_the_users_options_and_settings_hold_for_what_a_deletion_breaks(commit, hook, cli, folder):
    commit(NEEDY)
    git("rm", "prompt.md")
    assert reported(hook("--format=json", "--since=HEAD")) == ["agent.yaml:6:9 holodeck/missing-file"]
    assert hook("--fail-on=never").status == 0
    assert is_silent(hook("--ignore=holodeck/missing-file"))
    assert json.loads(hook("--ignore=holodeck", "--format=json").out)["findings"] == []
    cli("baseline")
    git("add", ".deflint-baseline.json")
    stage({"old/agent.yaml": "# Touched.\n" + HOT_AGENT})
    assert is_silent(hook("--report=sarif:out.sarif"))
    assert (folder / "out.sarif").exists()
    git("reset", "old")
    stage({"deflint.toml": 'exclude = ["agent.yaml"]\n'})
    assert is_silent(hook("--no-baseline"))


def test_since_head_lets_the_first_commit_be_judged(commit, hook):
    stage({"agent.yaml": HOT_AGENT})
    refuses(hook("--since=HEAD"), "agent.yaml:5:16")


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        (".pre-commit-config.yaml", "repos: [{hooks: [{id: deflint, pass_filenames: false}]}]", 1),
        ("prek.toml", '[[repos]]\nhooks = [{ id = "deflint", pass_filenames = false }]', 1),
        (".pre-commit-config.yaml", "repos: [{hooks: [{id: deflint}, {id: mypy, pass_filenames: false}]}]", 0),
    ],
)
def test_a_hook_that_is_set_to_get_no_names_checks_everything(commit, cli, name, text, status):
    commit({name: text, "agent.yaml": HOT_AGENT})
    assert cli(*ENTRY).status == status


def test_a_broken_index_is_not_taken_for_an_empty_commit(commit, cli, folder):
    commit(NEEDY)
    (folder / ".git/index").write_text("Garbage")
    done = cli(*ENTRY)
    assert (done.status, "--hook: git says" in done.err) == (2, True)
    assert cli(*ENTRY, "--stdin-filename=a.yaml").status == 2
