"""Every rule's documented examples are true."""

import json
import re

import pytest

from deflint.config.catalog import Catalog

pytestmark = pytest.mark.dated
each_rule = pytest.mark.parametrize("rule", Catalog().rules(), ids=lambda rule: rule.id)


def turned_on(rule):
    """The settings that a rule which is off by default asks for."""
    return {"deflint.toml": f'[rules]\n"{rule.id}" = "{rule.level}"\n'} if rule.opt_in else {}


@each_rule
def test_bad_example_is_reported_by_this_rule_alone(rule, check):
    findings = check({**turned_on(rule), **rule.bad}).findings
    own = [finding for finding in findings if finding.rule == rule.id]
    assert {finding.level for finding in own} == {rule.level}
    assert any(finding.repair for finding in own) == rule.fixable
    # A broken suppression naturally lets its finding through.
    if not rule.id.startswith("deflint/"):
        assert [finding.rule for finding in findings if finding not in own and finding.level == "error"] == []


@each_rule
def test_good_example_is_checked_and_clean(rule, check):
    result = check({**turned_on(rule), **rule.good})
    assert result.files
    assert [f.message for f in result.findings if f.level != "note" or f.rule == rule.id] == []


@each_rule
def test_rule_is_named_and_documented(rule):
    assert re.fullmatch(r"[a-z]+(-[a-z]+)?/[a-z]+(-[a-z]+)*", rule.id)
    assert rule.summary.endswith(".")
    assert rule.explanation


def test_a_rule_that_is_off_by_default_says_so(check, cli):
    rule = Catalog().find("objectstack/experimental")
    assert check(rule.bad).findings == []
    assert [finding.rule for finding in check({}, select=[rule.id]).findings] == [rule.id]
    marked = [line.split()[0] for line in cli("rules", "objectstack/").out.splitlines() if "off by default" in line]
    listed = json.loads(cli("rules", "objectstack/", "--format", "json").out)
    assert marked == [entry["id"] for entry in listed if entry["opt_in"]] == [rule.id]
    assert cli("explain", rule.id).out.startswith(f"{rule.id} (note, off by default)\n")


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
@pytest.mark.parametrize("rule", [rule for rule in Catalog().rules() if rule.fixable], ids=lambda rule: rule.id)
@pytest.mark.untraced
def test_fix_removes_the_finding_adds_no_error_and_settles(rule, saved, check, cli, folder):
    def contents():
        return {name: (folder / name).read_bytes() for name in rule.bad}

    def errors(result):
        return {finding.rule for finding in result.findings if finding.level == "error"}

    before = check({name: saved(text) for name, text in rule.bad.items()} | turned_on(rule))
    original = contents()
    cli("check", "--fix", "--unsafe-fixes")
    fixed, after = contents(), check({})
    assert fixed != original
    assert all(file.parses for file in after.files)
    assert rule.id not in {finding.rule for finding in after.findings}
    assert errors(after) <= errors(before)
    assert all((b"\n" in data.replace(b"\r\n", b"")) == (saved is str) for data in fixed.values() if b"\n" in data)
    cli("check", "--fix", "--unsafe-fixes")
    assert contents() == fixed
