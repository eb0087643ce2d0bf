"""The page for a platform team, followed from top to bottom."""

import os
import re
import shlex
import shutil

import pytest

from support import REPOSITORY, git, write_files


@pytest.mark.dated
def test_commands_print_what_the_page_shows(folder, cli, request):
    shutil.copytree(REPOSITORY / "examples/team", folder, dirs_exist_ok=True)
    for command in (("init", "-q", "-b", "main"), ("add", "-A"), ("commit", "-qm", "Start")):
        git(*command)

    def followed(block):
        """A block that starts with `#` is a file to write. Any other is a command and its output."""
        head, mark, line, text = block.groups()
        if mark == "#":
            write_files(folder, {line: text})
            return block[0]
        return f"{head}{cli(*shlex.split(line)[1:]).out.replace(os.sep, '/')}```"

    path = REPOSITORY / "docs/platform.md"
    real, count = re.subn(r"(?ms)^(```\w+\n(#|\$|%%) ([^\n]*)\n)(.*?)^```$", followed, path.read_text("utf-8"))
    if request.config.getoption("--update-snapshots"):
        path.write_text(real, "utf-8", newline="\n")
    assert (real, count) == (path.read_text("utf-8"), real.count("```") / 2)
