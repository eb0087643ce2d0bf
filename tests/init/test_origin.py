"""Which repository and revision the hook and the workflow name."""

import json
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from deflint.init.origin import Origin, find_origin
from support import git

COMMIT = "1" * 40
URL = "https://github.com/acme/deflint.git"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Make deflint look installed with this direct_url.json, or with none."""

    def record(content):
        if content is not None:
            (tmp_path / "direct_url.json").write_text(content if isinstance(content, str) else json.dumps(content))
        monkeypatch.setattr(metadata, "distribution", lambda name: metadata.PathDistribution(tmp_path))

    return record


def from_git(url, **more):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": COMMIT, "requested_revision": "main"}, **more}


@pytest.mark.parametrize(
    ("record", "options", "expected"),
    [
        (from_git(URL), (None, None), Origin(URL, COMMIT)),
        (from_git(URL.replace("//", "//me:hunter2@")), (None, None), Origin(URL, COMMIT)),
        (from_git(URL), (None, "v2"), Origin(URL, "v2")),
        (from_git(URL), (URL.removesuffix(".git"), None), Origin(URL, COMMIT)),
        (from_git(URL), ("https://example.invalid/fork", None), Origin("https://example.invalid/fork")),
        (from_git(URL, subdirectory="tools"), (None, None), Origin()),
        ({"url": "file:///deflint.whl", "archive_info": {}}, (None, None), Origin()),
        ({"url": "file:///no/such/clone", "dir_info": {}}, (None, None), Origin()),
        ("{", (None, None), Origin()),
        (None, (None, "v2"), Origin(rev="v2")),
    ],
)
def test_options_come_first_and_then_the_installation(installed, record, options, expected):
    installed(record)
    assert find_origin(*options) == expected


def test_clone_gives_its_remote_once_that_has_the_commit(installed, folder):
    git("init")
    git("commit", "--allow-empty", "-m", "First")
    git("remote", "add", "origin", URL)
    commit = git("rev-parse", "HEAD").stdout.strip()
    installed({"url": folder.as_uri(), "dir_info": {"editable": True}})
    assert find_origin(None, None) == find_origin(".", None) == Origin(str(folder), commit)
    git("update-ref", "refs/remotes/origin/main", commit)
    assert find_origin(None, None) == Origin(URL, commit)


@pytest.mark.parametrize(
    ("repo", "action"),
    [
        (URL, "acme/deflint@v1"),
        ("git@github.com:acme/lint.git", "acme/lint@v1"),
        ("ssh://git@github.com/acme/deflint/", "acme/deflint@v1"),
        ("https://gitlab.com/acme/deflint", None),
    ],
)
def test_only_a_repository_on_github_is_an_action(repo, action):
    assert Origin(repo, "v1").action == action


def test_placeholders_are_marked_and_mentioned_on_every_run(cli, installed):
    installed(None)
    for _ in range(2):
        outcome = cli("init", "--workflow")
        assert (outcome.status, outcome.out.count("replace the marked placeholder")) == (0, 2)
    mark = "  # deflint placeholder: replace it\n"
    assert f"/OWNER/deflint{mark}    rev: REVISION{mark}" in Path(".pre-commit-config.yaml").read_text()
    assert Path(".github/workflows/deflint.yml").read_text().endswith(f"OWNER/deflint@{'0' * 40}{mark}")


@pytest.mark.parametrize(("repo", "rev"), [(URL, "1.10"), (URL, COMMIT), ("https://a.invalid/b #c: 'é'", "yes")])
def test_values_stay_text(cli, repo, rev):
    cli("init", "--repo", repo, "--rev", rev)
    (entry,) = yaml.safe_load(Path(".pre-commit-config.yaml").read_bytes())["repos"]
    assert (entry["repo"], entry["rev"]) == (repo, rev)


def test_empty_option_is_refused(cli, folder):
    assert (cli("init", "--rev", "").status, list(folder.iterdir())) == (2, [])
