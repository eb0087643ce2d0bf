"""The hook judges what other clones will get, whatever else lies on this disk."""

import os

import pytest

from integrations.samples import PROMPTED
from integrations.test_commit import ENTRY, MISSING, hook, is_silent, refuses, stage  # noqa: F401
from support import AGENT, HOT_AGENT, git, needs_posix, write_files

HOT = "agent.yaml:5:16: error[holodeck/invalid-value]"
LENIENT = {"deflint.toml": '[rules]\n"holodeck/invalid-value" = "off"\n'}


@pytest.mark.parametrize("ignored", ["", "deflint.toml\n.deflint-baseline.json\n"])
@pytest.mark.parametrize("name", ["deflint.toml", ".deflint-baseline.json"])
def test_settings_and_baselines_count_once_they_are_staged(commit, hook, cli, name, ignored):  # noqa: F811
    commit({".gitignore": ignored})
    stage({"agent.yaml": HOT_AGENT})
    write_files(".", LENIENT) if name in LENIENT else cli("baseline")
    assert cli("check").status == 0
    done = hook()
    refuses(done, HOT)
    assert done.err == f"deflint: {name} is not in the commit, so it does not count; run git add {name}\n"
    git("add", "-f", name)
    assert is_silent(hook())


@pytest.mark.parametrize(
    ("name", "is_staged_checked", "is_found"),
    [
        ("agents/vendor/agent.yaml", True, True),
        ("vendor/agent.yaml", True, False),
        ("service/vendor/lib/agent.yaml", True, False),
        ("node_modules/lib/agent.yaml", False, False),
    ],
)
def test_a_folder_may_be_called_vendor(commit, hook, cli, name, is_staged_checked, is_found):  # noqa: F811
    commit({"service/go.mod": "module service\n"})
    stage({name: HOT_AGENT})
    assert (hook().status, cli("check").status) == (is_staged_checked, is_found)


@needs_posix
@pytest.mark.parametrize("names", [[], ["prompt.md"]], ids=["left out by the runner", "named"])
def test_a_link_that_now_points_nowhere(commit, cli, names):
    os.symlink("texts/a.md", "prompt.md")
    commit({"agent.yaml": PROMPTED, "texts/a.md": "Be brief."})
    os.remove("prompt.md")
    os.symlink("texts/b.md", "prompt.md")
    git("add", "prompt.md")
    refuses(cli(*ENTRY, *names), MISSING, 'this change points "prompt.md" elsewhere')


@needs_posix
def test_the_target_of_a_link_is_deleted(commit, hook):  # noqa: F811
    os.symlink("texts/a.md", "prompt.md")
    commit({"agent.yaml": PROMPTED, "texts/a.md": "Be brief."})
    git("rm", "texts/a.md")
    refuses(hook(), MISSING, 'this change deletes "texts')


@pytest.fixture
def push(commit, cli, monkeypatch):
    """Commit to the branch topic, go back to main, and push topic as pre-commit would."""

    def run(main, topic, *command, is_first=False):
        old = commit(main)
        git("switch", "-c", "topic")
        for name in [name for name, text in topic.items() if text is None]:
            os.remove(name)
        new = commit({name: text for name, text in topic.items() if text is not None})
        git("switch", "main")
        variables = {"LOCAL_BRANCH": "refs/heads/topic", "REMOTE_NAME": "origin"}
        for name, value in (variables | ({} if is_first else {"FROM_REF": old, "TO_REF": new})).items():
            monkeypatch.setenv(f"PRE_COMMIT_{name}", value)
        names = [name for name in (main if is_first else topic) if name in main and (is_first or topic[name])]
        return cli(*command) if command else cli(*ENTRY, *names)

    return run


@pytest.mark.parametrize("manner", ["hook", "first push", "project"])
@pytest.mark.parametrize(
    ("main", "topic", "found"),
    [
        ({"agent.yaml": AGENT}, {"agent.yaml": HOT_AGENT}, HOT),
        ({"a.md": ""}, {"agent.yaml": HOT_AGENT}, HOT),
        ({"agent.yaml": PROMPTED, "prompt.md": "Hi."}, {"prompt.md": None}, MISSING),
        ({"agent.yaml": HOT_AGENT}, {"agent.yaml": PROMPTED, "prompt.md": "Hi."}, None),
        ({"agent.yaml": AGENT}, {"agent.yaml": HOT_AGENT, **LENIENT}, None),
    ],
    ids=["changed", "added", "deleted", "mended", "settings"],
)
def test_a_push_from_another_branch(push, main, topic, found, manner):
    done = push(main, topic, *["check"] * (manner == "project"), is_first=manner == "first push")
    assert (done.status, done.err) == (bool(found), "")
    assert (found or "") in done.out
    assert "git add" not in done.out


def test_settings_that_are_named_count_though_untracked(commit, hook):  # noqa: F811
    stage({"agent.yaml": HOT_AGENT + "descripton: Helps.\n"})
    write_files(".", LENIENT)
    done = hook("--config=deflint.toml")
    refuses(done, "unknown-key")
    assert done.err == ""
