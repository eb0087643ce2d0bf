"""What the inventory says of Agno's agents and teams."""

import pytest

from sdk_support import Script

SCRIPT = Script("agno", "from agno.agent import Agent; from agno.team import Team; from agno import models, tools")


@pytest.mark.parametrize(
    ("code", "facts"),
    [
        ("a = Agent()", {"model": None, "default_model": "openai/gpt-5.4"}),
        ('a = Agent()\nTeam([a], model="groq:x")', {"model": None, "default_model": None}),
        ("# <3\na = Agent()", {"model_source": "default", "default_model": None}),
        ('a = Agent(model="anthropic:x")', {"model": "anthropic/x"}),
        ('a = Agent(model="lmstudio:x")', {"model": "lmstudio/x"}),
        ('a = Agent(model=models.aws.Claude(id="x"))', {"model": "bedrock/x"}),
        ('a = Agent(model=models.litellm.LiteLLM(id="groq/x"))', {"model": "groq/x"}),
        (
            'a = Agent(model=models.ollama.Ollama("x", host="http://a.invalid"))',
            {"model": "ollama/x", "model_hosts": ["a.invalid"]},
        ),
        ("a = Agent(tools=[print, tools.shell.ShellTools()])", {"tools": ["ShellTools", "print"]}),
        (
            'a = Agent(tools=[tools.mcp.MultiMCPTools(["uvx diary==1"], urls=["https://b.invalid"])])',
            {"mcp_servers": ["b.invalid", "diary@1"]},
        ),
        ('b = Agent(name="B")\na = Team(members=[b, Team([], name="C")])', {"sub_agents": ["B", "C"]}),
    ],
)
def test_inventory(code, facts, cli):
    SCRIPT.assert_listed(cli, code, facts)


def test_keywords_are_not_checked_and_parts_are(check):
    SCRIPT.assert_reported(check, 'Agent(modle=1, model=«"openai:gpt6-luna")', "warning common/model-id")
