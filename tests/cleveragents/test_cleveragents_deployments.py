"""Names and `wraps` across files."""

import pytest


def tool(name):
    return f"name: qa/{name}\ndescription: x\nsource: builtin\n"


def wrappers(**targets):
    transform = "transform: 'def transform(o): return o'"
    return {
        f"{name}.yaml": f"name: qa/{name}\ndescription: x\nwraps: qa/{to}\n{transform}\n"
        for name, to in targets.items()
    }


def cycle_at(*names):
    return [f"{name}.yaml:3:8 error cleveragents/wraps-cycle" for name in names]


def test_a_collision_shows_in_each_file_however_it_is_named(lint):
    files = {"east/tools/a.yaml": tool("a"), "west/a.yaml": tool("a")}
    expected = [f"{path}:1:7 error cleveragents/duplicate-name" for path in files]
    assert lint(files) == expected
    assert [place for path in files for place in lint({}, path)] == expected
    assert lint({"deflint.toml": 'deployments = ["east", "west"]'}) == []


def test_a_target_is_looked_for_in_the_whole_deployment(lint):
    assert lint({**wrappers(a="b"), "east/tools/b.yaml": tool("b")}, "a.yaml") == []
    assert lint({"deflint.toml": 'deployments = ["east"]'}) == ["a.yaml:3:8 warning cleveragents/wraps-target"]


def test_a_broken_target_is_not_blamed_on_its_wrapper(lint):
    assert lint({**wrappers(a="b"), "tools/b.yaml": tool("b") + "x: ["}, "a.yaml") == []


def test_a_target_in_another_namespace_is_suggested(check):
    (finding,) = check({**wrappers(a="lint"), "tools/b.yaml": tool("lint").replace("qa/", "local/")}).findings
    assert finding.help == 'did you mean "local/lint"?'


def test_self_reference(lint):
    assert lint(wrappers(a="a")) == cycle_at("a")


@pytest.mark.parametrize("outsider", ["a", "z"])
def test_only_the_members_of_a_cycle_are_reported(lint, outsider):
    assert lint(wrappers(b="c", c="d", d="b", **{outsider: "c"})) == cycle_at("b", "c", "d")
    assert lint({}, "c.yaml") == cycle_at("c")


@pytest.mark.parametrize(("length", "expected"), [(10, []), (11, ["w11"]), (12, ["w11", "w12"])])
def test_a_chain_may_be_ten_long(lint, length, expected):
    chain = wrappers(**{f"w{link}": f"w{link - 1}" for link in range(1, length + 1)})
    assert lint({**chain, "tools/w0.yaml": tool("w0")}) == cycle_at(*expected)
