import re
from types import SimpleNamespace

import pytest

from deflint_rules.crewai.rules.examples import bakery
from support import places

# The additions are fragments, whose names and inputs need not lead anywhere.
FRAGMENTS = ["common/undefined-name", "crewai/unused-input"]


@pytest.fixture
def crew(lint, check, cli, folder):
    """A clean crew with additions, then with pairs of old and new text replaced wherever they first occur.

    Added lines start at agents.yaml:5 (baker), tasks.yaml:5 (plan) and tasks.yaml:9 (bake, if plan has none).
    """

    def files(*changes, more=None, **lines):
        found = bakery(**{name: text if name == "code" else f"  {text}\n" for name, text in lines.items()})
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            name = next(name for name, text in found.items() if old in text)
            found[name] = found[name].replace(old, new, 1)
        return {name: text for name, text in {**found, **(more or {})}.items() if text is not None}

    def short(*changes, paths=(), **options):
        found = lint(files(*changes, **options), *paths, ignore=FRAGMENTS)
        return [place.removeprefix("config/").replace("crewai/", "") for place in found]

    def only(*changes, **options):
        (finding,) = check(files(*changes, **options), ignore=FRAGMENTS).findings
        return finding

    def expect(verdict, *changes, paths=(), **options):
        """Assert that there is one finding, `level rule`, at each » in the files, and no other."""
        marked = files(*changes, **options)
        expected = [
            f"{name}:{number}:{line.index('»') + 1} {verdict.replace(' ', ' crewai/')}"
            for name, text in sorted(marked.items())
            for number, line in enumerate(text.splitlines(), 1)
            if "»" in line and verdict
        ]
        result = check({name: text.replace("»", "") for name, text in marked.items()}, *paths, ignore=FRAGMENTS)
        assert places(result) == expected
        assert bool(expected) == bool(verdict)
        return result.findings

    def fixed(*changes, **options):
        """The files before and after `--fix`."""
        before = files(*changes, **options)
        cli("check", "--fix", files=before)
        return before, {name: (folder / name).read_text() for name in before}

    return SimpleNamespace(files=files, lint=short, only=only, expect=expect, fixed=fixed)


@pytest.fixture
def expect(check):
    """Assert that the findings are at each » in the files, in order, and have these verdicts: `level rule, ...`."""

    def run(verdicts, files, *paths):
        marks = [
            f"{name}:{number}:{at.start() - index + 1}"
            for name, text in sorted(files.items())
            for number, line in enumerate(text.splitlines(), 1)
            for index, at in enumerate(re.finditer("»", line))
        ]
        result = check({name: text.replace("»", "") for name, text in files.items()}, *paths)
        expected = zip(marks, filter(None, verdicts.split(", ")), strict=True)
        assert [place.replace(" crewai/", " ") for place in places(result)] == [" ".join(pair) for pair in expected]
        assert result.files
        return result.findings

    return run
