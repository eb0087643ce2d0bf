"""A file stays visible when the mistake is in the very key that it is known by."""

import pytest

BODY = "name: qa/smoke\ndescription: It starts\nsource: builtin\n"
NESTED = "".join(f"  {line}\n" for line in BODY.splitlines())
SLOTS = "resource_slots:\n  - {name: repo, resource_type: git-checkout, access: read_only}\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"tol:\n{NESTED}", "1:1 error missing-key"),
        (f"cleveragents: {{version: '3.0'}}\nTool:\n{NESTED}", "2:1 error missing-key"),
        (f"tools:\n{NESTED}", "1:1 error missing-key"),
        (f"validaton:\n{NESTED}", "1:1 error nested-validation"),
        (f"description: Lints\n{SLOTS}", "1:1 error missing-key"),
        (f"name: qa/lint\ndescription: Lints\n{SLOTS.replace('slots', 'slot')}", "3:1 warning misspelt-key"),
    ],
)
def test_a_wrong_key(found, text, expected):
    assert [finding for finding in found(text) if "unclear-source" not in finding] == [expected]


def test_a_misspelt_wrapper_is_mended(fixed):
    assert fixed(f"tol:\n{NESTED}") == f"tool:\n{NESTED}"


@pytest.mark.parametrize("sign", ["source: builtin\n", "mode: required\n", SLOTS])
@pytest.mark.parametrize("start", ["name:\xa0", "name\xa0:\xa0", "name:\u3000", "name ", "name = "])
def test_a_name_line_that_does_not_parse(found, start, sign):
    (finding,) = found(f"{start}qa/smoke\ndescription: It starts\n{sign}")
    assert finding.endswith(" error syntax")


@pytest.mark.parametrize(
    "text",
    [BODY.replace("source: ", "source:\xa0"), f"tool:\n{NESTED}".replace("It starts", "It: starts")],
)
def test_another_line_that_does_not_parse(found, text):
    (finding,) = found(text)
    assert finding.endswith(" error syntax")


@pytest.mark.parametrize(
    "text",
    [
        "pool:\n  name: qa/large\n  description: Runners\n",
        "tools:\n  - name: qa/smoke\n    source: builtin\n",
        "description: Rooms\nresource_slots: [am, pm]\n",
        "services:\n  name: qa/smoke\n  source: builtin\n  a: b: c\n",
    ],
)
def test_look_alikes_are_left_alone(check, text):
    assert check({"a.yaml": text}).files == []


def test_a_first_attempt_with_only_a_name_wraps_and_mode(found):
    assert "3:7 error invalid-value" in found("name: smoke\nwraps: run\nmode: strict\n")
