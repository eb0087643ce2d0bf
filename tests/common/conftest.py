import pytest

from common.marks import unmarked


@pytest.fixture
def holds(lint):
    """Assert that the marks stand for all the findings, of every rule."""

    def run(files, **options):
        clean, expected = unmarked(files)
        assert [" ".join(place.split()[::2]) for place in lint(clean, **options)] == expected

    return run


@pytest.fixture
def fixed(cli, folder):
    """The text of the one file that fixing changes."""

    def run(files, *flags):
        clean, _ = unmarked(files)
        cli("check", "--fix", *flags, files=clean)
        after = {name: (folder / name).read_bytes().decode() for name in clean}
        return "".join(text for name, text in after.items() if text != clean[name])

    return run
