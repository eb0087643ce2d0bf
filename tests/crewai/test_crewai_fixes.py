"""A safe fix mends the place that is wrong, and keeps a loading crew loading."""

import re

import pytest

from deflint_rules.crewai.rules.examples import BAKER
from support import REPOSITORY

CLASS = "class Bakery:\n"
OVEN = ("agent, crew, task\n", "agent, crew, task, tool\n", CLASS, f"{CLASS}    @tool\n    def oven(self): pass\n")


def is_safe(finding):
    return finding.repair is not None and finding.repair.safe


@pytest.mark.parametrize(
    ("more", "safe"),
    [
        ({}, False),
        ({"team.yaml": BAKER}, False),
        ({"config/agents.yaml": None}, False),
        ({"config/agents.yaml": None, "team.yaml": BAKER.replace("baker", "cook")}, False),
        ({"config/agents.yaml": None, "team.yaml": BAKER}, True),
    ],
)
def test_annotation_becomes_an_assignment_only_to_mend_a_failing_crew(crew, more, safe):
    finding = crew.only(CLASS, f'{CLASS}    agents_config: "team.yaml"\n', more=more)
    assert (finding.rule, is_safe(finding)) == ("crewai/config-path", safe)
    assert (finding.repair is not None) == ("team.yaml" in more)


@pytest.mark.parametrize("line", ["Tools: [oven]", "max_itre: 3", "max_tpm: 30000"])
def test_a_dropped_key_is_never_renamed_by_a_safe_fix(crew, line):
    finding = crew.only(*OVEN, baker=line)
    assert (finding.rule, finding.repair.safe) == ("crewai/unknown-key", False)


@pytest.mark.parametrize("line", ["context: plan", "Context: [plan]"])
def test_own_loader_may_depend_on_what_is_written(crew, line):
    before, after = crew.fixed(bake=line, more={"crew.py": None})
    assert after == before


def test_misspelt_method_is_not_copied_into_the_file(crew):
    assert not is_safe(crew.only(*OVEN, "def oven", "def ovne", baker="tools: [oven]"))


def test_entry_that_another_class_uses_is_not_renamed(crew):
    other = crew.files('["baker"]', '["bakers"]', "Bakery", "Branch")["crew.py"]
    before, after = crew.fixed("baker:\n", "bakers:\n", more={"other.py": other})
    assert after["config/agents.yaml"] == before["config/agents.yaml"]


GARDEN = REPOSITORY / "examples/clean/crewai"
FILES = {name: (GARDEN / name).read_text() for name in ("crew.py", "config/agents.yaml", "config/tasks.yaml")}
NAME = r"(?<!Volunteer )organiser|list_jobs"


@pytest.mark.parametrize(
    ("name", "found"), [(name, found) for name in FILES for found in re.finditer(NAME, FILES[name])]
)
def test_a_slip_in_a_name_is_mended_where_it_is(cli, folder, name, found):
    slip = found[0].replace("is", "si")
    broken = {**FILES, name: found.string[: found.start()] + slip + found.string[found.end() :]}
    status = cli("check", "--fix", files=broken).status
    is_method = found.string[: found.start()].endswith("def ")
    assert ({name: (folder / name).read_text() for name in FILES}, status) == ((broken, 1) if is_method else (FILES, 0))
