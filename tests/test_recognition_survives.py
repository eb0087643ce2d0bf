"""A definition stays recognised when any one of its top-level keys is misspelt or deleted."""

import json

import pytest

import deflint
from deflint.api import Options, entry_span, open_file
from deflint.config.catalog import Catalog
from deflint_rules.common.dialect import OnlyPython
from support import CASES
from test_cases import copy_case

VALID = [
    path.parent
    for path in sorted(CASES.glob("*/*/expect.json"))
    if not isinstance(Catalog().dialects.get(path.parent.parent.name), OnlyPython)
    and not any(fault["level"] == "error" for fault in json.loads(path.read_bytes())["faults"])
]

NOTHING_DISTINCTIVE_IS_LEFT = {
    "adk": [
        f"ok-own-loader-paths/market/clerk.yaml {key} {change}"
        for key in ("name", "instruction")
        for change in ("deleted", "misspelt")
    ],
    "cleveragents": [
        "ok-name-and-description-only/validations/placeholder.yaml name deleted",
        "ok-slots-without-source/lint.yaml resource_slots deleted",
        "ok-tool-in-wrapper/tools/reindex.yaml tool deleted",
    ],
    "common": ["hidden-control/tools/refund.yaml name deleted", "hidden-control/tools/refund.yaml source deleted"],
    "crewai": [
        "ok-grouped-own-loader/config/agents.yaml head_gardener deleted",
        "ok-own-loader-sections/config/agents.yaml clerk deleted",
        "ok-own-loader-sections/config/tasks.yaml tally deleted",
    ],
    "dify": ["export-still-wrapped/ledger.yml data deleted", "export-still-wrapped/ledger.yml data misspelt"],
    "objectstack": [
        "ok-ts-stack-map-form/objectstack.config.ts agents deleted",
        "yaml-skill-surface-mismatch/class_lookup.skill.yaml label deleted",
    ],
}


def misspelt(key):
    return key[:2] + key[1:]


def in_json(text):
    data = json.loads(text)
    for key in data if isinstance(data, dict) else ():
        yield key, "misspelt", json.dumps({misspelt(k) if k == key else k: v for k, v in data.items()}, indent=2)
        yield key, "deleted", json.dumps({k: v for k, v in data.items() if k != key}, indent=2)


def in_toml(root, text):
    """An entry runs from the line of its key to that of the next."""
    keys = sorted((entry.key_place.start, str(entry.key)) for entry in root.entries())
    starts = [text.rfind("\n", 0, start) + 1 for start, _ in keys]
    for (at, key), start, end in zip(keys, starts, [*starts[1:], len(text)], strict=False):
        yield key, "misspelt", text[:at] + text[at:].replace(key, misspelt(key), 1)
        if start < end:
            yield key, "deleted", text[:start] + text[end:]


def in_yaml_or_code(literal, text):
    for entry in literal.entries():
        key, at = str(entry.key), entry.key_place.start
        yield key, "misspelt", text[:at] + text[at:].replace(key, misspelt(key), 1)
        if span := entry_span(entry):  # There is none for a file's only key.
            yield key, "deleted", text[: span[0]] + text[span[1] :]


def changes(path):
    file = open_file(str(path), Options())
    definitions = [found for found in file.project.load(file) if found.file is file]
    if not definitions or definitions[0].node.document.failed:
        return []
    if file.suffix == ".json":
        return list(in_json(file.text))
    if file.suffix == ".toml":
        return list(in_toml(definitions[0].node, file.text))
    roots = dict.fromkeys(found.node.document for found in definitions)
    return [change for document in roots for change in in_yaml_or_code(document.root, file.text)]


def is_checked(path):
    file = open_file(str(path), Options())
    return bool(file.project.dialect_of(file)) or str(path) in [found.path for found in deflint.check().files]


@pytest.mark.untraced
@pytest.mark.parametrize("dialect", sorted({case.parent.name for case in VALID}))
def test_one_wrong_key_does_not_hide_a_file(dialect, tmp_path, monkeypatch):
    lost, tried = [], 0
    for case in (case for case in VALID if case.parent.name == dialect):
        folder = tmp_path.resolve() / case.name
        copy_case(case, folder)
        monkeypatch.chdir(folder)
        files = (path for path in folder.rglob("*") if path.is_file() and path.name != "pyproject.toml")
        for path in sorted(path for path in files if path.suffix != ".py"):
            original = path.read_bytes()
            for key, change, text in changes(path):
                path.write_bytes(text.encode())
                tried += 1
                if not is_checked(path):
                    lost.append(f"{path.relative_to(folder.parent).as_posix()} {key} {change}")
            path.write_bytes(original)
    assert tried
    assert sorted(lost) == sorted(NOTHING_DISTINCTIVE_IS_LEFT.get(dialect, []))
