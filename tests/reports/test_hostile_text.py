"""File names and values stay text in every format."""

import json
import os
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import deflint
from deflint.report import FORMATS, render
from deflint.report.common import full_message, printable
from reports.actions_log import commands
from support import AGENT, HOT_AGENT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no such file names")
each_text = pytest.mark.parametrize(
    "text",
    [
        "a,line=9:b%0A%",
        "x\n::error::forged\r::add-mask::a",
        "::warning::forged",
        " ::stop-commands::x",
        "##[error]forged###[group]",
        "<b>&amp;]]><!-- '\"",
        "a|b\\|`c` *d* _e_ ~~f~~ $g$ \\",
        "[l](u) ![i](u) {0} @me #1 :tada:",
        "\x1b[31m\x07\x85\u2028\ufffe",
        "é 日本語 😀",
    ],
)


@pytest.fixture
def report(cli, monkeypatch, text):
    """Check an agent that has the text in its path, in a value and as a key."""
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    written = json.dumps(text, ensure_ascii=not text.isprintable())
    agent = AGENT.replace("openai", written) + f"{written}: 1\n"
    return lambda name: cli("check", "--format", name, ".", files={f"{text}/agent.yaml": agent})


@each_text
@pytest.mark.parametrize("name", [name for name in FORMATS if name != "github"])
def test_no_format_steers_a_runner_or_a_terminal(report, name, text):
    done = report(name)
    assert done.status == 1
    assert commands(done.out + done.err) == []
    assert done.out.replace("\n", "").isprintable()


@each_text
def test_annotations_are_neither_forged_nor_broken(report, text):
    found = commands(report("github").out)
    assert [(c.name, c.properties["file"], c.properties["line"]) for c in found] == [
        ("error", f"{text}/agent.yaml", "3"),
        ("error", f"{text}/agent.yaml", "7"),
    ]
    for command, finding in zip(found, deflint.check().findings, strict=True):
        assert printable(full_message(finding)) in command.message


@each_text
def test_markdown_renders_the_text_and_nothing_else(report, text):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(report("markdown").out)
    cells = [tokens[index + 1].children for index, token in enumerate(tokens) if token.type == "td_open"]
    assert {part.type for cell in cells for part in cell} == {"text"}
    expected = [
        [
            "error",
            printable(f"{text}/agent.yaml:{f.location.line}:{f.location.column}").strip(),
            f.rule,
            printable(full_message(f)),
        ]
        for f in deflint.check().findings
    ]
    assert ["".join(part.content for part in cell) for cell in cells] == [cell for row in expected for cell in row]


@each_text
def test_xml_parses_back_to_the_text(report, text):
    cases = ElementTree.fromstring(report("junit").out).findall("testsuite/testcase")
    assert [(case.get("file"), case[0].get("message")) for case in cases] == [
        (printable(f"{text}/agent.yaml"), printable(full_message(finding))) for finding in deflint.check().findings
    ]


@each_text
def test_json_formats_keep_the_path(report, text):
    path = f"{text}/agent.yaml"
    assert json.loads(report("json").out)["findings"][0]["file"] == path
    assert json.loads(report("gitlab").out)[0]["location"]["path"] == path
    uri = json.loads(report("sarif").out)["runs"][0]["artifacts"][0]["location"]["uri"]
    assert unquote(uri) == path
    assert not set(uri) & set(" #?:\n")


@each_text
def test_standard_error_steers_no_runner(cli, monkeypatch, text):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    for done in (cli("check", "--", f"{text}.md"), cli("check", "--", f"{text}.txt", files={f"{text}.txt": "hello"})):
        assert "deflint: " in done.err
        assert commands(done.out + done.err) == []


def test_a_file_name_that_is_not_utf8_is_reported_in_every_format(cli, folder):
    try:
        os.mkdir(os.fsencode(folder) + b"/\xff")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    reports = [f"--report={name}:out/{name}" for name in FORMATS]
    assert cli("check", *reports, files={"\udcff/agent.yaml": HOT_AGENT}).status == 1
    assert all("invalid-value" in (folder / "out" / name).read_text("utf-8") for name in FORMATS)
    assert "%FF/agent.yaml" in (folder / "out" / "sarif").read_text()
    assert cli("baseline").status == cli("check").status == 0


@pytest.mark.parametrize("name", FORMATS)
def test_credentials_are_masked(cli, name):
    secret = "sk-abcdefghijklmnopqrstuvwxyz123456"
    agent = f"name: a\nmodel: {{provider: opnai, name: m, api_key: {secret}}}\ninstructions: {{inline: Hi}}\n"
    done = cli("check", "--format", name, files={"agent.yaml": agent})
    assert "opnai" in done.out
    assert secret[3:15] not in done.out + done.err


@pytest.mark.parametrize("name", ["json", "sarif"])
def test_a_fix_that_moves_a_credential_is_left_out(check, name):
    result = check({"agent.yaml": AGENT.replace("provider", "provder")})
    (finding,) = result.findings
    edits = (finding.repair.replacements[0]._replace(text='api_key = "hunter2hunter2"'),)
    moving = finding._replace(repair=finding.repair._replace(replacements=edits))
    assert finding.repair.title.replace('"', '\\"') in render(name, result)
    assert "hunter2" not in render(name, result._replace(findings=[moving]))
