"""`--target` and its setting: what breaks if we upgrade?"""

import pytest

from deflint.api import Options, open_file
from deflint.config.catalog import Catalog
from deflint_rules.common.requirements import release_of
from deflint_rules.common.targets import DIALECT_OF
from support import write_files

DIALECTS = Catalog().dialects
CREW = {
    "requirements.txt": "crewai==0.86.0\n",
    "config/agents.yaml": "baker:\n  role: Baker\n  goal: Bake\n  backstory: Bakes.\n  inject_date: true\n",
}


def test_the_dialects_with_releases_take_one():
    assert {"adk", "crewai", "langgraph"} <= set(DIALECT_OF.values()) <= DIALECTS.keys()


@pytest.mark.parametrize(("package", "dialect"), DIALECT_OF.items())
def test_the_option_outranks_the_setting_and_that_the_pin(folder, package, dialect):
    write_files(folder, {"requirements.txt": f"{package}==0.1\n", "deflint.toml": f'{dialect}.target = "0.2.1"\n'})
    chosen = (Options(), Options(dialect_options={dialect: {"target": "0.3"}}))
    found = [release_of(open_file("requirements.txt", options), package, "9").ranges for options in chosen]
    assert found == [("==0.2.1",), ("==0.3.*",)]


def test_the_findings_are_those_of_the_target(cli):
    assert "config/agents.yaml:5:3" in cli("check", files=CREW).out
    assert "no findings" in cli("check", "--target", "crewai=1.15").out
    assert "config/agents.yaml:5:3" in cli("check", "--target", "crewai=0.86", files={"requirements.txt": ""}).out


@pytest.mark.parametrize(
    ("arguments", "settings", "complaint"),
    [
        (["--target", "crewai=latest"], "", 'must be "auto" or a version such as "1.15", not "latest"'),
        (["--target", "caxton=1"], "", "caxton has no versions to choose from"),
        ([], "[adk]\ntarget = 1.10\n", 'deflint.toml:2:10: "target" must be a string'),
    ],
)
def test_a_bad_one_is_refused(cli, arguments, settings, complaint):
    run = cli("check", *arguments, files={"deflint.toml": settings})
    assert (run.status, complaint in run.err) == (2, True), run.err
