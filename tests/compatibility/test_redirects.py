"""The id of a rule that was merged into another means what it meant."""

import pytest

from deflint.config.catalog import Catalog
from deflint_rules import REDIRECTS
from support import AGENT

LEAKY = AGENT.replace("instructions", "  api_key: 4f9Qx7Lm2Zp8Rt5V\ninstructions")
FILES = {"agent.yaml": LEAKY, **Catalog().find("common/credential").bad}
HOLODECK, CAXTON = "agent.yaml:5:12 warning common/credential", "agent.toml:10:11 warning common/credential"
each_selector = pytest.mark.parametrize("old", ["holodeck/credential", "holodeck/cred", "holodeck"])


def test_none_hides_a_live_rule_or_leads_nowhere():
    ids = {rule.id for rule in Catalog().rules()}
    assert (ids & REDIRECTS.keys(), set(REDIRECTS.values()) - ids) == (set(), set())


def test_the_one_id_serves_every_dialect(lint):
    found = lint({**FILES, "deflint.toml": '[rules]\n"common/credential" = "error"\n'})
    assert found == [place.replace("warning", "error") for place in (CAXTON, HOLODECK)]


@each_selector
def test_settings_and_options_reach_only_the_dialect_that_they_name(lint, old):
    assert (lint(FILES, select=[old]), lint({}, ignore=[old])) == ([HOLODECK], [CAXTON])
    assert lint({"deflint.toml": f'[rules]\n"{old}" = "off"\n'}) == [CAXTON]
    assert lint({"deflint.toml": f'[rules]\n"{old}" = "note"\n'}) == [CAXTON, HOLODECK.replace("warning", "note")]


@each_selector
def test_a_comment_still_hides_its_finding(lint, old):
    assert lint({"agent.yaml": LEAKY.replace("5V\n", f"5V  # deflint: ignore[{old}]\n")}) == []


def test_explain_gives_the_rule_that_took_over_and_rules_lists_it_once(cli):
    assert cli("explain", "holodeck/credential").out == cli("explain", "common/credential").out
    assert "credential " not in cli("rules", "holodeck").out
