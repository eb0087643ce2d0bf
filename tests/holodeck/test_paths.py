"""The files and functions that an agent names."""

import pytest

from holodeck.marked import CLAUDE, FILES, tool
from support import AGENT

GRADED = AGENT + "evaluations: {metrics: [{type: code, grader: %s}]}\n"
SUBAGENT = CLAUDE + "claude: {agents: {a: {description: d, prompt_file: %s}}}\n"


@pytest.mark.parametrize(
    "text",
    [
        AGENT.replace("inline: Answer briefly.", "file: «missing-file»doc.md"),
        AGENT.replace("inline: Answer briefly.", "file: «missing-file»."),
        AGENT.replace("inline: Answer briefly.", "file: /etc/elsewhere.md"),
        AGENT.replace("inline: Answer briefly.", "file: ../../outside.md"),
        AGENT.replace("inline: Answer briefly.", "file: ${PROMPTS}/a.md"),
        AGENT + "response_format: «missing-file»reply.json\n",
        AGENT + "response_format: «missing-file»''\n",
        AGENT + "test_cases: [{input: i, files: [{type: pdf, path: «warning missing-file»a.pdf}]}]\n",
        tool("vectorstore", "source: «missing-file»'*.md'"),
        tool("function", "file: «missing-file»shops.py, function: price"),
        tool("function", "file: shop.py, function: «missing-function»prize"),
        tool("function", "file: shop.py, function: «missing-function»LIMIT"),
        tool("mcp", "command: node, args: [plain.js, «warning missing-file»./server.js]"),
        tool("mcp", "command: node, env_file: «warning missing-file».env"),
        GRADED % "'shop:price'",
        GRADED % "«missing-function»'shop:cost'",
        GRADED % "«warning missing-function»'installed.graders:exact'",
        SUBAGENT % "docs.md",
        SUBAGENT % "«missing-file»critic.md",
    ],
)
def test_references(expect, text):
    expect(text)


def test_a_blank_prompt_file(expect):
    expect({"agent.yaml": SUBAGENT % "«missing-file»blank.md", "blank.md": "\n"})


def test_what_git_ignores_may_be_made_later(expect):
    made = tool("vectorstore", "source: «warning missing-file»index.json")
    expect({".gitignore": "index.json\n.env\n", "a.yaml": made, "b.yaml": tool("mcp", "command: npx, env_file: .env")})


def test_paths_from_the_working_directory_may_start_above_the_agent(expect):
    reply = "response_format: «%s»reply.json\n"
    expect({**FILES, "a/agent.yaml": SUBAGENT % "docs.md"})
    expect(
        {
            "reply.json": "{}",
            "a/agent.yaml": CLAUDE + reply % "warning working-directory",
            "b/agent.yaml": AGENT + reply % "missing-file",
        }
    )


def test_naming_a_module_reports_what_it_breaks(expect):
    expect({**FILES, "agent.yaml": tool("function", "file: shop.py, function: «missing-function»cost")}, "shop.py")


def test_a_schema_with_a_byte_order_mark_is_refused_by_0_7_alone(lint):
    files = {"agent.yaml": AGENT + "response_format: reply.json\n", "reply.json": '\ufeff{"type": "object"}\n'}
    assert lint(files) == lint({}, "reply.json") == ["reply.json:1:1 error holodeck/syntax"]
    assert lint({}, targets={"holodeck": "contract-1.0"}) == []


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("utf-16", ["p.md:1:1 error holodeck/syntax"]),
        ("cp1252", ["p.md:1:4 warning holodeck/syntax"]),
        ("utf-8-sig", []),
    ],
)
def test_instructions_must_be_utf_8(lint, encoding, expected):
    files = {"agent.yaml": AGENT.replace("inline: Answer briefly.", "file: p.md"), "p.md": "Café?\n".encode(encoding)}
    assert lint(files) == lint({}, "p.md") == expected


def test_a_subagents_prompt_must_be_utf_8_on_every_machine(lint):
    agent = CLAUDE + "claude:\n  agents:\n    a: {description: Helps., prompt_file: p.md}\n"
    assert lint({"agent.yaml": agent, "p.md": "Café?\n".encode("cp1252")}) == ["p.md:1:4 error holodeck/syntax"]
