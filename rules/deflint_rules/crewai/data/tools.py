"""What each release of crewai-tools has."""

from functools import cache
from pathlib import Path

from deflint.api import File
from deflint_rules.common.python.releases import Table
from deflint_rules.common.requirements import Release, release_of


class _ToolsTable(Table):
    def release(self, file: File) -> Release:
        """From 1.0, `crewai[tools]` brings the release of its own number."""
        own, main = super().release(file), release_of(file, "crewai", self.newest)
        if own.ranges or not (main.files or main.ranges) or main.is_before("1.0"):
            return own
        return own._replace(ranges=main.ranges if main.is_before(self.newest) else (">=1.0",), files=main.files)


TOOLS_TABLE = _ToolsTable(Path(__file__).with_name("crewai-tools.txt"), "crewai-tools", roots=("crewai_tools",))


@cache
def library_tools() -> list[str]:
    """The classes that the newest release exports."""
    names = TOOLS_TABLE.names("crewai_tools", Release("crewai-tools", TOOLS_TABLE.newest))
    return [name for name in names if name[0].isupper()]
