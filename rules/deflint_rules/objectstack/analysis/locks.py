"""The versions of @objectstack/spec in a lock file. It is searched as text, since parsing would outlast the run."""

from __future__ import annotations

import re

from deflint.api import File
from deflint_rules.objectstack.analysis.ranges import Number
from deflint_rules.objectstack.recognition import SPEC

_NUMBER = r"([0-9]{1,4})\.([0-9]{1,4})\."
_ENTRIES = {
    "npm": rf'{SPEC}":\s*\{{[^{{}}]*?"version":\s*"{_NUMBER}',
    "pnpm": rf"{SPEC}(?:'?:\s+(?:specifier: .*\s+version: )?|[@/]){_NUMBER}",
    "yarn": rf'{SPEC}@.*:\s+version:? "?{_NUMBER}',
    "bun": rf'{SPEC}":\s*\["{SPEC}@{_NUMBER}',
}
_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}


def locked(lock: File, member: File, name: str, wanted: str) -> list[Number]:
    """The versions that a lock holds, first the one of the package in the folder `member`.

    `name` is that package's, and `wanted` is its range.
    """
    manager, text = _MANAGERS.get(lock.name, "npm"), lock.text
    path = member.path.removeprefix(lock.parent.path).replace("\\", "/").lstrip("/")
    entry, starts = (
        _ENTRIES[manager],
        {
            "npm": [re.escape(f'"{path}/node_modules/'), '"node_modules/'],
            "pnpm": [rf"\n  '?{re.escape(path or '.')}'?:\r?\n(?:    .*\n)*? +'?"],
            "yarn": [rf'(?={SPEC}@(?:npm:)?{re.escape(wanted)}[",])'],
            "bun": [re.escape(f'"{name}/'), '"'],
        }[manager],
    )
    found = (numbers for start in (*starts, "") for numbers in re.findall(start + entry, text))
    return [(int(major), int(minor)) for major, minor in found]
