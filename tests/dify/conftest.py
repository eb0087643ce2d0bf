import re

import pytest

from deflint.api import Options, open_file
from support import write_files

_MARK = re.compile("«(?:(warning) )?([a-z-]+)»")


@pytest.fixture
def expect(lint, check):
    """Check an app in which `«rule»` or `«warning rule»` stands just before each finding, and give the findings.

    Each further pair of arguments is a text to replace first, and what to write instead.
    """

    def run(files, *changes):
        text, expected = files if isinstance(files, str) else files["app.yml"], []
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        for mark in _MARK.finditer(text):
            lines = _MARK.sub("", text[: mark.start()]).split("\n")
            expected.append((len(lines), len(lines[-1]) + 1, mark[1] or "error", f"dify/{mark[2]}"))
        result = check({"app.yml": _MARK.sub("", text)}, select=["dify"])
        assert result.files
        assert [(f.location.line, f.location.column, f.level, f.rule) for f in result.findings] == expected
        return result.findings

    return run


@pytest.fixture
def definition(folder):
    """Write an app, and give its definition."""

    def load(files):
        write_files(folder, files)
        file = open_file("app.yml", Options())
        [loaded] = file.project.load(file)
        return loaded

    return load
