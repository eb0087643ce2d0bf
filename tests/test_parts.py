"""What each dialect declares, and the rules that run on it."""

import runpy

import pytest

from deflint.api import Options, open_file
from deflint.config.catalog import Catalog
from deflint_rules.common.code import Package, PythonCode
from deflint_rules.holodeck.rules import examples as holodeck
from support import AGENT, REPOSITORY, write_files

LOADED = {name: runpy.run_path(REPOSITORY / "tests" / name / "parts_sample.py") for name in Catalog().dialects}
SAMPLES = {name: module["FILES"] for name, module in LOADED.items()}
DECLARED = {name: module["DECLARED"] for name, module in LOADED.items()}
PLUGIN = """from deflint.api import *

@rule("acme/part", NOTE, on=%s)
def part(found):
    yield Problem(found.node, found.text)
"""
each_dialect = pytest.mark.parametrize("dialect", Catalog().dialects)


def with_rule_on(kind, files):
    return {**files, "deflint.toml": 'plugins = ["acme.py"]\n', "acme.py": PLUGIN % kind}


@each_dialect
def test_sample_declares_its_parts(dialect, folder):
    write_files(folder, SAMPLES[dialect])
    project, found = open_file(next(iter(SAMPLES[dialect])), Options()).project, {}
    for part in (part for definition in project.definitions(dialect) for part in definition.sound_parts):
        if not isinstance(part, PythonCode | Package):
            found.setdefault(type(part).__name__, set()).add(part.text)
    assert {kind: sorted(texts) for kind, texts in found.items()} == DECLARED[dialect]


@each_dialect
def test_one_rule_on_a_part_fires_in_every_dialect_that_has_it(dialect, check):
    for kind, texts in DECLARED[dialect].items():
        result = check(with_rule_on(kind, SAMPLES[dialect]), select=["acme"], plugins=True)
        assert sorted({finding.message for finding in result.findings}) == texts


def test_part_of_a_shared_config_is_reported_once_where_it_is_written(lint):
    files = {**SAMPLES["holodeck"], "other.yaml": SAMPLES["holodeck"]["agent.yaml"]}
    assert lint(with_rule_on("Model", files), select=["acme"], plugins=True) == ["config.yaml:2:34 note acme/part"]


@pytest.mark.parametrize("name", ["${MODEL}", "4.1", "null"], ids=["unknown", "faulted", "null"])
def test_rules_do_not_see_a_part_that_is_unknown_or_faulted(name, lint):
    assert lint(with_rule_on("Model", holodeck.agent()), select=["acme"], plugins=True) == [
        "agent.yaml:4:9 note acme/part"
    ]
    assert lint({"agent.yaml": AGENT.replace("gpt-4x", name)}, select=["acme"], plugins=True) == []


def test_rule_with_a_dialects_prefix_keeps_to_that_dialect(lint):
    files = with_rule_on("Model", {**holodeck.agent(), "bot.toml": SAMPLES["caxton"]["agent.toml"]})
    files["acme.py"] = files["acme.py"].replace("acme/", "caxton/")
    assert lint(files, select=["caxton/part"], plugins=True) == ["bot.toml:8:9 note caxton/part"]
