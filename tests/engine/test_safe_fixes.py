"""One mistake in a clean example, then `--fix`: the example is back, or the finding is still there."""

import os
import random
import re

import pytest

from deflint.base.source import Disk, Overlay
from deflint.config import Options
from deflint.config.catalog import Catalog
from deflint.engine.fixing import fix
from support import CASES, REPOSITORY

EXAMPLES = REPOSITORY / "examples" / "clean"
WITH_RULES = {rule.id.partition("/")[0] for rule in Catalog().rules()} & {*Catalog().dialects}
TRIED = int(os.environ.get("DEFLINT_MISTAKES", 40))
"""How many of each example's mistakes. A number past 10,000 tries them all."""

WORD = r"[A-Za-z_]\w{2,}"
SLIPS = [
    (WORD, lambda word: word[:-3] + word[-2] + word[-3] + word[-1]),
    (WORD, lambda word: word[:-1]),
    (WORD, lambda word: word + "s"),
    (WORD, lambda word: word[0].swapcase() + word[1:]),
    (r"(?<=\w)[_-](?=\w)", lambda mark: "-" if mark == "_" else "_"),
    (r"(?<=[:=] )(?:[\d.]+|true|false)(?=[\n,]| })", '"{}"'.format),
    (r"(?<=[:=] )[\d.]+(?=[\n,]| })", '"{}s"'.format),
    (r"\[[\w\"'-]+\]", lambda one_item: one_item[1:-1]),
    (r"(?m)^ *(?=\S)", lambda indent: indent[1:] if indent else " "),
    (r"(?m)^  ", lambda indent: ""),
    (r"(?m)^.+\n", lambda line: ""),
    (r"(?s)\A.+", "```\n{}```\n".format),
]


def mistakes(files):
    """Each as a file's name, its faulty text and the line."""
    for name, text in files.items():
        for pattern, slip in SLIPS if not name.endswith(".md") else ():
            for found in re.finditer(pattern, text):
                faulty = text[: found.start()] + slip(found[0]) + text[found.end() :]
                yield name, faulty, text.count("\n", 0, found.start()) + 1


def texts(folder):
    paths = (path for path in sorted(folder.rglob("*.*")) if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def fixed(folder, files):
    source = Overlay(Disk(), {str(folder / name): text.encode() for name, text in files.items()})
    changes = fix([str(folder)], Options(), source, unsafe=False)[0].changes
    return files | {
        os.path.relpath(change.path, folder).replace(os.sep, "/"): change.after.decode() for change in changes
    }


@pytest.mark.untraced
@pytest.mark.parametrize("example", sorted({*WITH_RULES, *(path.name for path in EXAMPLES.glob("*/"))}))
def test_fix_gives_the_original_or_changes_nothing(example, folder):
    clean = texts(EXAMPLES / example)
    candidates = list(mistakes(clean))
    random.Random(0).shuffle(candidates)
    mended, harmed = 0, []
    for number, (name, text, line) in enumerate(candidates):
        if number >= TRIED and mended:
            break
        faulty = clean | {name: text}
        after = fixed(folder, faulty)
        mended += after == clean != faulty
        if after not in (clean, faulty):
            written = [row for key in after for row in after[key].split("\n") if row not in faulty[key].split("\n")]
            harmed.append((name, line, text.split("\n")[line - 1], written))
    assert not harmed, "\n".join(map(str, harmed))
    assert mended


@pytest.mark.parametrize(
    ("project", "name", "written", "slip", "rule"),
    [
        (EXAMPLES / "holodeck", "agent.yaml", "answer: {", "ansewr: {", "holodeck/response-format-required"),
        (
            CASES / "adk/ok-workflow-routed-cycle",
            "library/draft.yaml",
            "name: draft",
            "name: drfat",
            "adk/unknown-node",
        ),
    ],
)
def test_a_slip_where_a_name_is_defined_is_not_copied_to_its_uses(check, project, name, written, slip, rule):
    files = texts(project)
    [finding] = check(files | {name: files[name].replace(written, slip)}).findings
    assert (finding.rule, finding.repair.safe) == (rule, False)
