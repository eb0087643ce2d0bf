"""What the inventory says of Strands' agents."""

import pytest

from sdk_support import Script

SCRIPT = Script("strands", "from strands import Agent, models, multiagent, tool")


@pytest.mark.parametrize(
    ("code", "facts"),
    [
        ("a = Agent()", {"model": None, "default_model": "bedrock/global.anthropic.claude-sonnet-4-6"}),
        ('a = Agent("arn-of-a-profile")', {"model": "bedrock/arn-of-a-profile"}),
        ('a = Agent(model=models.BedrockModel(model_id="x"))', {"model": "bedrock/x"}),
        ('a = Agent(model=models.anthropic.AnthropicModel(model_id="x"))', {"model": "anthropic/x"}),
        ('a = Agent(model=models.litellm.LiteLLMModel(model_id="groq/x"))', {"model": "groq/x"}),
        (
            'a = Agent(models.ollama.OllamaModel("http://a.invalid", model_id="x"))',
            {"model": "ollama/x", "model_hosts": ["a.invalid"]},
        ),
        (
            'b = Agent(name="B")\n@tool(name="ask")\ndef f():\n  b("")\n  Agent(name="C")("Hi")\na = Agent(tools=[f])',
            {"tools": ["ask"], "sub_agents": ["B", "C"]},
        ),
        (
            'b = Agent()\na = multiagent.GraphBuilder()\na.add_node(b, "first")',
            {"model_source": "none", "sub_agents": ["b"]},
        ),
        ("b = Agent()\na = multiagent.Swarm([b])", {"sub_agents": ["b"]}),
    ],
)
def test_inventory(code, facts, cli):
    SCRIPT.assert_listed(cli, code, facts)


def test_keywords_are_not_checked_and_parts_are(check):
    SCRIPT.assert_reported(check, 'Agent(sistem=1, system_prompt="Greet «{{name}.")', "warning common/template-balance")
