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
