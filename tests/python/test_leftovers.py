"""A module that no program loads cannot block a commit, and one that a program loads does."""

import pytest

from support import places

MAIN = 'from crewai import Agent\nAgent(role="a", goal="b", backstory="c").kickoff("Hello")\n'
TOOL = "from crewai import BaseTool\nclass Spare(BaseTool): ...\n"
CREW = """\
from crewai import Agent
from crewai.project import CrewBase, agent

@CrewBase
class Poems:
    @agent
    def poet(self):
        return Agent(config=self.agents_config["critic"])
"""
AGENTS = "poet:\n  role: a\n  goal: b\n  backstory: c\n"
BESIDE = {
    "own/main.py": MAIN,
    "own/spare.py": TOOL,
    "own/requirements.txt": "crewai\n",
    "other/pyproject.toml": '[project.scripts]\ngo = "spare:Spare"\n',
}
NAMED = 'from google.adk.agents import Agent\nAgent(name="a b")\n'


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({"main.py": MAIN}, "warning"),
        ({"main.py": MAIN, "spare.py": TOOL + "import logging\nlog = logging.getLogger()\n"}, "warning"),
        ({"main.py": MAIN, "unused.py": "import spare\n"}, "warning"),
        ({"main.py": MAIN, "pyproject.toml": "# See spare.py\n"}, "warning"),
        ({"main.py": MAIN, "spare.py": "", **BESIDE}, "warning"),
        ({}, "error"),
        ({"main.py": "import spare\n" + MAIN}, "error"),
        ({"main.py": MAIN, "serve.py": "import spare\nspare.Spare()\n"}, "error"),
        ({"main.py": MAIN, "test_spare.py": "import spare\n"}, "error"),
        ({"main.py": MAIN, "spare.py": TOOL + "if __name__ == '__main__':\n    pass\n"}, "error"),
        ({"main.py": MAIN, "spare.py": TOOL + "import web\n@web.route('/')\ndef page(): ...\n"}, "error"),
        ({"main.py": MAIN, "pyproject.toml": '[project.scripts]\ngo = "spare:Spare"\n'}, "error"),
        ({"other/main.py": MAIN, "own/spare.py": TOOL, "own/requirements.txt": "crewai\n", "spare.py": ""}, "error"),
    ],
)
def test_module_that_only_defines(files, level, lint):
    (found,) = lint({"spare.py": TOOL, **files})
    assert found.endswith(f"spare.py:1:20 {level} common/not-in-release")


@pytest.mark.parametrize(
    ("main", "level"), [(MAIN, "warning"), ("", "error"), (MAIN + "from crew import Poems\nPoems()\n", "error")]
)
def test_crew_class(main, level, lint):
    found = lint({"main.py": main, "crew.py": CREW, "config/agents.yaml": AGENTS}, select=["crewai/missing-entry"])
    assert found == [f"crew.py:8:48 {level} crewai/missing-entry"]


@pytest.mark.parametrize(
    ("path", "others", "level"),
    [
        ("legacy/desk.py", {}, "warning"),
        (".Archive/desk.py", {}, "warning"),
        ("legacy/desk.py", {"main.py": "import legacy.desk\n"}, "error"),
        ("voice/templates/desk.py", {"voice/SKILL.md": "Adapt the template.\n"}, "warning"),
        ("voice/templates/desk.py", {}, "error"),
        ("voice/scripts/desk.py", {"voice/SKILL.md": "Run the script.\n"}, "error"),
    ],
)
def test_agent_in_a_folder_that_is_set_aside(path, others, level, lint):
    assert lint({path: NAMED, **others}) == [f"{path}:2:12 {level} adk/agent-name"]


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({}, "warning"),
        ({"main.py": "import extra.other\n" + MAIN, "extra/other.py": ""}, "error"),
        ({"extra/__main__.py": "print()\n"}, "error"),
        (
            {"extra/other.py": "def go(): ...\n", "pyproject.toml": '[project.scripts]\ngo = "extra.other:go"\n'},
            "error",
        ),
        ({"extra/__init__.py": "from .spare import Spare as root_agent\n"}, "error"),
    ],
)
def test_package_that_only_passes_a_module_on(files, level, lint):
    package = {"main.py": MAIN, "extra/__init__.py": "from .spare import Spare\n", "extra/spare.py": TOOL}
    assert lint(package | files) == [f"extra/spare.py:1:20 {level} common/not-in-release"]


@pytest.mark.parametrize(("top", "level"), [("old", "warning"), ("agents", "error")])
def test_package_of_an_adk_agent(top, level, check):
    agent = 'from google.adk.agents import Agent\nroot_agent = Agent(name="desk")\n'
    result = check({f"{top}/desk/agent.py": agent, f"{top}/desk/__init__.py": "from .agent import clerk\n"})
    assert places(result) == [f"{top}/desk/__init__.py:1:20 {level} common/missing-import"]


def test_unused_module_does_not_lower_what_an_agent_needs(lint):
    files = {"main.py": "import texts\n" + MAIN, "spare.py": "import crewai, texts\n", "texts.py": "A = (\n"}
    assert lint(files) == ["texts.py:1:5 error common/invalid-python"]


def test_naming_an_agent_checks_what_its_modules_import(lint):
    assert lint({"main.py": "import spare\n" + MAIN, "spare.py": TOOL}, "main.py") == [
        "spare.py:1:20 error common/not-in-release"
    ]


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        ({}, True),
        ({"prompts.py": "BRIEF = ''\n"}, False),
        ({"lib/prompts/texts.py": ""}, False),
        ({"requirements.txt": "crewai\nprompts\n"}, False),
        ({".gitignore": "prompts.py\n"}, False),
        ({"prompts.example.py": ""}, False),
    ],
)
def test_deleted_module_with_a_usual_name(files, is_reported, lint):
    found = lint({"main.py": "from prompts import BRIEF\n" + MAIN, "requirements.txt": "crewai\n", **files})
    assert found == (["main.py:1:6 warning common/missing-import"] if is_reported else [])


def test_deleted_module_of_a_bare_folder(lint):
    files = {"main.py": "from nodes.text import clean\n" + MAIN, "nodes/other.py": "", "requirements.txt": "crewai\n"}
    assert lint(files) == ["main.py:1:6 warning common/missing-import"]
    assert lint({"nodes/text.py": "clean = 1\n"}) == []


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("run.py", "from main import Poems\nPoems()\n", ["run.py:1:18 error common/missing-import"]),
        ("run.py", "from main import Poems\n", ["run.py:1:18 warning common/missing-import"]),
        ("run.py", "from main import Agent\nfrom .gone import it\nAgent()\n", []),
        ("run.py", "try:\n    from main import Poems\nexcept ImportError:\n    pass\n", []),
        ("test_run.py", "from main import Poems\nPoems()\n", []),
    ],
)
def test_script_that_imports_from_an_agents_module(name, code, expected, lint):
    other = MAIN.replace("Hello", "Again")
    assert lint({"main.py": MAIN, "other.py": other, name: code}, select=["common/missing-import"]) == expected
