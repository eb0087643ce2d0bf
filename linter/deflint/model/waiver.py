"""Something that makes a check pass without mending anything."""

from typing import NamedTuple

from deflint.model.findings import Location


class Waiver(NamedTuple):
    location: Location
    kind: str
    """One of suppression, baseline, exclude, rule and policy."""
    text: str
