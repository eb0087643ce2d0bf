import os
import re
import subprocess

import pytest

from support import AGENT, DEFLINT, HOT_AGENT, write_files


def frame(cli, model):
    agent = f"name: helper\nmodel: {model}\ninstructions:\n  inline: Hi.\n"
    return cli("check", "--select", "holodeck", files={"agent.yaml": agent}).out.splitlines()[1:3]


def test_a_finding_has_its_place_frame_help_and_summary(cli):
    assert cli("check", files={"agent.yaml": AGENT.replace("provider", "provder")}).out == (
        'agent.yaml:3:3: error[holodeck/unknown-key] unknown key "provder" in "model"\n'
        "  3 |   provder: openai\n"
        "    |   ^^^^^^^\n"
        '    = help: did you mean "provider"? [--fix]\n'
        "\n"
        "Checked 1 file (1 holodeck): 1 error.\n"
        "1 finding can be fixed with --fix.\n"
    )


def test_nothing_recognised_does_not_read_as_clean(cli):
    assert "nothing was checked" in cli("check").out
    assert cli("check", files={"agent.yaml": AGENT}).out == "Checked 1 file (1 holodeck): no findings.\n"


@pytest.mark.parametrize(
    ("name", "shown", "cells"),
    [
        ("abc", "abc", 3),
        ("日本語", "日本語", 6),
        ("😀", "😀", 2),
        ("e\u0301", "e\u0301", 1),
        ("a\tb", "a    b", 6),
        ("a\u202eb", "a\\u202eb", 8),
    ],
)
def test_the_underline_stays_under_its_text(cli, name, shown, cells):
    line, underline = frame(cli, f'{{provider: openai, name: "{name}", top_p: 55}}')
    assert line == f'  2 | model: {{provider: openai, name: "{shown}", top_p: 55}}'
    assert underline == "    | " + " " * (len('model: {provider: openai, name: "", top_p: ') + cells) + "^^"


def test_a_wide_value_gets_a_wide_underline(cli):
    assert frame(cli, "{provider: 日本語, name: m}")[1].endswith(" " + "^" * 6)


@pytest.mark.parametrize("before", [1, 70, 130, 5000])
@pytest.mark.parametrize("after", [1, 130, 5000])
def test_a_long_line_is_cut_around_the_finding(cli, before, after):
    line, underline = frame(cli, f"{{name: {'m' * before}, top_p: 55, provider: openai}}  # {'c' * after}")
    assert len(line) <= 132
    assert line[underline.index("^") :].startswith("55, ")
    assert line.startswith("  2 | model") != line.startswith("  2 | ...")
    assert line.endswith("..." if after > 1 else "# c")


def test_windows_line_ends_give_the_same_report(cli):
    plain = cli("check", files={"agent.yaml": HOT_AGENT}).out
    assert cli("check", files={"agent.yaml": "\ufeff" + HOT_AGENT.replace("\n", "\r\n").rstrip()}).out == plain


def test_a_related_place_gets_a_frame_of_its_own(cli):
    lines = cli("check", files={"agent.yaml": AGENT + "name: again\n"}).out.splitlines()
    assert [lines[1], lines[2][:10], *lines[3:5]] == [
        "  1 | name: helper",
        "    | ----",
        "  7 | name: again",
        "    | ^^^^",
    ]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("variables", "is_coloured"),
    [({}, True), ({"NO_COLOR": "1"}, False), ({"NO_COLOR": ""}, True), ({"TERM": "dumb"}, False)],
)
def test_colour_on_a_terminal(folder, variables, is_coloured):
    write_files(folder, {"agent.yaml": HOT_AGENT})
    ours, theirs = os.openpty()
    subprocess.run([DEFLINT, "check"], stdout=theirs, env={**os.environ, "TERM": "xterm", **variables})
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert "holodeck/invalid-value" in shown
    assert ("\x1b[" in shown) == is_coloured


def test_colour_changes_no_text_and_reaches_no_file(cli, folder, monkeypatch):
    plain = cli("check", files={"agent.yaml": HOT_AGENT}).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    coloured = cli("check", "--report", "text:report.txt").out
    assert coloured != plain
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain == (folder / "report.txt").read_text()
