"""Each section of docs/custom-rules.md is a project. Its console blocks are run, and must match."""

import re
import shlex
import subprocess
import sys

import pytest

from support import DEFLINT, REPOSITORY, write_files

PAGE = (REPOSITORY / "docs" / "custom-rules.md").read_text(encoding="utf-8")


def sections(page):
    return {section.partition("\n")[0]: section for section in page.split("\n## ") if "```" in section}


SECTIONS = sections(PAGE)
# The page as each release had it: its plug-ins and settings must go on working.
RELEASED = {
    f"{path.parent.name}: {title}": section
    for path in sorted(REPOSITORY.glob("tests/compatibility/*/custom-rules.md"))
    for title, section in sections(path.read_text(encoding="utf-8")).items()
}


def files_in(section):
    return dict(re.findall(r"(?ms)^`(\S+)`:\n\n```\w+\n(.*?)^```$", section))


def test_no_block_escapes_the_tests():
    assert len(SECTIONS) == 5
    assert PAGE.count("```") == 2 * (sum(len(files_in(section)) for section in SECTIONS.values()) + len(SECTIONS))


@pytest.mark.parametrize("title", SECTIONS | RELEASED)
def test_commands_print_what_the_page_shows(title, folder):
    section = (SECTIONS | RELEASED)[title]
    write_files(folder, files_in(section))
    (console,) = re.findall(r"(?ms)^```console\n(.*?)^```$", section)
    transcript = ""
    for command in re.findall(r"(?m)^\$ (.*)", console):
        program, *arguments = shlex.split(command)
        if title in RELEASED and program == "deflint":  # The upgrade step.
            arguments.append("--plugins")
        executable = {"deflint": DEFLINT, "python": sys.executable}[program]
        ran = subprocess.run(
            [executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        transcript += f"$ {command}\n{ran.stdout}"
    if title in RELEASED:  # What it finds, and where. The advice has changed since, and its models have ended.
        transcript, console = (re.findall(r"(?m)^(?!.*-model\])\S+:\d+.*", text) for text in (transcript, console))
    assert transcript == console
