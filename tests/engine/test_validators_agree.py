"""jsonschema-rs, as we drive it, gives Python's jsonschema's verdicts on the schemas that we ship."""

import json
import tomllib

import jsonschema
import pytest
import yaml

from conformance.changes import changes
from deflint.api import Json, Jsonc, Schema
from deflint.cli.commands.schema import portable
from deflint.config.catalog import Catalog
from support import REPOSITORY, parse

pytestmark = pytest.mark.untraced

SHIPPED = {
    name: (dialect, shape) for dialect in Catalog().dialects.values() for name, shape in dialect.schemas().items()
}
READERS = {
    ".jsonc": lambda text: parse(text, Jsonc()).data,
    ".yaml": yaml.safe_load,
    ".yml": yaml.safe_load,
    ".json": json.loads,
    ".toml": tomllib.loads,
}


def without(keywords, shape):
    if isinstance(shape, dict):
        return {key: without(keywords, part) for key, part in shape.items() if key not in keywords}
    return [without(keywords, part) for part in shape] if isinstance(shape, list | tuple) else shape


def examples(dialect):
    folders = (
        f"conformance/{dialect.name}/seeds",
        f"examples/clean/{dialect.name}*",
        f"tests/cases/{dialect.name}/ok-*",
    )
    for path in sorted(path for folder in folders for path in REPOSITORY.glob(f"{folder}/**/*")):
        if path.suffix in READERS and path.name not in ("expect.json", "report.json"):
            try:
                yield json.loads(json.dumps(READERS[path.suffix](path.read_text(encoding="utf-8-sig"))))
            except (ValueError, TypeError, yaml.YAMLError):
                continue


@pytest.mark.parametrize("name", SHIPPED)
def test_verdicts_agree_on_single_changes_to_valid_examples(name):
    dialect, shape = SHIPPED[name]
    ours = Schema(without(["x-open"], shape))  # That annotation reports keys which the schema allows.
    reference = jsonschema.Draft202012Validator(portable(shape))
    valid = [data for data in examples(dialect) if isinstance(data, dict) and reference.is_valid(data)]
    valid.sort(key=lambda data: -len(data.keys() & ours.vocabulary))
    variants = [changed for data in valid[:3] for *_, changed in changes(data)]
    verdicts = []
    for variant in variants[:: len(variants) // 400 + 1]:
        text = json.dumps(variant, default=lambda twice: dict(twice.pairs))
        verdicts.append(reference.is_valid(json.loads(text)))
        assert (not ours.check(parse(text, Json()).root).problems) == verdicts[-1], text
    assert set(verdicts) == {True, False}
