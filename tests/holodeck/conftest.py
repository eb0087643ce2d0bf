import pytest

from holodeck.marked import FILES, unmark
from support import places


@pytest.fixture
def expect(check):
    """Check a marked project, or a marked agent beside some files that it may name. Gives the findings."""

    def run(files, *paths, **options):
        plain, expected = unmark({**FILES, "agent.yaml": files} if isinstance(files, str) else files)
        result = check(plain, *paths, **options)
        assert result.files
        assert places(result) == expected
        return result.findings

    return run
