"""`deflint schema`, judged by a validator other than the one that deflint uses."""

import json
import tomllib

import jsonschema
import pytest

import deflint
from deflint.base.source import Disk
from deflint.base.values import holds_unknown
from deflint.config import Options
from deflint.config.catalog import Catalog, built_in_dialects
from deflint.engine.scope import open_projects
from support import REPOSITORY

NAMES = [name for dialect in built_in_dialects() for name in dialect.schemas()]
CLEAN = REPOSITORY / "examples" / "clean"


def has_data_files(example):
    return not example.endswith("-python") and example not in ("openai-agents", "pydantic-ai")


@pytest.fixture
def validator(cli):
    def printed(name):
        schema = json.loads(cli("schema", "--plugins", name).out)
        return jsonschema.validators.validator_for(schema, default=None)(schema)

    return printed


def test_names_are_listed(cli):
    assert sorted(cli("schema").out.split()) == sorted([*NAMES, "settings"])
    assert {dialect.name for dialect in built_in_dialects() if dialect.suffixes != (".py",)} <= set(NAMES)
    unknown = cli("schema", "x")
    assert (unknown.status, unknown.out, "settings" in unknown.err) == (2, "", True)


@pytest.mark.parametrize("name", [*NAMES, "settings"])
@pytest.mark.untraced
def test_schema_is_valid_and_rejects_something(validator, name):
    printed = validator(name)
    printed.check_schema(printed.schema)
    assert not printed.is_valid(7)


@pytest.mark.parametrize("dialect", sorted(filter(has_data_files, (path.name for path in CLEAN.glob("*/")))))
@pytest.mark.untraced
def test_clean_examples_fit_one_of_their_dialects_schemas(validator, dialect):
    validators = [validator(name) for name in Catalog().dialect(dialect.partition("-")[0]).schemas()]
    examples = str(CLEAN / dialect)
    ((project, _),) = open_projects([examples], Options(), Disk()).items()
    checked = 0
    for found in deflint.check(examples).files:
        file = project.file(found.path)
        for definition in project.load(file):
            # An editor's schema describes a whole data file, or one definition in source code.
            data = definition.node.value if file.suffix == ".ts" else definition.node.document.data
            if file.suffix != ".py" and file.name != "pyproject.toml" and not holds_unknown(data):
                assert any(validator.is_valid(data) for validator in validators), found.project_path
                checked += 1
    assert checked


def test_settings_schema_agrees_with_deflint(cli, validator):
    settings = '[holodeck]\ntarget = "0.7"\n[[schemas]]\nname = "a"\nschema = "a.json"\ndialect = "holodeck"\n'
    assert cli("check", files={"deflint.toml": settings, "a.json": "{}"}).status == 0
    printed = validator("settings")
    assert printed.is_valid(tomllib.loads(settings))
    for wrong in (settings.replace("0.7", "9"), settings + "[team]\n"):
        assert not printed.is_valid(tomllib.loads(wrong))
        assert cli("check", files={"deflint.toml": wrong}).status == 2


def test_pattern_with_unicode_classes_still_takes_any_script(cli, validator):
    plugin = (
        "from deflint.api import Dialect\n"
        "class Bots(Dialect):\n"
        "    name, title, suffixes = 'bots', 'Bots', ('.bot',)\n"
        r"    def schemas(self): return {'bots': {'pattern': r'^[\p{L}\p{N}_]+\[$'}}"
        "\nDIALECT = Bots()\n"
    )
    cli("rules", "deflint", files={"deflint.toml": 'plugins = ["bots.py"]', "bots.py": plugin})
    assert [validator("bots").is_valid(text) for text in ("é名_7[", "a b[")] == [True, False]
