import pytest

OLD_KEYS = "tools: [], colour: 1, protection: { lock: 'full', reason: 'r', why: 1 }"
MACHINE = "lifecycle: { id: 'ab', initial: 'a', states: { a: {} } }"


@pytest.mark.parametrize(
    ("version", "levels"),
    [
        *((version, "warning warning error") for version in ("^16.1.0", "~3.0", "16.x")),
        *((version, "error error error") for version in ("17.0.0", "^17.4.0", "workspace:*", "latest", "file:../9")),
        *(
            (version, "error warning warning")
            for version in ("17.5.0", "workspace:^18.5.0", "npm:@objectstack/spec@18")
        ),
    ],
)
def test_levels_follow_the_version(judge, version, levels):
    expected = zip(("2:1", "2:12", "2:64"), levels.split(), ("removed-key", "unknown-key", "unknown-key"), strict=True)
    assert judge(OLD_KEYS, version=version) == [" ".join(parts) for parts in expected]


def test_a_misspelt_required_key_is_an_error_in_every_version(judge):
    for version in ("16.1.0", "17.4.0", "18.0.0"):
        assert [found.rpartition(" ")[0] for found in judge("model: { modle: 'm' }", version=version)] == ["2:10 error"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (MACHINE, "2:1 error removed-key"),
        ("structuredOutput: { format: 'xml' }", "2:29 error invalid-value"),
        (
            "structuredOutput: { format: 'json_object', transformPipeline: ['coerce_types'] }",
            "2:64 error invalid-value",
        ),
        ("memory: { longTerm: { store: 'redis' } }", "2:23 error removed-key"),
        ("memory: { reflectionInterval: 2 }", "2:11 warning memory-settings"),
        ("memory: { longTerm: { enabled: true }, reflectionInterval: 2 }", "2:32 warning memory-settings"),
        ("structuredOutput: { format: 'json_schema', schema: { minLength: 1 } }", "2:54 warning json-schema"),
    ],
)
def test_what_17_7_refuses(judge, line, expected):
    assert judge(line, version="17.6.0") == []
    assert judge(line, version="^17.7.0", notes=True) == [expected]


def test_a_skill_may_have_mcp_prompt_only_later(judge):
    assert judge("mcpPrompt: false", "skill") == ["2:1 error unknown-key"]
    assert judge("mcpPrompt: false", "skill", version="17.7.0") == []


def test_the_nearest_manifest_that_names_the_spec_counts(lint, core):
    agent = "name: desk\nlabel: Desk\nrole: Clerk\ninstructions: Help.\ntools: []\n"
    files = {
        "package.json": '{"devDependencies": {"@objectstack/spec": "16.1.0"}}',
        "new/package.json": '{"dependencies": {"@objectstack/spec": "17.4.0"}}',
        "new/src/a.agent.yml": agent,
        "plain/package.json": "{}",
        "plain/a.agent.yml": agent,
    }
    expected = [
        "new/src/a.agent.yml:5:1 error objectstack/removed-key",
        "plain/a.agent.yml:5:1 warning objectstack/removed-key",
    ]
    assert lint(files) == expected
    assert lint({}, "new/package.json") == expected[:1]


def test_target_overrides_the_manifest(judge, cli):
    assert judge("tools: []", version="17.4.0", files={"deflint.toml": '[objectstack]\ntarget = "16"\n'}) == [
        "2:1 warning removed-key"
    ]
    assert cli("check", "--target", "objectstack=17.4").status == 1
    refused = cli("check", "--target", "objectstack=newest")
    assert (refused.status, 'such as "17.4"' in refused.err) == (2, True)
