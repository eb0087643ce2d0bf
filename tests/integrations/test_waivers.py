"""`agents --since` lists what a change does to make checks pass without mending anything."""

import json

import pytest

from deflint.config import Options
from deflint.history.agents import changes_since
from deflint.report.pictures import pictures
from support import AGENT, HOT_AGENT, git, write_files

S = "deflint.toml"
IGNORE = "  # deflint: ignore[holodeck/invalid-value]"
EXCUSED = HOT_AGENT.replace(": 3", f": 3{IGNORE}")
OVERRIDE = '[[overrides]]\npaths = [{}]\nrules = {{ "*/syntax" = "note" }}\n'


def models(*globs):
    return f"[policy]\nmodels = {json.dumps(globs)}\n"


@pytest.fixture
def waivers(commit, cli, folder):
    def run(before, after, *arguments):
        commit({"agent.yaml": HOT_AGENT, **before})
        for name in [name for name, text in after.items() if text is None]:
            (folder / name).unlink()
        files = {name: text for name, text in after.items() if text is not None}
        done = cli("agents", "--since", "HEAD", "--format", "json", *arguments, files=files)
        return [
            f"{one['file']}:{one['line']} {one['kind']}: {one['message']}" for one in json.loads(done.out)["waivers"]
        ]

    return run


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", 'exclude = [\n"old",\n]', ['2 exclude: excludes "old"']),
        ('exclude = ["a/*", "!a/b"]', 'exclude = ["a/*"]', ['1 exclude: excludes "a/b"']),
        ('exclude = ["a", "b"]', 'exclude = ["b", "!c"]', []),
        ("", '[rules]\nholodeck = "off"', ['2 rule: turns "holodeck" off']),
        ("", '[rules]\n"holodeck/credential" = "off"', ['2 rule: turns "holodeck/credential" off']),
        ("", '[rules]\n"common/credential" = "warning"', ['2 rule: lowers "common/credential" to warning']),
        ('rules = { "common/credential" = "error" }', "", ['1 rule: lowers "common/credential" to warning']),
        ('rules = { caxton = "off" }', 'rules = { "caxton/semver" = "off", adk = "error" }', []),
        (
            OVERRIDE.format('"a/**"'),
            OVERRIDE.format('"a/**", "b/*.y[a]ml"'),
            ['3 rule: lowers "*/syntax" to note in "b/*.y[a]ml"'],
        ),
        ("fail-on-empty = true", "", ["1 rule: turns fail-on-empty off"]),
        ('plugins = ["a.py"]', "", ['1 rule: drops the plug-in "a.py"']),
        ('plugins = ["a.py"]', 'plugins = ["a.py"]\nrules = { acme = "off" }', ['2 rule: turns "acme" off']),
        (models("a/*"), models("a/*", "b/*"), ['2 policy: allows the models "b/*"']),
        (models("a/*", "!a/b"), models("!a/b", "a/*"), ['2 policy: allows the models "a/b"']),
        (models("a/*", "b/*"), models("a/c*", "!b/c", "b/d"), []),
        (models("a/*"), None, ["1 policy: lifts the limit on models"]),
        ('[policy.replace]\n"a/b" = "a/c"', "[policy.replace]", ['1 policy: no longer replaces "a/b"']),
        ("exclude = broken", 'exclude = ["*"]', ['1 exclude: excludes "*"']),
        ('exclude = ["old"]\n' + models("a/*"), '# Tidied.\nexclude = [ "old" ]\n' + models("a/*"), []),
    ],
)
def test_settings(waivers, before, after, expected):
    assert waivers({S: before}, {S: after}) == [f"{S}:{line}" for line in expected]


def test_nested_settings_are_compared_with_what_they_replace(waivers):
    before = {S: 'rules = { "caxton/semver" = "off", "common/plain-http" = "error" }\n' + models("a/*")}
    assert waivers(before, {"team/pyproject.toml": '[tool.deflint.policy]\nmodels = ["*"]'}) == [
        'team/pyproject.toml:1 rule: lowers "common/plain-http" to warning',
        'team/pyproject.toml:2 policy: allows the models "*"',
    ]


@pytest.mark.parametrize("options", [[], ["--config", S]])
def test_a_base_that_two_files_extend_is_listed_once(waivers, options):
    before = {S: 'extend = "ci/base.toml"', "a/deflint.toml": 'extend = "../deflint.toml"', "ci/base.toml": ""}
    assert waivers(before, {"ci/base.toml": 'rules = { adk = "off" }'}, *options) == [
        'ci/base.toml:1 rule: turns "adk" off'
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (HOT_AGENT, EXCUSED, ['5 suppression: suppresses "holodeck/invalid-value"']),
        (EXCUSED, "\ufeff\r\n" + EXCUSED.replace("]", "] a reason").replace("\n", "\r\n"), []),
        (EXCUSED, HOT_AGENT.replace("  temp", f"{IGNORE}\n  temp"), []),
        (EXCUSED, EXCUSED.replace("]", ", common]"), ['5 suppression: suppresses "common"']),
        (EXCUSED, EXCUSED.replace(": 3", ": 9"), ['5 suppression: suppresses "holodeck/invalid-value"']),
        (
            EXCUSED,
            "# deflint: ignore-file[*/syntax]\n" + AGENT,
            ['1 suppression: suppresses "*/syntax" in the whole file'],
        ),
    ],
)
def test_comments(waivers, before, after, expected):
    assert waivers({"a.yaml": before}, {"a.yaml": after, "notes.md": IGNORE}) == [f"a.yaml:{line}" for line in expected]


def test_a_moved_file_brings_no_new_waiver_but_a_copy_does(waivers):
    assert waivers({"a.yaml": EXCUSED}, {"a.yaml": None, "b/c.yaml": EXCUSED}) == []
    assert waivers({}, {"d.yaml": EXCUSED, "b/e.yaml": EXCUSED}, "b") == [
        'b/e.yaml:5 suppression: suppresses "holodeck/invalid-value"'
    ]


def test_baseline_entries_in_every_format(commit, cli, folder):
    cli("baseline", files={"a.yaml": HOT_AGENT, "b.yaml": AGENT})
    commit()
    cli("baseline", files={"a.yaml": AGENT, "b.yaml": HOT_AGENT})
    said = 'accepts 1 finding of "holodeck/invalid-value" in b.yaml'
    assert cli("agents", "--since", "HEAD").out.endswith(
        f".deflint-baseline.json:5: {said}\nWaivers: 1 added or widened.\n"
    )
    assert f"| baseline | {said} | .deflint-baseline.json:5 |" in cli("agents", "--since=HEAD", "--format=markdown").out
    git("commit", "-qam", "Accept")
    assert "aivers" not in cli("agents", "--since", "HEAD").out


def test_a_rewired_agent_gets_a_folded_picture_while_there_is_room(commit, cli, folder):
    def root(name, *others):
        listed = "".join(f"  - config_path: {other}.yaml\n" for other in others)
        return f"name: {name}\nmodel: gemini-3.5-flash\ninstruction: Help.\n" + f"sub_agents:\n{listed}" * bool(others)

    commit({f"{name}/root_agent.yaml": root(name) for name in "abc"})
    for name in "ab":
        write_files(
            folder, {f"{name}/root_agent.yaml": root(f"{name}", "sub"), f"{name}/sub.yaml": root(f"{name}_sub")}
        )
    shown = cli("agents", "--since", "HEAD", "--format", "markdown").out
    assert (shown.count("<details>"), "Wiring of <code>a</code></summary>\n\n```mermaid\nflowchart" in shown) == (
        2,
        True,
    )
    changes, today = changes_since("HEAD", ["."], Options())
    room = len(pictures(changes, today.agents))
    cut = pictures(changes, today.agents, room)
    assert (cut.count("<details>"), len(cut) <= room, cut.endswith("1 picture did not fit here.\n")) == (1, True, True)
