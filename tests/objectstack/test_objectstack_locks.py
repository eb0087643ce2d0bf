"""The version in use: by a lock file, else by the range. `tools: []` is a warning before 17 and an error from then."""

import json

import pytest

SPEC = "@objectstack/spec"
AGENT = "name: desk\nlabel: Desk\nrole: Clerk\ninstructions: Help.\ntools: []\n"
LOCKS = {
    "package-lock.json": json.dumps(
        {
            "packages": {
                "app": {"dependencies": {SPEC: ">=16"}},
                f"node_modules/{SPEC}": {"version": "OTHER"},
                f"app/node_modules/{SPEC}": {"version": "OWN"},
                f"node_modules/plugin/node_modules/{SPEC}": {"version": "OTHER"},
            }
        },
        indent=2,
    ),
    "pnpm-lock.yaml": f"""\
importers:

  .:
    dependencies:
      '{SPEC}':
        specifier: '*'
        version: OTHER

  app:
    dependencies:
      '{SPEC}':
        specifier: '>=16'
        version: OWN(ai@6.0.1)

packages:

  '{SPEC}@OTHER':
    resolution: {{}}
""",
    "yarn.lock": f'"{SPEC}@*":\n  version "OTHER"\n\n"{SPEC}@>=15", "{SPEC}@>=16":\n  version "OWN"\n',
    "berry/yarn.lock": f'"{SPEC}@npm:*":\n  version: OTHER\n\n"{SPEC}@npm:>=16, {SPEC}@npm:>=15":\n  version: OWN\n',
    "bun.lock": f'{{"packages": {{\n"{SPEC}": ["{SPEC}@OTHER", ""],\n"desk/{SPEC}": ["{SPEC}@OWN", ""],\n}}}}\n',
}


def project(wanted=">=16"):
    return {"app/package.json": json.dumps({"name": "desk", "dependencies": {SPEC: wanted}}), "app/a.agent.yml": AGENT}


def lock(name, own, other):
    return {name.rpartition("/")[2]: LOCKS[name].replace("OWN", own).replace("OTHER", other)}


def removed(level):
    return [f"app/a.agent.yml:5:1 {level} objectstack/removed-key"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", LOCKS)
def test_the_lock_decides_and_reports_what_it_breaks(lint, name, newline):
    for own, other, level in (("16.1.0", "17.4.0", "warning"), ("17.0.0-rc.1", "16.1.0", "error")):
        ((path, text),) = lock(name, own, other).items()
        assert lint({**project(), path: text.replace("\n", newline)}) == removed(level)
        assert lint({}, path) == removed(level)


@pytest.mark.parametrize("name", LOCKS)
def test_a_lock_that_the_range_has_left_behind_is_ignored(lint, name):
    assert lint({**project("^17.1.0"), **lock(name, "16.1.0", "16.0.0")}) == removed("error")


@pytest.mark.parametrize("name", LOCKS)
def test_the_lock_decides_where_the_manifest_names_no_version(lint, name):
    assert lint({**project("catalog:"), **lock(name, "16.1.0", "16.0.0")}) == removed("warning")
    assert lint({"app/package.json": "{}"}) == removed("warning")


@pytest.mark.parametrize(
    ("wanted", "level"),
    [
        *((wanted, "warning") for wanted in ("16", ">=15 <17", "<17.0.0", "<=16.9", "15.0 - 16", "^15 || ~16.1.0")),
        *((wanted, "error") for wanted in (">=16", "> 15", ">=16 <18", "<17.0.1", "^16 || ^17", "16 - 17.2", "*")),
    ],
)
def test_without_a_lock_the_newest_in_the_range_counts(lint, wanted, level):
    assert lint(project(wanted)) == removed(level)


def test_a_lock_does_not_answer_for_what_is_wrong_in_every_version(lint):
    files = {**project(), "app/a.agent.yml": AGENT.replace("tools: []", "active: 3")}
    assert lint({**files, **lock("yarn.lock", "17.4.0", "17.4.0")}, "yarn.lock", "app/package.json") == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("model: { provider: 'google', model: 'm' }", "2:20 warning provider"),
        ("model: { provider: 'opnai', model: 'm' }", "2:20 error provider"),
        ("surface: 'voice'", "2:10 warning invalid-value"),
        ("surface: 'biuld'", "2:10 error invalid-value"),
        ("structuredOutput: { format: 'xml' }", "2:29 error invalid-value"),
    ],
)
def test_a_newer_version_may_have_more_values(judge, line, expected):
    assert judge(line, version="^18.0.0") == [expected]
    assert ("deflint knows only up to 17.4" in judge.findings[0].help) == ("warning" in expected)
