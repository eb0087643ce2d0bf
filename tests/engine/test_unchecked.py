"""A run names the frameworks that it saw and could not check."""

import json

import pytest

from deflint.config.catalog import built_in_dialects
from deflint_rules.common.dialect import WithPython
from support import AGENT, git


def notebook(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source}], "nbformat": 4}, indent=1)


@pytest.mark.parametrize(
    ("files", "titles"),
    [
        ({"a.py": "from autogen_agentchat.agents import AssistantAgent\n"}, ["AutoGen"]),
        ({"a.py": "import os, autogen as ag\n"}, ["AutoGen"]),
        ({"a.py": "def f():\r\n    from llama_index.core.agent import ReActAgent\r\n"}, ["LlamaIndex"]),
        ({"smolagents.py": "from smolagents import CodeAgent\n"}, ["smolagents"]),
        ({"a.py": "import semantic_kernel\nfrom haystack import Pipeline\n"}, ["Haystack", "Semantic Kernel"]),
        ({"a.py": "from agent_framework.azure import Client\n"}, ["Microsoft Agent Framework"]),
        ({"a.ipynb": notebook(["x = 1\n", "from smolagents import CodeAgent"])}, ["smolagents"]),
        ({"a.ipynb": notebook("x = 1\nimport autogen\n")}, ["AutoGen"]),
        ({"a.ipynb": notebook(["import pandas\n", "# import autogen\n"])}, []),
        ({"a.py": "from haystack import indexes\n"}, []),
        ({"a.py": "import autogenerate  # Not autogen.\nfrom .autogen import x\n"}, []),
        ({"a.py": "from agent_framework import x\n", "agent_framework/__init__.py": ""}, []),
        ({"a.py": "import autogen\n", "deflint.toml": 'exclude = ["a.py"]'}, []),
        ({"a.py": "import autogen\n", ".gitignore": "a.py"}, []),
    ],
)
def test_which_files(check, files, titles):
    assert [found.framework for found in check(files).unchecked] == titles


@pytest.mark.parametrize("dialect", [d for d in built_in_dialects() if isinstance(d, WithPython)], ids=lambda d: d.name)
def test_a_framework_that_is_read_in_python_is_not_read_in_a_notebook(check, dialect):
    code = f"from {dialect.modules[0]} import *\n"
    unchecked = check({"a.py": code, "b.ipynb": notebook([code])}).unchecked
    assert [(found.project_path, found.framework) for found in unchecked] == [("b.ipynb", dialect.title)]


FILES = {
    "agent.yaml": AGENT,
    "d.ipynb": notebook("import smolagents"),
    **{f"{n}.py": "import autogen\n" for n in "abc"},
}
LINE = "Not checked: AutoGen in a.py and 2 more files; smolagents in d.ipynb.\n"


@pytest.mark.parametrize("format_name", ["text", "concise", "github", "markdown"])
def test_one_line_in_each_summary(cli, format_name):
    done = cli("check", "--format", format_name, files=FILES)
    assert (done.status, (done.out + done.err).count(LINE)) == (0, 1)


def test_json_lists_each_file(cli):
    report = json.loads(cli("check", "--format=json", "a.py", "agent.yaml", files=FILES).out)
    assert report["unchecked"] == [{"file": "a.py", "framework": "AutoGen"}]


@pytest.mark.parametrize("options", [[], ["--hook"]])
def test_a_named_file_is_spoken_of_once(cli, options):
    cli("check", files=FILES)
    git("init", "-q")
    git("add", ".")
    done = cli("check", *options, "a.py")
    assert (done.status, done.out.endswith("\nNot checked: AutoGen in a.py.\n"), done.err) == (0, True, "")
