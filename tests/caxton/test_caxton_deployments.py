"""Rules across files, and turning single rules on and off."""

import pytest


def agent(name, capability="tide-times", rest=""):
    start = f'name = "{name}"\nversion = "1.0.0"\ncapabilities = ["{capability}"]\n'
    return f'{start}tools = []\nsystem_prompt = "Hi."\n{rest}'


TWINS = {"sites/east/a.toml": agent("desk"), "sites/west/agents/a.toml": agent("desk")}


def test_a_duplicate_name_shows_in_each_file_however_it_is_named(lint):
    expected = [f"{path}:1:8 error caxton/duplicate-name" for path in TWINS]
    assert lint(TWINS) == expected
    assert [place for path in TWINS for place in lint({}, path)] == expected
    assert lint({}, "sites/east") == expected[:1]


@pytest.mark.parametrize(
    "settings",
    [
        'deployments = ["sites/*"]',
        'deployments = ["sites/east"]',
        'deployments = ["east/", "west/"]',
        'exclude = ["west"]',
    ],
)
def test_settings_keep_agents_apart(lint, settings):
    assert lint({**TWINS, "deflint.toml": settings}) == []
    assert lint({}, "sites/east/a.toml") == []


def test_a_deployment_spans_its_subfolders(lint):
    files = {**TWINS, "sites/west/b.toml": agent("desk"), "deflint.toml": 'deployments = ["sites/*"]'}
    assert [place.split(":")[0] for place in lint(files)] == ["sites/west/agents/a.toml", "sites/west/b.toml"]


def test_a_requirement_is_met_only_in_its_own_deployment(lint):
    files = {"east/a.toml": agent("ferry", "sailings", 'requires = ["tide-times"]\n'), "west/b.toml": agent("desk")}
    assert lint(files, "east/a.toml") == []
    assert lint({"deflint.toml": 'deployments = ["east"]'}) == ["east/a.toml:6:13 warning caxton/unmet-requirement"]


@pytest.mark.parametrize(
    "provider",
    [agent("desk", rest="x = yes"), agent("desk").replace("capabilities", "capabilites")],
    ids=["broken", "misspelt"],
)
def test_a_faulty_provider_is_not_blamed_on_others(lint, provider):
    assert (
        lint({"a.toml": agent("ferry", "sailings", 'requires = ["tide-times"]\n'), "b.toml": provider}, "a.toml") == []
    )


def test_a_name_is_not_fixed_into_a_duplicate(check):
    (finding,) = check({"a.toml": agent("TideDesk"), "b.toml": agent("tide-desk")}).findings
    assert (finding.rule, finding.repair) == ("caxton/agent-name", None)


FAULTS = [
    "a.toml:1:8 error caxton/agent-name",
    "a.toml:2:11 error caxton/semver",
    "a.toml:6:25 error caxton/template-balance",
]


@pytest.mark.parametrize("fault", FAULTS)
def test_each_rule_can_be_selected_alone_and_turned_off_alone(lint, fault):
    rule, others = fault.split()[-1], [other for other in FAULTS if other != fault]
    files = {"a.toml": agent("Desk", rest="user_prompt_template = '{{a'\n").replace("1.0.0", "1.0")}
    assert lint(files, select=[rule]) == [fault]
    assert lint(files, ignore=[rule]) == others
    assert lint({"deflint.toml": f'rules."{rule}" = "off"'}) == others
