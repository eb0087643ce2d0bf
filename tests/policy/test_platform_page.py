"""The page for a platform team, followed from top to bottom."""

import os
import re
import shlex
import shutil

from support import REPOSITORY, git, write_files


def test_commands_print_what_the_page_shows(folder, cli):
    shutil.copytree(REPOSITORY / "examples/team", folder, dirs_exist_ok=True)
    for command in (("init", "-q", "-b", "main"), ("add", "-A"), ("commit", "-qm", "Start")):
        git(*command)
    page = (REPOSITORY / "docs/platform.md").read_text("utf-8")
    blocks = re.findall(r"(?ms)^```\w+\n([#$]) ([^\n]*)\n(.*?)^```$", page)
    assert len(blocks) == page.count("```") / 2
    for mark, line, text in blocks:
        if mark == "#":
            write_files(folder, {line: text})
        else:
            assert cli(*shlex.split(line)[1:]).out.replace(os.sep, "/") == text, line
