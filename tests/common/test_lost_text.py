"""Text that a prompt loses, and text that it takes in."""

import pytest

from common.marks import adk, block, caxton, crew, holodeck, prompt_file
from support import AGENT

S, C, M = "«swallowed-key»", "«comment-in-prompt»", "«merge-conflict»"
TOOL = "name: till/total\ndescription: Adds up.\nsource: custom\ncode: "


def inline(text):
    return {"agent.yaml": AGENT.replace("Answer briefly.\n", block(text, 4))}


@pytest.mark.parametrize(
    "files",
    [
        crew(goal=block(f"Bake.\n\n{S}verbose: true\n# At most\nmax_iter: '4'", 4)),
        crew(goal=block(f"Bake.\n  {S}llm: gpt-4x", 4).replace("|", ">-")),
        adk(block(f"Help.\n{S}tools:\n- name: google_search")),
        inline(f"Help.\n{S}execution:\n  llm_timeout: ${{WAIT}}"),
        holodeck(f"description: |\r\n  Helps.\r\n  {S}author: Ann\r\n"),
        {"tools/total.yaml": TOOL + block(f"def run(params):\n    return 1\n{S}timeout: 30")},
        crew(goal=block("verbose: true", 4)),
        crew(goal=block("Answer like this:\nverbose: true", 4)),
        crew(goal=block("Bake.\ncolour: red\nverbose: true", 4)),
        crew(goal=block("Bake.\nverbose: true\nThat is all.", 4)),
        crew(goal=block("Bake.\nverbose: true", 4), rest="  verbose: false\n"),
        crew(goal=block("Bake.\nmax_iter: many", 4)),
        crew(goal=block("Bake.\nllm: the best one", 4)),
        crew(goal=block("Bake.\nllm: {flour}", 4)),
        crew(goal=block("Bake.\ntools:", 4)),
        crew(goal=block("Bake.\ntools: [a", 4)),
        crew(goal=block("Bake.\n```yaml\nverbose: true", 4)),
        crew(goal='"Bake.\\nverbose: true"'),
    ],
)
def test_swallowed_key(holds, files):
    holds(files)


def test_outdenting_is_an_unsafe_fix(fixed):
    files = inline("Help.\nexecution:\n\n  llm_timeout: 5")
    assert fixed(files) == ""
    assert fixed(files, "--unsafe-fixes").endswith("    Help.\nexecution:\n    \n  llm_timeout: 5\n")


@pytest.mark.parametrize(
    ("files", "rule", "line"),
    [
        (crew(task=block("A list.\nagent: baker", 4)), "crewai/missing-agent", 5),
        (
            {"agent.yaml": inline("Help.\nname: helper")["agent.yaml"].removeprefix("name: helper\n")},
            "holodeck/missing-key",
            7,
        ),
    ],
)
def test_an_error_for_the_lost_key_gets_the_hint(check, files, rule, line):
    (finding,) = check(files).findings
    assert (finding.rule, finding.related[0].location.line) == (rule, line)
    assert "is indented into the text of" in finding.help


@pytest.mark.parametrize(
    "goal",
    [
        f"Be the {C}#1 baker",
        f"Post it\n    to {C}#alerts",
        f"Start each heading with a {C}# sign",
        "Bake # daily",
        "Bake  #daily",
        "Bake well. #daily",
        "Bake #TODO more",
        "Teach C# and ticket#4",
        "'Bake' #daily",
    ],
)
def test_comment_in_prompt(holds, goal):
    holds(crew(goal=goal))


@pytest.mark.parametrize(
    ("goal", "quoted"),
    [("Be the #1 baker ", '"Be the #1 baker"'), ("""Be the #1 "cook's" aid""", """'Be the #1 "cook''s" aid'""")],
)
def test_quoting_is_an_unsafe_fix(fixed, goal, quoted):
    assert fixed(crew(goal=goal)) == ""
    assert fixed(crew(goal=goal), "--unsafe-fixes").endswith(f"goal: {quoted}\n")


OURS, THEIRS = "<" * 7, ">" * 7


@pytest.mark.parametrize(
    "text",
    [
        f"{M}{OURS} HEAD\r\na\r\n=======\r\nb\r\n{THEIRS} main\r\n" * 2,
        f"a\n{M}{THEIRS} main\n",
        f"{OURS} SEARCH\na\n=======\nb\n{THEIRS} REPLACE\n{OURS}\n <{OURS} HEAD",
    ],
)
def test_merge_conflict(holds, text):
    holds(prompt_file(text))


@pytest.mark.parametrize("text", ["", " \r\n", "\ufeff"])
def test_empty_prompt_file_is_reported_when_it_alone_is_named(lint, text):
    assert lint(prompt_file(text), "prompt.md") == ["agent.yaml:6:9 warning common/empty-prompt-file"]


CONFLICT = f"{'<' * 7} HEAD\nBe brief.\n{'=' * 7}\nBe kind.\n{'>' * 7} topic\n"


def test_a_conflict_blocks_wherever_git_can_have_left_it(lint):
    files = prompt_file(CONFLICT) | caxton(f"documentation = '''\n'''\nuser_prompt_template = '''\n{CONFLICT}'''")
    files |= adk(block(f"Explain this:\n{CONFLICT}"))
    assert lint(files) == ["agent.toml:9:1 error common/merge-conflict", "prompt.md:1:1 error common/merge-conflict"]
