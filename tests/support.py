"""Helpers that the tests share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from deflint.base.source import Disk, Overlay
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.workspace import Workspace

REPOSITORY = Path(__file__).resolve().parent.parent
CASES = REPOSITORY / "tests" / "cases"
DEFLINT = shutil.which("deflint", path=Path(sys.executable).parent)

AGENT = "name: helper\nmodel:\n  provider: openai\n  name: gpt-4x\ninstructions:\n  inline: Answer briefly.\n"
"""A clean six-line HoloDeck agent, for tests of the engine. Its model is made up, so that it never ends."""
HOT_AGENT = AGENT.replace("gpt-4x\n", "gpt-4x\n  temperature: 3\n")
"""The same with one error: holodeck/invalid-value at 5:16."""


needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX links, modes, pipes or signals")


def parse(text, syntax):
    """The `Document` that a reader makes of a text."""
    root = str(REPOSITORY / "tests")
    path = os.path.join(root, "in-memory")
    project = Workspace(root, Overlay(Disk(), {path: text.encode()}), SettingsFinder(Options()))
    return project.file(path).read(syntax)


def flattened(spot):
    return spot.start, spot.end, spot.style, spot.key, {key: flattened(child) for key, child in spot.children.items()}


def write_files(folder, files):
    """Write text or bytes exactly as given."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def places(result):
    """Each finding as `file:line:column level rule`."""
    return [
        f"{f.location.project_path}:{f.location.line}:{f.location.column} {f.level} {f.rule}" for f in result.findings
    ]


def git(*arguments, cwd=None, check=True):
    identity = ["-c", "user.name=deflint tests", "-c", "user.email=tests@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=cwd, check=check, capture_output=True, text=True)


def run_process(*arguments, env=None, **options):
    """Run the installed command, for what only a real process shows."""
    environment = {**os.environ, **(env or {})}
    return subprocess.run([DEFLINT, *arguments], capture_output=True, encoding="utf-8", env=environment, **options)
