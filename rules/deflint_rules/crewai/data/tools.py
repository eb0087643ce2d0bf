"""What each release of crewai-tools has."""

from functools import cache
from pathlib import Path

from deflint_rules.common.python.releases import Table
from deflint_rules.common.requirements import Release

TOOLS_TABLE = Table(Path(__file__).with_name("crewai-tools.txt"), "crewai-tools", roots=("crewai_tools",))


@cache
def library_tools() -> list[str]:
    """The classes that the newest release exports."""
    names = TOOLS_TABLE.names("crewai_tools", Release("crewai-tools", TOOLS_TABLE.newest))
    return [name for name in names if name[0].isupper()]
