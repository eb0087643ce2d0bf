"""The `target` setting and `--target`, by which a user names a framework's release."""

from collections.abc import Mapping

from deflint.api import JsonSchema

DIALECT_OF: dict[str, str] = {}
"""For each package whose release a `target` names, the dialect that has the setting."""
PACKAGES_OF: dict[str, tuple[str, ...]] = {}
"""For each top-level module of a framework that is read in Python, the packages that bring it."""


def target_option(dialect: str, *packages: str) -> Mapping[str, JsonSchema]:
    """A dialect's `options`. `release_of` then obeys the setting for these packages, which share their versions."""
    DIALECT_OF.update(dict.fromkeys(packages, dialect))
    shape = {
        "type": "string",
        "pattern": r"^(auto|[0-9]{1,4}(\.[0-9]{1,4}){0,2})$",
        "x-message": 'must be "auto" or a version such as "1.15"',
        "description": f"The release of {packages[0]} to check against. By default, the one that the project uses.",
    }
    return {"target": shape}
