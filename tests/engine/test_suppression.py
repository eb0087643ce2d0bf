import pytest

from support import AGENT, HOT_AGENT

HOT = "agent.yaml:5:16 error holodeck/invalid-value"
IGNORE = "# deflint: ignore[holodeck/invalid-value]"


def hot(line):
    return {"agent.yaml": HOT_AGENT.replace("  temperature: 3\n", line)}


@pytest.mark.parametrize(
    "line",
    [
        f"  temperature: 3  {IGNORE}\n",
        f"  temperature: 3  {IGNORE} the proxy scales it down\r\n",
        f"  {IGNORE}\n  temperature: 3\n",
        f"  {IGNORE}\n  # The proxy scales it down.\n  temperature: 3\n",
        f"  temperature: 3  # scaled down {IGNORE}\n",
        "  temperature: 3  #deflint:ignore[holodeck]\n",
        "  temperature: 3\n# deflint: ignore-file[holodeck/invalid-value]\n",
    ],
)
def test_comment_suppresses(lint, line):
    assert lint(hot(line)) == []


def test_trailing_comment_does_not_reach_the_next_line(lint):
    assert lint({"agent.yaml": HOT_AGENT.replace("gpt-4x", f"gpt-4x {IGNORE}")}) == [
        "agent.yaml:4:34 warning deflint/unused-suppression",
        HOT,
    ]


def test_text_in_a_string_is_not_a_comment(lint):
    prompt = "  inline: |\n    # deflint: ignore-file[holodeck]\n"
    assert lint({"agent.yaml": HOT_AGENT.replace("  inline: Answer briefly.\n", prompt)}) == [HOT]


def test_comment_at_the_key_covers_a_multi_line_string(lint):
    model = "  endpoint: >-{}\n    https://\n    $PROXY_HOST\n"
    assert lint(hot(model.format(""))) == ["agent.yaml:7:5 warning holodeck/variable-syntax"]
    assert lint(hot(model.format("  # deflint: ignore[holodeck/variable-syntax]"))) == []


def test_unknown_rule_and_missing_brackets_are_reported(lint):
    assert lint(hot("  temperature: 3 # deflint: ignore[holodeck/invalid-valeu]\n")) == [
        HOT,
        "agent.yaml:5:36 warning deflint/invalid-suppression",
    ]
    assert lint(hot("  temperature: 3 # deflint: ignore\n")) == [
        HOT,
        "agent.yaml:5:20 warning deflint/invalid-suppression",
    ]


def test_comment_for_a_rule_that_did_not_run_is_not_unused(lint):
    assert lint(hot(f"  temperature: 3  {IGNORE}\n"), ignore=["holodeck/invalid-value"]) == []


def test_selecting_the_unused_rule_alone_gives_its_findings(lint):
    files = hot(f"  temperature: 3  {IGNORE}\n  top_p: 1  {IGNORE}\n")
    assert (
        lint(files, select=["deflint/unused-suppression"])
        == lint(files)
        == ["agent.yaml:6:31 warning deflint/unused-suppression"]
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"  temperature: 1  {IGNORE}\n", "  temperature: 1\n"),
        (f"  {IGNORE}\n  temperature: 1\n", "  temperature: 1\n"),
        (f"  temperature: 1  # cool {IGNORE}\n", "  temperature: 1  # cool\n"),
        (f"  temperature: 1  {IGNORE} a reason\n", f"  temperature: 1  {IGNORE} a reason\n"),
        (
            "  temperature: 3 # deflint: ignore[holodeck/provider, holodeck/invalid-value]\n",
            f"  temperature: 3 {IGNORE}\n",
        ),
        ("  temperature: 1 # deflint: ignore[holodeck/provider, holodeck/invalid-value]\n", "  temperature: 1\n"),
    ],
)
def test_fix_removes_only_what_is_unused(cli, folder, before, after):
    cli("check", "--fix", files=hot(before))
    assert (folder / "agent.yaml").read_text() == hot(after)["agent.yaml"]


def test_json_is_served_by_overrides(lint):
    files = {"agent.yaml": AGENT + "response_format: r.json\n", "r.json": '{"type": "string", "format": "uri"}'}
    assert lint(files) == ["r.json:1:20 error holodeck/response-format-keyword"]
    settings = '[[overrides]]\npaths = ["r.json"]\nrules = {"holodeck/response-format-keyword" = "off"}\n'
    assert lint({"deflint.toml": settings}) == []
